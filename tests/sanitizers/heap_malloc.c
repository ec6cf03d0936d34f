// An allocator for AddressSanitizer, which must see where each block starts and
// ends, and when it dies.

#include <stdlib.h>
#include <string.h>

#include "runtime/heap.h"
#include "runtime/os/text.h"

void* refract_allocate(size_t size) { return refract_malloc(size); }

void refract_free(void* block, uint32_t size_class) {
  (void)size_class;
  free(block);
}

void* refract_reallocate(void* block, uint32_t size_class, size_t kept,
                         size_t size) {
  void* moved = memcpy(refract_allocate(size), block, kept);
  refract_free(block, size_class);
  return moved;
}

void refract_keep(struct RefractHeader* block, RefractDestroy* destroy) {
  (void)destroy;
  if (block != NULL && refract_count_of(block) > 0) {
    refract_add_count(block, 1);
  }
}

void refract_heap_start(void) {}

void refract_heap_finish(void) {}

void refract_heap_end_thread(void) {}
