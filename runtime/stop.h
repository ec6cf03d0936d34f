// How a program ends after a failure. stop.c writes to standard error and calls
// C's `exit`, with status 101 for a panic or an assertion and 1 for the rest.
// bare/stop.c calls a freestanding program's hooks.

#pragma once

#include <stdint.h>

#include "runtime/abi.h"

/// Called before the failure's own text is given to message.h.
void refract_prepare_to_stop(enum RefractFailure failure);

/// `path` is null if the failure has no position.
_Noreturn void refract_stop(enum RefractFailure failure, const char* path,
                            uint32_t line, uint32_t column);
