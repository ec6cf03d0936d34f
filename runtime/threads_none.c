// A program with one thread.

#include "runtime/failure.h"
#include "runtime/os/clock.h"
#include "runtime/threads.h"

void refract_lock(int32_t lock) { (void)lock; }

void refract_unlock(int32_t lock) { (void)lock; }

void refract_sleep_on(int32_t lock) {
  (void)lock;
  refract_fail_plainly(kRefractFailRuntimeError,
                       "the program's only thread is waiting for ever", "");
}

void refract_sleep_on_for(int32_t lock, int64_t time) {
  (void)lock;
  refract_sleep(time);
}

void refract_wake(int32_t lock) { (void)lock; }

void refract_yield(void) {}
