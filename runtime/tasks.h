// What std/future.psm needs beside locks.

#pragma once

#include <stdint.h>

/// A closure's code, which Prismio knows only by its address.
typedef void RefractJob(void* closure, void* future);

void refract_run_job(RefractJob* job, void* closure, void* future);

/// Runs the job on a new thread, or stops the program.
void refract_start_task(RefractJob* job, void* closure, void* future);

/// A task calls this once its call has returned, and before it lets a thread
/// that waits for it go on.
void refract_end_task(void);

/// Called when `main` returns. A task that is still in its call may be using
/// the globals, so the process then ends before they are released.
void refract_leave_tasks(int32_t status);
