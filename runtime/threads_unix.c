#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "runtime/os/clock.h"
#include "runtime/rest.h"
#include "runtime/threads.h"

enum { kStackBytes = 8 * 1024 * 1024, kCacheLineBytes = 64 };

static struct {
  _Alignas(kCacheLineBytes) pthread_mutex_t mutex;
  pthread_cond_t change;
} locks[] = {[0 ... kRefractLockCount - 1] = {PTHREAD_MUTEX_INITIALIZER,
                                              PTHREAD_COND_INITIALIZER}};

void refract_lock(int32_t lock) { pthread_mutex_lock(&locks[lock].mutex); }

void refract_unlock(int32_t lock) { pthread_mutex_unlock(&locks[lock].mutex); }

void refract_sleep_on(int32_t lock) {
  refract_rest();
  pthread_cond_wait(&locks[lock].change, &locks[lock].mutex);
  refract_resume();
}

// The wait goes by the wall clock, which may be set back, so it is kept short.
void refract_sleep_on_for(int32_t lock, int64_t time) {
  int64_t end = refract_wall_time() +
                (time < kRefractNanosPerSecond ? time : kRefractNanosPerSecond);
  struct timespec deadline = {end / kRefractNanosPerSecond,
                              (long)(end % kRefractNanosPerSecond)};
  refract_rest();
  pthread_cond_timedwait(&locks[lock].change, &locks[lock].mutex, &deadline);
  refract_resume();
}

void refract_wake(int32_t lock) { pthread_cond_broadcast(&locks[lock].change); }

void refract_yield(void) { sched_yield(); }

const char* refract_start_thread(void* (*work)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, work, argument);
  pthread_attr_destroy(&attributes);
  return error != 0 ? strerror(error) : NULL;
}
