// What a freestanding program may define. Each has a weak default in hooks.c.

#pragma once

#include <stddef.h>
#include <stdint.h>

void* prismio_alloc(size_t size);
void* prismio_realloc(void* block, size_t size);
void prismio_free(void* block);

// These are not to return. Of the last two, that holds for a value at fault,
// and they are called with no other.
void prismio_panic_hook(const char* kind, const char* detail, const char* file,
                        int32_t line, int32_t column);
void prismio_panic(const char* message, const char* file, int32_t line,
                   int32_t column);
void prismio_unreachable(const char* message, const char* file, int32_t line,
                         int32_t column);
/// One of `message` and `source` is empty.
void prismio_assert_failed(const char* message, const char* source,
                           const char* file, int32_t line, int32_t column);
void prismio_overflow_trap(const char* operation, const char* file,
                           int32_t line);
void prismio_step_check(int32_t step, const char* file, int32_t line);
void* prismio_expect(void* pointer);

/// Where a program stays if a hook does return.
_Noreturn static inline void refract_halt(void) {
  for (;;) {
  }
}
