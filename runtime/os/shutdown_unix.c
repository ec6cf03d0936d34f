#include <signal.h>
#include <stddef.h>

#include "runtime/os/shutdown.h"

static void handle(int number) {
  if (!refract_note_signal()) {
    (void)signal(number, SIG_DFL);
    (void)raise(number);
  }
}

void refract_watch_signals(void) {
  struct sigaction action = {.sa_flags = SA_RESTART};
  action.sa_handler = handle;
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}
