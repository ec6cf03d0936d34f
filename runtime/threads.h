// Threads, locks and waiting.
//
// The runtime is compiled with `REFRACT_THREADS` for programs that may have
// more than one thread, and then has threads_<platform>.c. Any other program
// gets threads_none.c, whose locks do nothing.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef REFRACT_THREADS
#define REFRACT_PER_THREAD _Thread_local
enum { kRefractHasThreads = 1 };
#else
#define REFRACT_PER_THREAD
enum { kRefractHasThreads = 0 };
#endif

/// Every lock is static, so that no object has one to destroy. A thread that
/// holds one takes only those that come before it here.
enum RefractLock {
  /// Held while a message is written to standard error.
  kRefractMessageLock,
  kRefractHeapLock,
  kRefractCycleLock,
  /// std/locks.psm knows the numbers of these three.
  kRefractProcessLock = 3,
  kRefractInputLock = 4,
  kRefractLogLock = 5,
  kRefractTaskLock,
  /// The rest are shared out among objects by `refract_lock_for`.
  kRefractFirstObjectLock,
  kRefractLockCount = kRefractFirstObjectLock + 61,
};

int32_t refract_lock_for(const void* object);
void refract_lock(int32_t lock);
void refract_unlock(int32_t lock);
/// Lifts the lock until another thread calls `refract_wake` for it, or for no
/// reason, and then takes it again.
void refract_sleep_on(int32_t lock);
/// The same, but for at most about so many nanoseconds, which is positive.
void refract_sleep_on_for(int32_t lock, int64_t time);
/// Wakes every thread that sleeps on the lock, which need not be held.
void refract_wake(int32_t lock);
/// Lets another thread that is ready run first.
void refract_yield(void);

/// Runs `work` on a new thread with an 8 MiB stack. Returns null, or else why
/// it could not.
const char* refract_start_thread(void* (*work)(void*), void* argument);
