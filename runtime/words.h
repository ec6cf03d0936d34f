// Integers of any width, as arrays of 64-bit words with the low word first.

#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool refract_words_are_negative(const uint64_t* words,
                                              int32_t count) {
  return (words[count - 1] >> 63) != 0;
}

static inline void refract_negate_words(uint64_t* words, int32_t count) {
  bool carry = true;
  for (int32_t index = 0; index < count; ++index) {
    words[index] = ~words[index] + carry;
    carry = carry && words[index] == 0;
  }
}

/// The number of words up to the last one that is not zero.
static inline int32_t refract_significant_words(const uint64_t* words,
                                                int32_t count) {
  while (count > 0 && words[count - 1] == 0) {
    --count;
  }
  return count;
}
