// The allocator of counted blocks. A program is linked with one of four
// implementations: heap_lists.c, heap_threads.c if it may have threads,
// heap_ledger.c under `--verify`, or bare/heap.c if it is freestanding.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi.h"
#include "runtime/threads.h"

/// The start of every block; abi.h describes the words.
struct RefractHeader {
  int32_t count;
  uint32_t shape;
};

/// If this is one, all that other threads did with the block has happened.
static inline int32_t refract_count_of(const struct RefractHeader* block) {
  return kRefractHasThreads ? __atomic_load_n(&block->count, __ATOMIC_ACQUIRE)
                            : block->count;
}

/// Returns the new count.
static inline int32_t refract_add_count(struct RefractHeader* block,
                                        int32_t change) {
  return kRefractHasThreads
             ? __atomic_add_fetch(&block->count, change, __ATOMIC_ACQ_REL)
             : (block->count += change);
}

static inline uint32_t refract_size_class(size_t size) {
  return size > kRefractSmallLimit ? kRefractLargeClass : (uint32_t)size;
}

/// Returns a block of `size` bytes, a positive multiple of 8, with nothing
/// written in it. It is aligned to 16 if `size` is a multiple of 16, and to 8
/// otherwise. Stops the program when memory runs out.
void* refract_allocate(size_t size);

/// The same for the contents of a string, a vector or a manual block.
#if __STDC_HOSTED__
static inline void* refract_allocate_buffer(size_t size) {
  return refract_allocate(size);
}
#else
void* refract_allocate_buffer(size_t size);
#endif

/// Takes back a block, given the class of the size that it was allocated with.
void refract_free(void* block, uint32_t size_class);

/// Replaces such a buffer by one of `size` bytes that starts with the same
/// `kept` bytes.
void* refract_reallocate(void* block, uint32_t size_class, size_t kept,
                         size_t size);

/// Releases what a dead block refers to, and frees it; see destroy.h.
typedef void RefractDestroy(void* block, int32_t budget);

/// Adds a reference that foreign code holds until the program ends. `block` may
/// be null. `destroy` is null if the block's shape says how to destroy it.
void refract_keep(struct RefractHeader* block, RefractDestroy* destroy);

/// Called before the program's first allocation.
void refract_heap_start(void);

/// Called when the program's `main` has returned, and so has released all that
/// it owned. Not called when the program stops in any other way.
void refract_heap_finish(void);

/// Called last by a task's thread, to pass on what it has cached.
void refract_heap_end_thread(void);
