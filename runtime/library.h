// What a C library has in place of `main`: it is entered by threads that it did
// not start, and is not told when the process begins.
//
// The runtime is compiled with `REFRACT_LIBRARY` for one, and then has
// library.c and library_<platform>.c.

#pragma once

#ifdef REFRACT_LIBRARY
enum { kRefractIsLibrary = 1 };
#else
enum { kRefractIsLibrary = 0 };
#endif

/// Returns once some thread has run `start_globals`. A library with globals to
/// compute calls this on every entry. A constructor would not do, since those
/// of the program may run first.
void refract_enter_library(void (*start_globals)(void));

/// Has this thread pass on what it has cached when it ends.
void refract_watch_thread(void);

/// Takes that back, for a thread that may end while it holds a lock.
void refract_forget_thread(void);

/// Has `ended` called when this thread ends. It is always the same function.
void refract_at_thread_end(void (*ended)(void*));
