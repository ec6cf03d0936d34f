#include "runtime/tasks.h"

#include <stdlib.h>

#include "runtime/destroy.h"
#include "runtime/failure.h"
#include "runtime/heap.h"
#include "runtime/os/text.h"
#include "runtime/rest.h"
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

struct RefractThread {
  const struct RefractFuture* awaited;
};

/// This and every future's runner are under `kRefractTaskLock`.
static REFRACT_PER_THREAD struct RefractThread this_thread;

static void set_runner(struct RefractFuture* future,
                       struct RefractThread* runner) {
  refract_lock(kRefractTaskLock);
  future->runner = runner;
  refract_unlock(kRefractTaskLock);
}

void refract_run_job(RefractJob* job, void* closure,
                     struct RefractFuture* future) {
  set_runner(future, &this_thread);
  job(closure, future);
}

void refract_finish_job(struct RefractFuture* future) {
  set_runner(future, NULL);
}

void refract_await(const struct RefractFuture* future) {
  refract_lock(kRefractTaskLock);
  const struct RefractFuture* last = future;
  while (last != NULL && last->runner != NULL && last->runner != &this_thread) {
    last = last->runner->awaited;
  }
  if (last != NULL && last->runner == &this_thread) {
    refract_fail_plainly(kRefractFailPanic,
                         "deadlock: ", "tasks are waiting for each other");
  }
  this_thread.awaited = future;
  refract_unlock(kRefractTaskLock);
}

#ifdef REFRACT_THREADS

struct Start {
  RefractJob* job;
  void* closure;
  struct RefractFuture* future;
};

static void* run(void* pointer) {
  struct Start start = *(struct Start*)pointer;
  free(pointer);
  refract_run_job(start.job, start.closure, start.future);
  refract_heap_end_thread();
  refract_destroy_end_thread();
  refract_rest();
  count(0, -1);
  return NULL;
}

void refract_start_task(RefractJob* job, void* closure,
                        struct RefractFuture* future) {
  struct Start* start = refract_malloc(sizeof *start);
  *start = (struct Start){job, closure, future};
  count(1, 1);
  refract_expect_thread();
  const char* fault = refract_start_thread(run, start);
  if (fault != NULL) {
    refract_fail_plainly(kRefractFailPanic, "could not start a task: ", fault);
  }
}

#else

// `timeout` names this on every target, and calls it only on those with
// threads.
void refract_start_task(RefractJob* job, void* closure,
                        struct RefractFuture* future) {
  (void)job;
  (void)closure;
  (void)future;
  refract_fail_plainly(kRefractFailPanic,
                       "could not start a task: ", "there are no threads");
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
