// Compiles only if a descriptor's claims, given as macros, are what the
// target's own headers and Clang say.

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#define BITS(x) (sizeof(x) * CHAR_BIT)
#define TEXT(x) #x
#define EXPANDED_TEXT(x) TEXT(x)

_Static_assert(BITS(void*) == POINTER_BITS, "pointer_bits");
_Static_assert(_Alignof(long long) == ALIGNMENT_64, "alignment_64");
#ifdef __SIZEOF_INT128__
_Static_assert(_Alignof(__int128) == ALIGNMENT_128, "alignment_128");
#else
_Static_assert(_Alignof(_BitInt(128)) == ALIGNMENT_128, "alignment_128");
#endif
_Static_assert(EINTR == ERRNO_INTERRUPTED, "errno.interrupted");
_Static_assert(EAGAIN == ERRNO_AGAIN, "errno.again");

#ifdef ERRNO_ACCESSOR
_Static_assert(_Generic(ERRNO_ACCESSOR(), int*: 1, default: 0),
               "errno.accessor");
#define ERRNO_START "(*" EXPANDED_TEXT(ERRNO_ACCESSOR)
_Static_assert(__builtin_strncmp(EXPANDED_TEXT(errno), ERRNO_START,
                                 sizeof ERRNO_START - 1) == 0,
               "errno.accessor is what `errno` expands to");
#else
_Static_assert(_Generic(&ERRNO_VARIABLE, int*: 1, default: 0),
               "errno.variable");
#endif

// The width of the unsigned count in a function's type.
#define RESULT __typeof__(WRITE(0, "", 0))
#define COUNT_BITS(function)                                  \
  _Generic(function,                                          \
      RESULT (*)(int, const void*, unsigned): BITS(unsigned), \
      RESULT (*)(int, const void*, unsigned long): BITS(unsigned long))

_Static_assert(COUNT_BITS(WRITE) == WRITE_COUNT_BITS,
               "console_write.count_bits");
_Static_assert(BITS(RESULT) == WRITE_RESULT_BITS, "console_write.result_bits");

#ifdef GLIBC_MINOR
_Static_assert(__GLIBC__ == 2 && __GLIBC_MINOR__ == GLIBC_MINOR,
               "sysroot_recipe");
#endif
