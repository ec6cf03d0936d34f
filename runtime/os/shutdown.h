// Requests to stop the program.

#pragma once

#include <stdbool.h>

/// The first call has the system's signals watched.
bool refract_is_shutting_down(void);
void refract_request_shutdown(void);

/// For shutdown.c, from shutdown_<platform>.c: has each signal to stop call
/// `refract_note_signal`.
void refract_watch_signals(void);
/// Returns false if it is not the first, and so should end the process.
bool refract_note_signal(void);
