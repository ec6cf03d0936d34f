// It has a file to itself, so that other programs do not read the clock as they
// start.

#include "runtime/os/clock.h"

static int64_t start;

__attribute__((constructor)) static void note_start(void) {
  start = refract_monotonic_time();
}

int64_t refract_uptime(void) { return refract_monotonic_time() - start; }
