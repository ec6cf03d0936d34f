#include "runtime/failure.h"

#include "runtime/bare/hooks.h"
#include "runtime/buffer.h"
#include "runtime/message.h"
#include "runtime/stop.h"
#include "runtime/words.h"

enum { kInlineStringLimit = 12 };

/// How a failure reads, apart from what it shows.
struct Wording {
  const char* opening;
  /// What stands between an index and the length, or null.
  const char* before_length;
};

static const struct Wording kWordings[] = {
    [kRefractFailVecIndex] = {"index ", "a Vec"},
    [kRefractFailArrayIndex] = {"index ", "an array"},
    [kRefractFailSliceIndex] = {"index ", "a slice"},
    [kRefractFailStep] = {.opening = "a `step` must be positive, found "},
    [kRefractFailDivisionByZero] = {.opening = "division by zero"},
    [kRefractFailExpectNone] = {.opening = "expect() called on a `none` value"},
    [kRefractFailAdd] = {.opening = "integer overflow in `+`"},
    [kRefractFailSubtract] = {.opening = "integer overflow in `-`"},
    [kRefractFailMultiply] = {.opening = "integer overflow in `*`"},
};

static void begin(enum RefractFailure failure) {
  refract_prepare_to_stop(failure);
  if (kWordings[failure].opening != NULL) {
    refract_message_text(kWordings[failure].opening);
  }
}

static void write_length(enum RefractFailure failure, int32_t length) {
  if (kWordings[failure].before_length != NULL) {
    refract_message_text(" is out of range for ");
    refract_message_text(kWordings[failure].before_length);
    refract_message_text(" of length ");
    refract_message_signed(length);
  }
}

void refract_fail(enum RefractFailure failure, const char* path, uint32_t line,
                  uint32_t column) {
  begin(failure);
  refract_stop(failure, path, line, column);
}

void refract_fail_text(enum RefractFailure failure, uint64_t low, uint64_t high,
                       const char* path, uint32_t line, uint32_t column) {
  union {
    uint64_t words[2];
    struct {
      uint32_t length;
      char bytes[kInlineStringLimit];
    } in_place;
    struct {
      uint32_t length;
      uint32_t offset;
      const struct RefractStringBuffer* buffer;
    } shared;
  } text = {.words = {low, high}};
  begin(failure);
  if (__STDC_HOSTED__ && failure == kRefractFailUnreachable &&
      text.in_place.length != 0) {
    refract_message_text(": ");
  }
  refract_message_bytes(text.in_place.length <= kInlineStringLimit
                            ? text.in_place.bytes
                            : text.shared.buffer->bytes + text.shared.offset,
                        text.in_place.length);
  refract_stop(failure, path, line, column);
}

void refract_fail_number(enum RefractFailure failure, int64_t number,
                         int32_t length, const char* path, uint32_t line,
                         uint32_t column) {
#if !__STDC_HOSTED__
  if (failure == kRefractFailStep) {
    prismio_step_check((int32_t)(number < INT32_MIN ? INT32_MIN : number), path,
                       (int32_t)line);
  }
#endif
  begin(failure);
  refract_message_signed(number);
  write_length(failure, length);
  refract_stop(failure, path, line, column);
}

/// Divides an unsigned number by ten in place, and returns the remainder.
static unsigned divide_by_ten(uint64_t* words, int32_t count) {
  uint64_t remainder = 0;
  while (count-- > 0) {
    uint64_t high = (remainder << 32) | (words[count] >> 32);
    uint64_t low = ((high % 10) << 32) | (words[count] & UINT32_MAX);
    words[count] = ((high / 10) << 32) | (low / 10);
    remainder = low % 10;
  }
  return (unsigned)remainder;
}

void refract_fail_wide_number(enum RefractFailure failure, uint64_t* words,
                              int32_t word_count, int32_t length,
                              const char* path, uint32_t line,
                              uint32_t column) {
  enum { kDigitsPerWord = 20 };
  size_t room = (size_t)word_count * kDigitsPerWord;
  // The number itself lies on the stack, and takes two fifths of this.
  char digits[room];
  begin(failure);
  if (refract_words_are_negative(words, word_count)) {
    refract_message_text("-");
    refract_negate_words(words, word_count);
  }
  size_t first = room;
  do {
    digits[--first] = (char)('0' + divide_by_ten(words, word_count));
    word_count = refract_significant_words(words, word_count);
  } while (word_count != 0);
  refract_message_bytes(digits + first, room - first);
  write_length(failure, length);
  refract_stop(failure, path, line, column);
}

void refract_fail_range(int64_t start, int64_t end, int32_t length,
                        const char* path, uint32_t line, uint32_t column) {
  begin(kRefractFailRuntimeError);
  refract_message_text("slice ");
  refract_message_signed(start);
  refract_message_text("..<");
  refract_message_signed(end);
  refract_message_text(" is out of range for a length of ");
  refract_message_signed(length);
  refract_stop(kRefractFailRuntimeError, path, line, column);
}

void refract_fail_plainly(enum RefractFailure failure, const char* text,
                          const char* more_text) {
  begin(failure);
  refract_message_text(text);
  refract_message_text(more_text);
  refract_stop(failure, NULL, 0, 0);
}

void refract_fail_out_of_memory(size_t size) {
  begin(kRefractFailRuntimeError);
  refract_message_text("out of memory");
  if (size != 0) {
    refract_message_text(" allocating ");
    refract_message_unsigned(size, 10);
    refract_message_text(" bytes");
  }
  refract_stop(kRefractFailRuntimeError, NULL, 0, 0);
}
