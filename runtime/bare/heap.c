// The allocator of a freestanding program.
//
// One that has no allocator may still use structs, enums and arrays, and so may
// the allocator's own code. Those of their blocks that the optimiser leaves
// come from a static pool, and from the program only when that is used up.

#include "runtime/heap.h"

#include <stdbool.h>

#include "runtime/bare/hooks.h"

enum { kPoolBits = 15 };

/// Precedes a block of the pool. Together they take `1 << bits` bytes.
struct Prefix {
  _Alignas(16) struct Prefix* next_free;
  unsigned bits;
};

static struct {
  _Alignas(struct Prefix) char bytes[1 << kPoolBits];
  size_t used;
  struct Prefix* free[kPoolBits + 1];
} pool;

static bool is_pooled(const void* block) {
  return (uintptr_t)block - (uintptr_t)pool.bytes < sizeof pool.bytes;
}

void* refract_allocate(size_t size) {
  if (size > sizeof pool.bytes - sizeof(struct Prefix)) {
    return prismio_alloc(size);
  }
  unsigned bits = 32 - __builtin_clz(sizeof(struct Prefix) + size - 1);
  struct Prefix* prefix = pool.free[bits];
  if (prefix != NULL) {
    pool.free[bits] = prefix->next_free;
  } else if (pool.used + (1U << bits) <= sizeof pool.bytes) {
    prefix = (struct Prefix*)(pool.bytes + pool.used);
    prefix->bits = bits;
    pool.used += 1U << bits;
  } else {
    return prismio_alloc(size);
  }
  return prefix + 1;
}

void* refract_allocate_buffer(size_t size) { return prismio_alloc(size); }

void refract_free(void* block, uint32_t size_class) {
  (void)size_class;
  if (!is_pooled(block)) {
    prismio_free(block);
    return;
  }
  struct Prefix* prefix = (struct Prefix*)block - 1;
  prefix->next_free = pool.free[prefix->bits];
  pool.free[prefix->bits] = prefix;
}

void* refract_reallocate(void* block, uint32_t size_class, size_t kept,
                         size_t size) {
  (void)size_class;
  (void)kept;
  return prismio_realloc(block, size);
}

void refract_keep(struct RefractHeader* block, RefractDestroy* destroy) {
  (void)destroy;
  if (block != NULL && block->count > 0) {
    block->count = kRefractImmortal;
  }
}
