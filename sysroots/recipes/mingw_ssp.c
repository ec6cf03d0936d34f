// What `-fstack-protector` and `_FORTIFY_SOURCE` call. This mingw-w64 leaves
// them to GCC's libssp.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the
// compiler chose the names.

#define _CRT_RAND_S
#include <io.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

uintptr_t __stack_chk_guard;

// It runs before the program's own constructors.
__attribute__((constructor(101))) static void ChooseGuard(void) {
  unsigned halves[2] = {0};
  if (rand_s(&halves[0]) != 0 || rand_s(&halves[1]) != 0) abort();
  __stack_chk_guard = (uintptr_t)halves[0] << 32U | halves[1];
}

static _Noreturn void Stop(const char* message) {
  _write(2, message, strlen(message));
  abort();
}

_Noreturn void __stack_chk_fail(void) { Stop("stack smashing detected\n"); }
_Noreturn void __chk_fail(void) { Stop("buffer overflow detected\n"); }

static size_t Checked(size_t size, size_t room) {
  if (size > room) __chk_fail();
  return size;
}

void* __memcpy_chk(void* to, const void* from, size_t size, size_t room) {
  return memcpy(to, from, Checked(size, room));
}

void* __mempcpy_chk(void* to, const void* from, size_t size, size_t room) {
  return (char*)__memcpy_chk(to, from, size, room) + size;
}

void* __memmove_chk(void* to, const void* from, size_t size, size_t room) {
  return memmove(to, from, Checked(size, room));
}

void* __memset_chk(void* to, int byte, size_t size, size_t room) {
  return memset(to, byte, Checked(size, room));
}

char* __strcpy_chk(char* to, const char* from, size_t room) {
  return __memcpy_chk(to, from, strlen(from) + 1, room);
}

char* __strncpy_chk(char* to, const char* from, size_t size, size_t room) {
  return strncpy(to, from, Checked(size, room));
}

char* __strncat_chk(char* to, const char* from, size_t size, size_t room) {
  Checked(strlen(to) + strnlen(from, size) + 1, room);
  return strncat(to, from, size);
}

char* __strcat_chk(char* to, const char* from, size_t room) {
  return __strncat_chk(to, from, strlen(from), room);
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
