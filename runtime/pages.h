// Memory from the system, in large pieces that are aligned to 16.

#pragma once

#include <stddef.h>

/// Replaces the `old_size` bytes at `old` by `size` bytes that start the same.
/// `old` is null for new memory. Stops the program if there is none to be had.
void* refract_resize_pages(void* old, size_t old_size, size_t size);
void refract_free_pages(void* pages, size_t size);
