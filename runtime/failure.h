// The failures that stop a program, and their messages.
//
// The last three parameters of most functions are the source position; `path`
// is null where there is none. stop.h says how the program then ends.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi.h"

/// For a failure with nothing to show: a zero divisor, `expect`, an overflow.
_Noreturn void refract_fail(enum RefractFailure failure, const char* path,
                            uint32_t line, uint32_t column);

/// For a panic, an assertion or a runtime error, given a string's two words.
_Noreturn void refract_fail_text(enum RefractFailure failure, uint64_t low,
                                 uint64_t high, const char* path, uint32_t line,
                                 uint32_t column);

/// For an index and the length that it missed, or for a step.
_Noreturn void refract_fail_number(enum RefractFailure failure, int64_t number,
                                   int32_t length, const char* path,
                                   uint32_t line, uint32_t column);

/// The same for a number that may not fit 64 signed bits. It is given in two's
/// complement, low word first, and is overwritten.
_Noreturn void refract_fail_wide_number(enum RefractFailure failure,
                                        uint64_t* words, int32_t word_count,
                                        int32_t length, const char* path,
                                        uint32_t line, uint32_t column);

/// For the half-open range of a slice.
_Noreturn void refract_fail_range(int64_t start, int64_t end, int32_t length,
                                  const char* path, uint32_t line,
                                  uint32_t column);

/// `size` is the number of bytes that could not be had, or zero if there is no
/// such number.
_Noreturn void refract_fail_out_of_memory(size_t size);

/// Ends the process without a message.
_Noreturn void refract_exit(int32_t status);

/// For a failure that has no place in the source.
_Noreturn void refract_fail_plainly(enum RefractFailure failure,
                                    const char* text, const char* more_text);
