#include <time.h>

#include "runtime/os/clock.h"
#include "runtime/rest.h"

static int64_t time_of(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (now.tv_sec * kRefractNanosPerSecond) + now.tv_nsec;
}

int64_t refract_monotonic_time(void) { return time_of(CLOCK_MONOTONIC); }

int64_t refract_wall_time(void) { return time_of(CLOCK_REALTIME); }

// A WASI host may round the time down, so the clock says when it is over.
void refract_sleep(int64_t time) {
  int64_t start = refract_monotonic_time();
  for (int64_t left = time; left > 0;
       left = time - (refract_monotonic_time() - start)) {
    struct timespec wait = {left / kRefractNanosPerSecond,
                            (long)(left % kRefractNanosPerSecond)};
    refract_rest();
    nanosleep(&wait, NULL);
    refract_resume();
  }
}
