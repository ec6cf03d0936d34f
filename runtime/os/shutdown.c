#include "runtime/os/shutdown.h"

#include <stdatomic.h>

static atomic_bool is_watching;
static atomic_bool has_had_signal;
static atomic_bool is_requested;

// Two threads may both get to install the handlers, but neither returns before.
bool refract_is_shutting_down(void) {
  if (!is_watching) {
    refract_watch_signals();
    is_watching = true;
  }
  return is_requested;
}

void refract_request_shutdown(void) { is_requested = true; }

bool refract_note_signal(void) {
  is_requested = true;
  return !atomic_exchange(&has_had_signal, true);
}
