#include "runtime/rest.h"

#include "runtime/library.h"
#include "runtime/threads.h"

#ifdef REFRACT_THREADS

enum { kStopped = INT32_MIN };

/// How many threads are not at rest. With strangers it means nothing.
static int32_t at_work = 1;
static bool has_strangers = kRefractIsLibrary;

void refract_expect_thread(void) {
  __atomic_add_fetch(&at_work, 1, __ATOMIC_RELAXED);
}

void refract_rest(void) { __atomic_sub_fetch(&at_work, 1, __ATOMIC_RELEASE); }

void refract_resume(void) {
  int32_t seen = __atomic_load_n(&at_work, __ATOMIC_RELAXED);
  do {
    if (seen == kStopped) {
      refract_lock(kRefractCycleLock);
      refract_unlock(kRefractCycleLock);
      seen = 0;
    }
  } while (!__atomic_compare_exchange_n(&at_work, &seen, seen + 1,
                                        /*weak=*/true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED));
}

bool refract_stop_world(void) {
  int32_t none = 0;
  return __atomic_compare_exchange_n(&at_work, &none, kStopped, /*weak=*/false,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

void refract_restart_world(void) {
  __atomic_store_n(&at_work, 0, __ATOMIC_RELEASE);
}

bool refract_has_strangers(void) { return has_strangers; }

void refract_expect_strangers(void) { has_strangers = true; }

#else

void refract_expect_strangers(void) {}

#endif
