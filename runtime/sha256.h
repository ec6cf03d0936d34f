// SHA-256 with the processor's own instructions.

#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Adds `count` blocks of 64 bytes to the eight words of `state`, given the 64
/// round constants. Returns false, having done nothing, if the processor lacks
/// the instructions or the program is freestanding.
bool refract_sha256_blocks(uint32_t* state, const uint32_t* constants,
                           const uint8_t* blocks, int32_t count);
