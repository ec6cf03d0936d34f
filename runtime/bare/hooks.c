#include "runtime/bare/hooks.h"

_Noreturn static void lack_allocator(void) {
  prismio_panic_hook("no allocator",
                     "define prismio_alloc, prismio_realloc and prismio_free",
                     "", 0, 0);
  refract_halt();
}

// NOLINTBEGIN(misc-unused-parameters): the program's own hooks have use for
// them.
#pragma clang diagnostic ignored "-Wunused-parameter"
#pragma clang attribute push(__attribute__((weak)), apply_to = function)

void* prismio_alloc(size_t size) { lack_allocator(); }

void* prismio_realloc(void* block, size_t size) { lack_allocator(); }

void prismio_free(void* block) { lack_allocator(); }

void prismio_panic_hook(const char* kind, const char* detail, const char* file,
                        int32_t line, int32_t column) {
  refract_halt();
}

void prismio_panic(const char* message, const char* file, int32_t line,
                   int32_t column) {
  prismio_panic_hook("panic", message, file, line, column);
}

void prismio_unreachable(const char* message, const char* file, int32_t line,
                         int32_t column) {
  prismio_panic_hook("entered unreachable code", message, file, line, column);
}

void prismio_assert_failed(const char* message, const char* source,
                           const char* file, int32_t line, int32_t column) {
  prismio_panic_hook("assertion failed", *message != '\0' ? message : source,
                     file, line, column);
}

void prismio_overflow_trap(const char* operation, const char* file,
                           int32_t line) {
  prismio_panic_hook("integer overflow", operation, file, line, 0);
}

void prismio_step_check(int32_t step, const char* file, int32_t line) {
  if (step <= 0) {
    prismio_panic_hook("range step must be positive", "", file, line, 0);
  }
}

void* prismio_expect(void* pointer) {
  if (pointer == NULL) {
    prismio_panic_hook("expect() called on a `none` value", "", "", 0, 0);
  }
  return pointer;
}

#pragma clang attribute pop
// NOLINTEND(misc-unused-parameters)
