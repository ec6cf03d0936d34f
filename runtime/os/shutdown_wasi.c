#include "runtime/os/shutdown.h"

// WASI has no signals.
void refract_watch_signals(void) {}
