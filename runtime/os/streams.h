// Descriptors, apart from writing, which system.h has. A call that a signal
// interrupts is made again.

#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Waits for at least one byte. Returns how many, 0 at the end, or -1.
int32_t refract_read(int32_t descriptor, char* bytes, int32_t count);
/// Returns 0 or -1.
int32_t refract_close(int32_t descriptor);

/// Returns the position of the first descriptor from which a read would not
/// block, or -1 if there is none in time. A negative one is never ready.
int32_t refract_wait_readable(const int32_t* descriptors, int32_t count,
                              int32_t milliseconds);

bool refract_is_terminal(int32_t descriptor);
/// Whether it is a terminal that follows escape sequences, or now does.
bool refract_prepare_terminal(int32_t descriptor);
