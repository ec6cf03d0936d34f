// The counted buffers of strings and vectors. The contents of either start
// `kRefractBufferPrefix` bytes into the block, and its shape is its size class.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/heap.h"

struct RefractStringBuffer {
  struct RefractHeader header;
  /// Both are zero in a literal's buffer, so that nothing is appended there.
  int32_t capacity;
  /// Bytes below this mark belong to some string and never change.
  int32_t used;
  char bytes[];
};

/// Returns a buffer with a count of one, nothing used, and room for at least
/// `capacity` bytes. A negative capacity is a length that overflowed, and stops
/// the program as running out of memory does.
struct RefractStringBuffer* refract_new_string_buffer(int32_t capacity);

/// Moves a vector's `length` elements from `items`, which is null if there is
/// no buffer yet, to a buffer of `capacity` slots. Returns the address of the
/// first slot, or null for a capacity of zero. A buffer that something else
/// holds too is left where it is.
void* refract_resize_vec_buffer(void* items, int32_t length, int32_t capacity,
                                size_t slot_size);
