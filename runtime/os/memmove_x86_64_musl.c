// A `memmove` that the linker finds before musl's own, which on x86-64 copies
// upward moves backward with `rep movsb`, about a byte a cycle. That would make
// `Vec.insert` some fifteen times slower than with glibc.

#include <stdint.h>
#include <string.h>

typedef char Chunk __attribute__((vector_size(32), aligned(1), may_alias));

/// Past this length, `memcpy`'s string instruction repays its slow start.
enum { kLongCopy = 512 };

// Without the attribute, Clang would turn the loops into calls of `memmove`.
__attribute__((no_builtin)) void* memmove(void* target, const void* source,
                                          size_t count) {
  char* to = target;
  const char* from = source;
  if ((uintptr_t)to - (uintptr_t)from < count) {
    while (count >= sizeof(Chunk)) {
      count -= sizeof(Chunk);
      Chunk chunk = *(const Chunk*)(from + count);
      *(Chunk*)(to + count) = chunk;
    }
#pragma clang loop vectorize(disable) unroll(disable)
    while (count-- > 0) {
      to[count] = from[count];
    }
    return target;
  }
  if (count >= kLongCopy && (uintptr_t)from - (uintptr_t)to >= count) {
    return memcpy(target, source, count);
  }
  size_t done = 0;
  for (; count - done >= sizeof(Chunk); done += sizeof(Chunk)) {
    Chunk chunk = *(const Chunk*)(from + done);
    *(Chunk*)(to + done) = chunk;
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; done < count; ++done) {
    to[done] = from[done];
  }
  return target;
}
