// The start of every program.

#include <stdint.h>

#include "runtime/heap.h"
#include "runtime/system.h"

/// Defined by the program. Returns the exit status.
int32_t refract_main(void);

#if defined(_WIN32) || defined(__wasi__)
// These ask the system for their arguments, and only if the program does.
int main(void) {
#else
static char** arguments;

char** refract_load_arguments(void) { return arguments; }

int main(int argc, char** argv) {
  (void)argc;
  arguments = argv;
#endif
  refract_system_start();
  refract_heap_start();
  int32_t status = refract_main();
  refract_heap_finish();
  return status;
}
