// A Windows program gets one line, which it takes apart itself.

#pragma once

#include <stdint.h>

/// Returns the line, for the caller to `free`, from which `CommandLineToArgvW`
/// and the C library get `words` back. process.h describes those.
char* refract_command_line(const char* words, int32_t count);
