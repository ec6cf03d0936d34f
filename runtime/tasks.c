#include "runtime/tasks.h"

#include <stdlib.h>

#include "runtime/destroy.h"
#include "runtime/failure.h"
#include "runtime/heap.h"
#include "runtime/os/text.h"
#include "runtime/threads.h"

// Under `kRefractTaskLock`. A thread outlives its task's call by the time that
// it takes to release the future.
static int32_t open_calls;
static int32_t live_threads;

static void count(int32_t calls, int32_t threads) {
  refract_lock(kRefractTaskLock);
  open_calls += calls;
  live_threads += threads;
  if (live_threads == 0) {
    refract_wake(kRefractTaskLock);
  }
  refract_unlock(kRefractTaskLock);
}

int32_t refract_lock_for(const void* object) {
  // The number of locks is a prime, so aligned addresses use them all.
  return kRefractFirstObjectLock +
         (int32_t)((uintptr_t)object %
                   (kRefractLockCount - kRefractFirstObjectLock));
}

void refract_run_job(RefractJob* job, void* closure, void* future) {
  job(closure, future);
}

#ifdef REFRACT_THREADS

struct Start {
  RefractJob* job;
  void* closure;
  void* future;
};

static void* run(void* pointer) {
  struct Start start = *(struct Start*)pointer;
  free(pointer);
  start.job(start.closure, start.future);
  refract_heap_end_thread();
  refract_destroy_end_thread();
  count(0, -1);
  return NULL;
}

void refract_start_task(RefractJob* job, void* closure, void* future) {
  struct Start* start = refract_malloc(sizeof *start);
  *start = (struct Start){job, closure, future};
  count(1, 1);
  const char* fault = refract_start_thread(run, start);
  if (fault != NULL) {
    refract_fail_plainly(kRefractFailPanic, "could not start a task: ", fault);
  }
}

#endif

void refract_end_task(void) { count(-1, 0); }

void refract_leave_tasks(int32_t status) {
  refract_lock(kRefractTaskLock);
  if (open_calls != 0) {
    exit(status);
  }
  while (live_threads != 0) {
    refract_sleep_on(kRefractTaskLock);
  }
  refract_unlock(kRefractTaskLock);
}
