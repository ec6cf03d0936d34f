// Blocks above `kRefractSmallLimit`, for heap_lists.c. All are aligned to 16.

#pragma once

#include <stddef.h>

void* refract_large_allocate(size_t size);
void refract_large_free(void* block);
/// As `refract_reallocate`, from one large size to another.
void* refract_large_reallocate(void* block, size_t kept, size_t size);
