#include "runtime/manual.h"

#include <stdint.h>

#include "runtime/failure.h"
#include "runtime/heap.h"

/// What precedes a block.
struct Prefix {
  /// Of the allocation, with this prefix. A multiple of the alignment.
  _Alignas(16) size_t size;
};

void* refract_manual_resize(void* block, size_t size) {
  const size_t step = sizeof(struct Prefix);
  if (size > PTRDIFF_MAX - (2 * step)) {
    refract_fail_out_of_memory(size);
  }
  size = (step + size + step - 1) & ~(step - 1);
  struct Prefix* prefix = NULL;
  if (block == NULL) {
    prefix = refract_allocate_buffer(size);
  } else {
    struct Prefix* old = (struct Prefix*)block - 1;
    prefix = refract_reallocate(old, refract_size_class(old->size),
                                old->size < size ? old->size : size, size);
  }
  prefix->size = size;
  return prefix + 1;
}

void refract_manual_free(void* block) {
  if (block != NULL) {
    struct Prefix* prefix = (struct Prefix*)block - 1;
    refract_free(prefix, refract_size_class(prefix->size));
  }
}
