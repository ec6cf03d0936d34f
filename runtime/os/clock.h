// Time, in nanoseconds.

#pragma once

#include <stdint.h>

static const int64_t kRefractNanosPerMilli = 1000000;
static const int64_t kRefractNanosPerSecond = 1000000000;

/// Rounds a positive time up.
static inline int64_t refract_milliseconds_for(int64_t time) {
  return ((time - 1) / kRefractNanosPerMilli) + 1;
}

/// From an unspecified origin.
int64_t refract_monotonic_time(void);
/// Since 1970.
int64_t refract_wall_time(void);
/// Since the program started.
int64_t refract_uptime(void);
/// Blocks the thread for at least `time`, which is positive.
void refract_sleep(int64_t time);
