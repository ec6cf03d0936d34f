// Would record where and when it was built, if the compiler let it. It needs
// the headers of both the C library and Clang.

#include <stddef.h>
#include <stdlib.h>

/// A constructor, so that no linker drops it.
__attribute__((constructor)) static void read_stamp(void) {
  if (getenv(__FILE__ __DATE__ __TIME__ __TIMESTAMP__) != NULL) {
    abort();
  }
}
