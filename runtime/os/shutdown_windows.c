#include <windows.h>

#include "runtime/os/shutdown.h"

// An event that is not taken goes on to the handler that ends the process.
static BOOL WINAPI handle(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) &&
         refract_note_signal();
}

void refract_watch_signals(void) { SetConsoleCtrlHandler(handle, TRUE); }
