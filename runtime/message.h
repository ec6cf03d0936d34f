// Text for standard error, gathered so that a short message is one write. It
// uses neither stdio, which would double a small program's size, nor the heap.

#pragma once

#include <stddef.h>
#include <stdint.h>

void refract_message_bytes(const char* bytes, size_t count);
void refract_message_text(const char* text);
/// `base` is 10 or 16.
void refract_message_unsigned(uint64_t value, unsigned base);
void refract_message_signed(int64_t value);

/// Writes what was gathered. Text that cannot be written is dropped.
void refract_message_flush(void);

/// In a freestanding program, this takes its place. It gives the first 1,023
/// bytes and a NUL, which last until the next message.
const char* refract_message_take(void);
