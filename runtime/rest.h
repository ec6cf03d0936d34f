// Which threads may be using counted blocks. The cycle collector runs only
// while none is: each is then *at rest*, in a wait or in the collector.

#pragma once

#include <stdbool.h>

#ifdef REFRACT_THREADS

/// Counts the thread that the caller is about to start.
void refract_expect_thread(void);
/// Until it resumes, this thread touches no count and no reference.
void refract_rest(void);
void refract_resume(void);

/// If all threads are at rest, keeps them so and returns true. The caller holds
/// `kRefractCycleLock` until it restarts them.
bool refract_stop_world(void);
void refract_restart_world(void);

/// Whether threads that the runtime did not start may run the program's code.
bool refract_has_strangers(void);

#else

static inline void refract_rest(void) {}
static inline void refract_resume(void) {}
static inline bool refract_has_strangers(void) { return false; }

#endif

/// Called first by a program or a package that gives C a function to call.
void refract_expect_strangers(void);
