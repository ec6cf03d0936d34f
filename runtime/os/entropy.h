// The system's source of randomness.

#pragma once

#include <stdint.h>

/// Fills all the bytes and returns zero, or fails as errors.h describes.
int64_t refract_entropy(char* bytes, int32_t count);
