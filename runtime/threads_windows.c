#include <errno.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "runtime/os/clock.h"
#include "runtime/os/text.h"
#include "runtime/rest.h"
#include "runtime/threads.h"

enum { kStackBytes = 8 * 1024 * 1024, kCacheLineBytes = 64 };

/// Both kinds start as zeros.
static struct {
  _Alignas(kCacheLineBytes) SRWLOCK mutex;
  CONDITION_VARIABLE change;
} locks[kRefractLockCount];

void refract_lock(int32_t lock) { AcquireSRWLockExclusive(&locks[lock].mutex); }

void refract_unlock(int32_t lock) {
  ReleaseSRWLockExclusive(&locks[lock].mutex);
}

static void sleep_on(int32_t lock, DWORD milliseconds) {
  refract_rest();
  SleepConditionVariableSRW(&locks[lock].change, &locks[lock].mutex,
                            milliseconds, 0);
  refract_resume();
}

void refract_sleep_on(int32_t lock) { sleep_on(lock, INFINITE); }

void refract_sleep_on_for(int32_t lock, int64_t time) {
  int64_t milliseconds = refract_milliseconds_for(time);
  sleep_on(lock, milliseconds < INT32_MAX ? (DWORD)milliseconds : INT32_MAX);
}

void refract_wake(int32_t lock) {
  WakeAllConditionVariable(&locks[lock].change);
}

void refract_yield(void) { SwitchToThread(); }

struct Start {
  void* (*work)(void*);
  void* argument;
};

static unsigned run(void* pointer) {
  struct Start start = *(struct Start*)pointer;
  free(pointer);
  start.work(start.argument);
  return 0;
}

const char* refract_start_thread(void* (*work)(void*), void* argument) {
  struct Start* start = refract_malloc(sizeof *start);
  *start = (struct Start){work, argument};
  uintptr_t thread = _beginthreadex(NULL, kStackBytes, run, start,
                                    STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread == 0) {
    return strerror(errno);
  }
  CloseHandle((HANDLE)thread);  // NOLINT(performance-no-int-to-ptr)
  return NULL;
}
