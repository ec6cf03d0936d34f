// IEEE 754 arithmetic done with integers, rounding to nearest, ties to even.
//
// Generated code uses it for F16, BF16 and F128, which the targets' compiler
// runtimes support unevenly, and between any float and an integer of more than
// 64 bits. Values travel by address, as their little-endian bits, so no
// target's convention for such types matters. Every NaN that comes out is the
// positive quiet one.

#pragma once

#include <stdint.h>

#include "runtime/abi.h"

/// `result` may be either operand. The remainder is that of C's `fmod`.
void refract_float_operate(enum RefractFloatOperation operation,
                           enum RefractFloatFormat format, void* result,
                           const void* left, const void* right);

enum RefractFloatOrder refract_float_compare(enum RefractFloatFormat format,
                                             const void* left,
                                             const void* right);

void refract_float_convert(enum RefractFloatFormat to, void* result,
                           enum RefractFloatFormat from, const void* value);

/// Converts an integer in two's complement, low word first, and overwrites it.
void refract_float_from_integer(enum RefractFloatFormat format, void* result,
                                uint64_t* words, int32_t word_count);

/// Rounds toward zero into the `(bits + 63) / 64` words of an integer of `bits`
/// bits, saturating at its limits. A NaN gives zero.
void refract_float_to_integer(uint64_t* words, int32_t bits, int32_t is_signed,
                              enum RefractFloatFormat format,
                              const void* value);
