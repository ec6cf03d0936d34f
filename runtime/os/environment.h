// The process's arguments and variables, in UTF-8.

#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Returns the arguments, which last, and may be written to. Null follows them.
/// It must be called only once.
char** refract_load_arguments(void);

/// Both return a copy for the caller to `free`, or null if there is none. The
/// second gives `NAME=value`.
char* refract_variable(const char* name);
char* refract_variable_at(int32_t index);

/// `name` is not empty, and has no `=`.
bool refract_set_variable(const char* name, const char* value);
bool refract_remove_variable(const char* name);
