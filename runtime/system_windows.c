// Windows, with the Universal C Runtime.

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

#include "runtime/system.h"

/// A console's code page outlives the process, so it is put back at exit.
static UINT original_code_page;

static void restore_code_page(void) { SetConsoleOutputCP(original_code_page); }

void refract_system_start(void) {
  for (int descriptor = 0; descriptor <= 2; ++descriptor) {
    (void)_setmode(descriptor, _O_BINARY);
  }
  // Zero when the process has no console.
  original_code_page = GetConsoleOutputCP();
  if (original_code_page != 0 && original_code_page != CP_UTF8 &&
      atexit(restore_code_page) == 0) {
    SetConsoleOutputCP(CP_UTF8);
  }
}

int refract_system_write(int descriptor, const char* bytes, int count) {
  return _write(descriptor, bytes, (unsigned)count);
}

// Windows cannot wait for room in a pipe, so this only gives the reader time.
void refract_wait_writable(int32_t descriptor) {
  (void)descriptor;
  Sleep(1);
}
