// This is an object of its own, so that only a program which calls `exit` must
// define C's function of that name.

#include "runtime/failure.h"

_Noreturn void exit(int status);

void refract_exit(int32_t status) { exit(status); }
