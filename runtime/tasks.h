// What std/future.psm needs beside locks.

#pragma once

#include <stdint.h>

/// The first field of a future: the thread that is making its call, or null.
struct RefractFuture {
  struct RefractThread* runner;
};

/// A closure's code, which Prismio knows only by its address.
typedef void RefractJob(void* closure, struct RefractFuture* future);

void refract_run_job(RefractJob* job, void* closure,
                     struct RefractFuture* future);

/// Runs the job on a new thread, or stops the program.
void refract_start_task(RefractJob* job, void* closure,
                        struct RefractFuture* future);

/// A job calls this once its call has returned.
void refract_finish_job(struct RefractFuture* future);

/// Says what this thread is about to wait for, or with null that it has stopped
/// waiting. Panics if the future could then never finish.
void refract_await(const struct RefractFuture* future);

/// A task calls this once its call has returned, and before it lets a thread
/// that waits for it go on.
void refract_end_task(void);

/// Called when `main` returns. A task that is still in its call may be using
/// the globals, so the process then ends before they are released.
void refract_leave_tasks(int32_t status);
