// The program's arguments as strings that are never freed.

#pragma once

#include <stdint.h>

#include "runtime/buffer.h"

int32_t refract_argument_count(void);

/// The index must be in range. The buffer's `used` is its length, and its
/// negative `capacity` tells it from any buffer whose bytes never change.
const struct RefractStringBuffer* refract_argument(int32_t index);

/// Changes that buffer, and the copy that the system shows to other processes.
void refract_overwrite_argument(int32_t index, int32_t offset,
                                const char* bytes, int32_t count);
