// Every operation unpacks its operands to one wide form, works there, and
// rounds once when it packs the result. Bits that are shifted out on the way
// are ORed into the lowest bit kept ("sticky"), which is all that rounding
// needs to know of them.

#include "runtime/soft_float.h"

#include <stdbool.h>
#include <stddef.h>

#include "runtime/words.h"

typedef unsigned _BitInt(128) Bits;

struct Format {
  int exponent_bits;
  int fraction_bits;
};

static const struct Format kFormats[] = {
    [kRefractF16] = {5, 10},    [kRefractBF16] = {8, 7},
    [kRefractF32] = {8, 23},    [kRefractF64] = {11, 52},
    [kRefractF128] = {15, 112},
};

/// In order of magnitude.
enum Class { kZero, kFinite, kInfinite, kNan };

/// The top bit of an unpacked significand. One above is left for a carry.
enum { kTopBit = 126 };

/// A finite number is `significand * 2^exponent`, with `kTopBit` set.
struct Number {
  enum Class kind;
  bool is_negative;
  int32_t exponent;
  Bits significand;
};

static const struct Number kNotANumber = {.kind = kNan};

static Bits bit(int position) { return (Bits)1 << position; }

static int top_bit(Bits value) {
  uint64_t high = (uint64_t)(value >> 64);
  return high != 0 ? 127 - __builtin_clzll(high)
                   : 63 - __builtin_clzll((uint64_t)value);
}

static Bits shift_right_sticky(Bits value, int32_t count) {
  if (count > 127) {
    return value != 0;
  }
  return (value >> count) | ((value & (bit(count) - 1)) != 0);
}

static struct Number special(enum Class kind, bool is_negative) {
  return (struct Number){.kind = kind, .is_negative = is_negative};
}

static struct Number normalize(bool is_negative, Bits significand,
                               int32_t exponent) {
  if (significand == 0) {
    return special(kZero, is_negative);
  }
  int excess = top_bit(significand) - kTopBit;
  return (struct Number){kFinite, is_negative, exponent + excess,
                         excess > 0 ? shift_right_sticky(significand, excess)
                                    : significand << -excess};
}

static int sign_position(struct Format format) {
  return format.exponent_bits + format.fraction_bits;
}

static size_t byte_count(struct Format format) {
  return (size_t)(sign_position(format) + 1) / 8;
}

/// The stored exponent of infinities and NaNs. Half of it is the bias.
static int32_t top_exponent(struct Format format) {
  return (1 << format.exponent_bits) - 1;
}

static struct Number unpack(enum RefractFloatFormat name, const void* value) {
  struct Format format = kFormats[name];
  Bits bits = 0;
  __builtin_memcpy(&bits, value, byte_count(format));
  bool is_negative = (bits >> sign_position(format)) != 0;
  int32_t stored =
      (int32_t)(bits >> format.fraction_bits) & top_exponent(format);
  Bits fraction = bits & (bit(format.fraction_bits) - 1);
  if (stored == top_exponent(format)) {
    return fraction != 0 ? kNotANumber : special(kInfinite, is_negative);
  }
  if (stored == 0) {
    stored = 1;
  } else {
    fraction |= bit(format.fraction_bits);
  }
  return normalize(is_negative, fraction,
                   stored - (top_exponent(format) / 2) - format.fraction_bits);
}

static Bits infinity(struct Format format) {
  return (Bits)top_exponent(format) << format.fraction_bits;
}

static Bits round_magnitude(struct Format format, struct Number number) {
  int32_t stored = number.exponent + kTopBit + (top_exponent(format) / 2);
  if (stored >= top_exponent(format)) {
    return infinity(format);
  }
  int32_t dropped = kTopBit - format.fraction_bits;
  if (stored < 1) {
    dropped += 1 - stored;
    stored = 1;
  }
  // Two more bits than are kept: the half, and whether anything lies below it.
  Bits wide = shift_right_sticky(number.significand, dropped - 2);
  Bits kept = wide >> 2;
  if ((wide & 2) != 0 && (wide & 5) != 0) {
    ++kept;
  }
  // The leading bit, and any carry out of it, adds itself to the exponent.
  return ((Bits)(stored - 1) << format.fraction_bits) + kept;
}

static void pack(enum RefractFloatFormat name, void* result,
                 struct Number number) {
  struct Format format = kFormats[name];
  Bits bits = 0;
  if (number.kind == kFinite) {
    bits = round_magnitude(format, number);
  } else if (number.kind == kInfinite) {
    bits = infinity(format);
  } else if (number.kind == kNan) {
    bits = infinity(format) | bit(format.fraction_bits - 1);
  }
  if (number.is_negative && number.kind != kNan) {
    bits |= bit(sign_position(format));
  }
  __builtin_memcpy(result, &bits, byte_count(format));
}

static bool is_smaller_in_magnitude(struct Number left, struct Number right) {
  if (left.kind != right.kind) {
    return left.kind < right.kind;
  }
  return left.exponent != right.exponent ? left.exponent < right.exponent
                                         : left.significand < right.significand;
}

// The operands of the next four are not NaNs.

static struct Number add(struct Number left, struct Number right) {
  if (is_smaller_in_magnitude(left, right)) {
    return add(right, left);
  }
  bool cancels = left.is_negative != right.is_negative;
  if (cancels && !is_smaller_in_magnitude(right, left)) {
    return left.kind == kInfinite ? kNotANumber : special(kZero, false);
  }
  if (left.kind != kFinite || right.kind != kFinite) {
    return left;
  }
  Bits aligned =
      shift_right_sticky(right.significand, left.exponent - right.exponent);
  return normalize(
      left.is_negative,
      cancels ? left.significand - aligned : left.significand + aligned,
      left.exponent);
}

static struct Number multiply(struct Number left, struct Number right) {
  bool is_negative = left.is_negative != right.is_negative;
  if (left.kind == kInfinite || right.kind == kInfinite) {
    return left.kind == kZero || right.kind == kZero
               ? kNotANumber
               : special(kInfinite, is_negative);
  }
  Bits left_low = (uint64_t)left.significand;
  Bits left_high = left.significand >> 64;
  Bits right_low = (uint64_t)right.significand;
  Bits right_high = right.significand >> 64;
  Bits low = left_low * right_low;
  // The high halves have 63 bits, so this sum fits.
  Bits middle = (left_low * right_high) + (left_high * right_low) + (low >> 64);
  Bits high = (left_high * right_high) + (middle >> 64);
  return normalize(is_negative, high | ((uint64_t)(low | middle) != 0),
                   left.exponent + right.exponent + 128);
}

static struct Number divide(struct Number left, struct Number right,
                            struct Format format) {
  bool is_negative = left.is_negative != right.is_negative;
  if (left.kind != kFinite || right.kind != kFinite) {
    if (left.kind == right.kind) {
      return kNotANumber;
    }
    return special(left.kind < right.kind ? kZero : kInfinite, is_negative);
  }
  // The first bit may be zero; then come the format's, the half and the sticky.
  int steps = format.fraction_bits + 4;
  Bits quotient = 0;
  Bits rest = left.significand;
  for (int step = 0; step < steps; ++step) {
    quotient <<= 1;
    if (rest >= right.significand) {
      rest -= right.significand;
      quotient |= 1;
    }
    rest <<= 1;
  }
  return normalize(is_negative, quotient | (rest != 0),
                   left.exponent - right.exponent - (steps - 1));
}

static struct Number take_remainder(struct Number left, struct Number right) {
  if (left.kind == kInfinite || right.kind == kZero) {
    return kNotANumber;
  }
  if (is_smaller_in_magnitude(left, right)) {
    return left;
  }
  Bits rest = left.significand;
  for (int32_t exponent = left.exponent;; --exponent) {
    if (rest >= right.significand) {
      rest -= right.significand;
    }
    if (exponent == right.exponent) {
      return normalize(left.is_negative, rest, exponent);
    }
    rest <<= 1;
  }
}

static struct Number operate(enum RefractFloatOperation operation,
                             struct Format format, struct Number left,
                             struct Number right) {
  if (left.kind == kNan || right.kind == kNan) {
    return kNotANumber;
  }
  switch (operation) {
    case kRefractFloatAdd:
      return add(left, right);
    case kRefractFloatSubtract:
      right.is_negative = !right.is_negative;
      return add(left, right);
    case kRefractFloatMultiply:
      return multiply(left, right);
    case kRefractFloatDivide:
      return divide(left, right, format);
    case kRefractFloatRemainder:
      return take_remainder(left, right);
  }
  __builtin_unreachable();
}

void refract_float_operate(enum RefractFloatOperation operation,
                           enum RefractFloatFormat format, void* result,
                           const void* left, const void* right) {
  pack(format, result,
       operate(operation, kFormats[format], unpack(format, left),
               unpack(format, right)));
}

enum RefractFloatOrder refract_float_compare(enum RefractFloatFormat format,
                                             const void* left,
                                             const void* right) {
  struct Number first = unpack(format, left);
  struct Number second = unpack(format, right);
  if (first.kind == kNan || second.kind == kNan) {
    return kRefractFloatUnordered;
  }
  if (is_smaller_in_magnitude(first, second)) {
    return second.is_negative ? kRefractFloatGreater : kRefractFloatLess;
  }
  if (!is_smaller_in_magnitude(second, first) &&
      (first.kind == kZero || first.is_negative == second.is_negative)) {
    return kRefractFloatEqual;
  }
  return first.is_negative ? kRefractFloatLess : kRefractFloatGreater;
}

void refract_float_convert(enum RefractFloatFormat to, void* result,
                           enum RefractFloatFormat from, const void* value) {
  pack(to, result, unpack(from, value));
}

void refract_float_from_integer(enum RefractFloatFormat format, void* result,
                                uint64_t* words, int32_t word_count) {
  bool is_negative = refract_words_are_negative(words, word_count);
  if (is_negative) {
    refract_negate_words(words, word_count);
  }
  // Take bits from the top until the significand is full.
  int32_t position = refract_significant_words(words, word_count) * 64;
  Bits significand = 0;
  int32_t exponent = 0;
  while (position-- > 0) {
    uint64_t next = (words[position / 64] >> (position % 64)) & 1;
    if (significand < bit(kTopBit)) {
      significand <<= 1;
    } else {
      ++exponent;
    }
    significand |= next;
  }
  pack(format, result, normalize(is_negative, significand, exponent));
}

static void set_bit(uint64_t* words, int32_t position) {
  words[position / 64] |= (uint64_t)1 << (position % 64);
}

void refract_float_to_integer(uint64_t* words, int32_t bits, int32_t is_signed,
                              enum RefractFloatFormat format,
                              const void* value) {
  int32_t word_count = (bits + 63) / 64;
  __builtin_memset(words, 0, (size_t)word_count * sizeof *words);
  struct Number number = unpack(format, value);
  if (number.kind == kZero || number.kind == kNan ||
      (number.is_negative && !is_signed)) {
    return;
  }

  int32_t magnitude_bits = is_signed ? bits - 1 : bits;
  if (number.kind == kFinite && number.exponent + kTopBit < magnitude_bits) {
    for (int position = 0; position <= kTopBit; ++position) {
      if (number.exponent + position >= 0 &&
          (number.significand & bit(position)) != 0) {
        set_bit(words, number.exponent + position);
      }
    }
  } else if (number.is_negative) {
    set_bit(words, magnitude_bits);
  } else {
    for (int32_t position = 0; position < magnitude_bits; ++position) {
      set_bit(words, position);
    }
  }
  if (number.is_negative) {
    refract_negate_words(words, word_count);
  }
}
