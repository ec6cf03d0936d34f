// A `memmove` that the linker finds before musl's own, which on x86-64 copies
// upward moves backward with `rep movsb`, about a byte a cycle. That would make
// `Vec.insert` some fifteen times slower than with glibc.

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef char Chunk __attribute__((vector_size(32), aligned(1), may_alias));
typedef char Half __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t Word __attribute__((aligned(1), may_alias));
typedef uint32_t Quarter __attribute__((aligned(1), may_alias));

/// Past this length, the string instruction repays its slow start.
enum { kLongCopy = 2048 };

/// Copies from one to two units. Both are read first, so the ranges may
/// overlap.
#define COPY_ENDS(Unit)                                      \
  do {                                                       \
    Unit first = *(const Unit*)from;                         \
    Unit last = *(const Unit*)(from + count - sizeof(Unit)); \
    *(Unit*)to = first;                                      \
    *(Unit*)(to + count - sizeof(Unit)) = last;              \
  } while (0)

/// The chunk that the loop comes to last may overlap the one before it.
__attribute__((no_builtin)) static void copy_chunks(char* to, const char* from,
                                                    size_t count) {
  size_t end = count - sizeof(Chunk);
  bool is_backward = (uintptr_t)to - (uintptr_t)from < count;
  size_t final = is_backward ? 0 : end;
  Chunk saved = *(const Chunk*)(from + final);
  size_t step = is_backward ? -sizeof(Chunk) : sizeof(Chunk);
  size_t at = end - final;
#pragma clang loop unroll(disable)
  for (size_t done = 0; done < end; done += sizeof(Chunk), at += step) {
    Chunk chunk = *(const Chunk*)(from + at);
    *(Chunk*)(to + at) = chunk;
  }
  *(Chunk*)(to + final) = saved;
}

// Without the attribute, Clang would turn the loops into calls of `memmove`.
__attribute__((no_builtin)) void* memmove(void* target, const void* source,
                                          size_t count) {
  char* to = target;
  const char* from = source;
  if (count >= kLongCopy && (uintptr_t)to - (uintptr_t)from >= count &&
      (uintptr_t)from - (uintptr_t)to >= count) {
    __asm__ volatile("rep movsb"
                     : "+D"(to), "+S"(from), "+c"(count)
                     :
                     : "memory");
  } else if (count >= sizeof(Chunk)) {
    copy_chunks(to, from, count);
  } else if (count >= sizeof(Half)) {
    COPY_ENDS(Half);
  } else if (count >= sizeof(Word)) {
    COPY_ENDS(Word);
  } else if (count >= sizeof(Quarter)) {
    COPY_ENDS(Quarter);
  } else if (count > 0) {
    char middle = from[count / 2];
    COPY_ENDS(char);
    to[count / 2] = middle;
  }
  return target;
}
