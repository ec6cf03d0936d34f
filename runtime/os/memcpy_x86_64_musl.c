// A `memcpy` that the linker finds before musl's own, which on x86-64 starts a
// string instruction however short the copy is. It has a file to itself so that
// a program's C may define either function without the other.

#include <string.h>

__attribute__((no_builtin)) void* memcpy(void* restrict target,
                                         const void* restrict source,
                                         size_t count) {
  return memmove(target, source, count);
}
