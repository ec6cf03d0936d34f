// The allocator: a free list for each small size class, and heap_large.c above.
//
// A free block's first word links to the next. Optimised programs push and pop
// these lists inline (toolchain/lower/heap_passes.cpp), and call
// `refract_refill` when one is empty. Small blocks are never given back.

#include <string.h>

#include "runtime/heap.h"
#include "runtime/heap_large.h"

enum {
  /// What is taken from heap_large.c at a time.
  kChunkSize = 60 * 1024,
  /// What one size class takes from a chunk at a time. A multiple of 16, so
  /// that every run starts as aligned as its chunk.
  kRunSize = 4096,
};

struct FreeBlock {
  struct FreeBlock* next;
};

/// All of the allocator's state.
struct RefractHeap {
  /// Indexed by size class / 8. Generated code relies on this coming first.
  struct FreeBlock* lists[(kRefractSmallLimit / kRefractSizeStep) + 1];
  char* chunk_next;
  char* chunk_end;
};

struct RefractHeap refract_heap;

/// Fills the empty list of a small size class, and returns one more block.
__attribute__((noinline)) void* refract_refill(size_t size) {
  struct RefractHeap* heap = &refract_heap;
  if (heap->chunk_next == heap->chunk_end) {
    heap->chunk_next = refract_large_allocate(kChunkSize);
    heap->chunk_end = heap->chunk_next + kChunkSize;
  }
  char* run = heap->chunk_next;
  heap->chunk_next += kRunSize;

  struct FreeBlock* list = NULL;
  for (size_t index = (kRunSize / size) - 1; index > 0; --index) {
    struct FreeBlock* block = (struct FreeBlock*)(run + (index * size));
    block->next = list;
    list = block;
  }
  heap->lists[size / kRefractSizeStep] = list;
  return run;
}

void* refract_allocate(size_t size) {
  if (size > kRefractSmallLimit) {
    return refract_large_allocate(size);
  }
  struct FreeBlock** list = &refract_heap.lists[size / kRefractSizeStep];
  struct FreeBlock* block = *list;
  if (block == NULL) {
    return refract_refill(size);
  }
  *list = block->next;
  return block;
}

void refract_free(void* block, uint32_t size_class) {
  if (size_class == kRefractLargeClass) {
    refract_large_free(block);
    return;
  }
  struct FreeBlock** list = &refract_heap.lists[size_class / kRefractSizeStep];
  struct FreeBlock* freed = block;
  freed->next = *list;
  *list = freed;
}

void* refract_reallocate(void* block, uint32_t size_class, size_t kept,
                         size_t size) {
  if (size_class == kRefractLargeClass && size > kRefractSmallLimit) {
    return refract_large_reallocate(block, kept, size);
  }
  void* moved = memcpy(refract_allocate(size), block, kept);
  refract_free(block, size_class);
  return moved;
}

void refract_keep(struct RefractHeader* block, RefractDestroy* destroy) {
  (void)destroy;
  if (block != NULL && block->count > 0) {
    block->count = -1;
  }
}

void refract_heap_start(void) {}

void refract_heap_finish(void) {}
