// Child processes. No shell is ever involved.
//
// `words` are a program and its arguments in UTF-8: `count` texts, each right
// after the NUL of the one before. A program with no separator is sought on
// PATH.

#pragma once

#include <stdbool.h>
#include <stdint.h>

enum RefractStreamMode { kRefractInherit, kRefractPipe, kRefractDiscard };
enum { kRefractStreamCount = 3 };

/// Returns a handle, or -1. `streams` holds the mode of each standard stream.
/// On success each is replaced by this side's descriptor, or by -1 unless it is
/// a pipe.
int64_t refract_spawn(const char* words, int32_t count, int32_t* streams);
/// Returns only if it fails.
void refract_exec(const char* words, int32_t count);

// The next two do nothing, and give -1, unless the handle is that of a child
// which has not been waited for.

/// Returns false if the child is still running, which it can be only unless
/// `blocks`. Otherwise it sets `status`.
bool refract_wait(int64_t handle, bool blocks, int32_t* status);
/// Returns 0 or -1.
int32_t refract_kill(int64_t handle);

int32_t refract_process_id(void);
