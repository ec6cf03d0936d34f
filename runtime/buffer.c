#include "runtime/buffer.h"

#include "runtime/failure.h"

_Static_assert(sizeof(struct RefractStringBuffer) == kRefractBufferPrefix,
               "generated code finds a string's bytes after the prefix");

/// The size of a block with room for `count` slots.
static size_t block_size(int32_t count, size_t slot_size) {
  size_t contents = 0;
  if (count < 0 ||
      __builtin_mul_overflow((size_t)count, slot_size, &contents) ||
      contents > PTRDIFF_MAX - kRefractBufferPrefix - kRefractSizeStep) {
    refract_fail_out_of_memory(0);
  }
  return (kRefractBufferPrefix + contents + kRefractSizeStep - 1) &
         ~(size_t)(kRefractSizeStep - 1);
}

struct RefractStringBuffer* refract_new_string_buffer(int32_t capacity) {
  size_t size = block_size(capacity, 1);
  size_t room = size - kRefractBufferPrefix;
  struct RefractStringBuffer* buffer = refract_allocate_buffer(size);
  buffer->header = (struct RefractHeader){1, refract_size_class(size)};
  buffer->capacity = room > INT32_MAX ? INT32_MAX : (int32_t)room;
  buffer->used = 0;
  return buffer;
}

static struct RefractHeader* header_of(void* items) {
  return (struct RefractHeader*)((char*)items - kRefractBufferPrefix);
}

static void release(struct RefractHeader* buffer) {
  int32_t count = refract_count_of(buffer);
  if (count == 1 || (count > 1 && refract_add_count(buffer, -1) == 0)) {
    refract_free(buffer, buffer->shape);
  }
}

void* refract_resize_vec_buffer(void* items, int32_t length, int32_t capacity,
                                size_t slot_size) {
  if (capacity == 0) {
    if (items != NULL) {
      release(header_of(items));
    }
    return NULL;
  }

  size_t size = block_size(capacity, slot_size);
  size_t kept = kRefractBufferPrefix +
                ((size_t)(length < capacity ? length : capacity) * slot_size);
  struct RefractHeader* buffer = NULL;
  if (items == NULL) {
    buffer = refract_allocate_buffer(size);
  } else if (refract_count_of(header_of(items)) == 1) {
    buffer = refract_reallocate(header_of(items), header_of(items)->shape, kept,
                                size);
  } else {
    // Another thread may be changing the old header's count.
    buffer = refract_allocate_buffer(size);
    __builtin_memcpy((char*)buffer + kRefractBufferPrefix, items,
                     kept - kRefractBufferPrefix);
    release(header_of(items));
  }
  *buffer = (struct RefractHeader){1, refract_size_class(size)};
  return (char*)buffer + kRefractBufferPrefix;
}
