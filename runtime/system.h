// What the runtime needs of an operating system. A target's descriptor picks
// one of the system_*.c files.

#pragma once

#include <stdint.h>

/// Makes the standard streams carry bytes unchanged, and a console show UTF-8.
void refract_system_start(void);

/// Writes at most `count` bytes. Returns how many, or -1 with `errno` set.
int refract_system_write(int descriptor, const char* bytes, int count);

/// Waits until a descriptor that answered `EAGAIN` may take more. It can return
/// early, so the caller tries the write again and learns of any error there.
void refract_wait_writable(int32_t descriptor);
