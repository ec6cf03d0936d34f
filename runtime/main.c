// The start of every program.

#include <stdint.h>

#include "runtime/heap.h"
#include "runtime/system.h"

/// Defined by the program. Returns the exit status.
int32_t refract_main(void);

int main(void) {
  refract_system_start();
  refract_heap_start();
  int32_t status = refract_main();
  refract_heap_finish();
  return status;
}
