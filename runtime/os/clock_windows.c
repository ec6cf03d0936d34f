#include "runtime/os/clock.h"
#include "runtime/os/wide.h"
#include "runtime/rest.h"

int64_t refract_monotonic_time(void) {
  LARGE_INTEGER now;
  LARGE_INTEGER rate;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&rate);
  return (now.QuadPart / rate.QuadPart * kRefractNanosPerSecond) +
         (now.QuadPart % rate.QuadPart * kRefractNanosPerSecond /
          rate.QuadPart);
}

int64_t refract_wall_time(void) {
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  return refract_time_of(now);
}

// `Sleep` may return up to a tick early.
void refract_sleep(int64_t time) {
  int64_t start = refract_monotonic_time();
  for (int64_t left = time; left > 0;
       left = time - (refract_monotonic_time() - start)) {
    int64_t milliseconds = refract_milliseconds_for(left);
    refract_rest();
    Sleep(milliseconds < INT32_MAX ? (DWORD)milliseconds : INT32_MAX);
    refract_resume();
  }
}
