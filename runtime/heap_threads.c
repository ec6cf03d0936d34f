// The allocator of programs with threads. Each thread has a free list for each
// small size class. A list that grows long, as it does in a thread that frees
// what others allocate, passes a batch of blocks to a depot that all share.

#include <stdlib.h>
#include <string.h>

#include "runtime/heap.h"
#include "runtime/heap_large.h"
#include "runtime/library.h"
#include "runtime/os/text.h"
#include "runtime/threads.h"

enum {
  kClassCount = (kRefractSmallLimit / kRefractSizeStep) + 1,
  /// About the size of a batch, and what is taken from malloc at a time.
  kBatchBytes = 16 * 1024,
};

struct FreeBlock {
  struct FreeBlock* next;
};

struct List {
  struct FreeBlock* first;
  size_t bytes;
};

struct Batch {
  struct Batch* next;
  struct List list;
};

/// A thread fills and drains `current`. With `spare` it can go back and forth
/// around the size of a batch without a lock.
static _Thread_local struct Lists {
  struct List current;
  struct List spare;
} own[kClassCount];

static struct Batch* depot[kClassCount];

static void deposit(struct List* list, size_t index) {
  if (list->first == NULL) {
    return;
  }
  struct Batch* batch = refract_malloc(sizeof *batch);
  refract_lock(kRefractHeapLock);
  *batch = (struct Batch){depot[index], *list};
  depot[index] = batch;
  refract_unlock(kRefractHeapLock);
  *list = (struct List){0};
}

static struct List withdraw(size_t size) {
  refract_lock(kRefractHeapLock);
  struct Batch* batch = depot[size / kRefractSizeStep];
  if (batch != NULL) {
    depot[size / kRefractSizeStep] = batch->next;
  }
  refract_unlock(kRefractHeapLock);

  struct List list = {0};
  if (batch != NULL) {
    list = batch->list;
    free(batch);
    return list;
  }
  char* run = refract_malloc(kBatchBytes);
  for (size_t index = kBatchBytes / size; index-- > 0;) {
    struct FreeBlock* block = (struct FreeBlock*)(run + (index * size));
    block->next = list.first;
    list = (struct List){block, list.bytes + size};
  }
  return list;
}

void* refract_allocate(size_t size) {
  if (size > kRefractSmallLimit) {
    refract_lock(kRefractHeapLock);
    void* block = refract_large_allocate(size);
    refract_unlock(kRefractHeapLock);
    return block;
  }
  struct Lists* lists = &own[size / kRefractSizeStep];
  if (__builtin_expect(lists->current.first == NULL, 0)) {
    if (kRefractIsLibrary) {
      refract_watch_thread();
    }
    lists->current = lists->spare.first != NULL ? lists->spare : withdraw(size);
    lists->spare = (struct List){0};
  }
  struct FreeBlock* block = lists->current.first;
  lists->current = (struct List){block->next, lists->current.bytes - size};
  return block;
}

void refract_free(void* block, uint32_t size_class) {
  if (size_class == kRefractLargeClass) {
    refract_lock(kRefractHeapLock);
    refract_large_free(block);
    refract_unlock(kRefractHeapLock);
    return;
  }
  struct Lists* lists = &own[size_class / kRefractSizeStep];
  if (kRefractIsLibrary && lists->current.first == NULL) {
    refract_watch_thread();
  }
  if (__builtin_expect(lists->current.bytes >= kBatchBytes, 0)) {
    deposit(&lists->spare, size_class / kRefractSizeStep);
    *lists = (struct Lists){.spare = lists->current};
  }
  struct FreeBlock* freed = block;
  freed->next = lists->current.first;
  lists->current = (struct List){freed, lists->current.bytes + size_class};
}

void* refract_reallocate(void* block, uint32_t size_class, size_t kept,
                         size_t size) {
  void* moved = NULL;
  if (size_class == kRefractLargeClass && size > kRefractSmallLimit) {
    refract_lock(kRefractHeapLock);
    moved = refract_large_reallocate(block, kept, size);
    refract_unlock(kRefractHeapLock);
  } else {
    moved = memcpy(refract_allocate(size), block, kept);
    refract_free(block, size_class);
  }
  return moved;
}

void refract_keep(struct RefractHeader* block, RefractDestroy* destroy) {
  (void)destroy;
  if (block != NULL && refract_count_of(block) > 0) {
    __atomic_store_n(&block->count, kRefractImmortal, __ATOMIC_RELAXED);
  }
}

void refract_heap_start(void) {}

void refract_heap_finish(void) {}

void refract_heap_end_thread(void) {
  for (size_t index = 0; index < kClassCount; ++index) {
    deposit(&own[index].current, index);
    deposit(&own[index].spare, index);
  }
}
