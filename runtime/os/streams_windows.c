// A closed descriptor is only an error, since MinGW's start-up code has the C
// library ignore invalid parameters.

#include <io.h>
#include <string.h>

#include "runtime/os/clock.h"
#include "runtime/os/streams.h"
#include "runtime/os/wide.h"
#include "runtime/rest.h"

static HANDLE handle_of(int32_t descriptor) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (HANDLE)_get_osfhandle(descriptor);
}

/// A console gives its bytes in a legacy code page, so it is read as UTF-16.
static int32_t read_console(HANDLE console, char* bytes, int32_t count) {
  enum { kUnits = 1024, kControlZ = 26 };
  static char pending[3 * (kUnits + 1)];
  static int start;
  static int end;
  if (start == end) {
    wchar_t units[kUnits + 1];
    DWORD size = 0;
    DWORD more = 0;
    if (!ReadConsoleW(console, units, kUnits, &size, NULL)) {
      return -1;
    }
    if (size == 0 || units[0] == kControlZ) {
      return 0;
    }
    if (IS_HIGH_SURROGATE(units[size - 1])) {
      ReadConsoleW(console, units + size, 1, &more, NULL);
    }
    start = 0;
    end = WideCharToMultiByte(CP_UTF8, 0, units, (int)(size + more), pending,
                              sizeof pending, NULL, NULL);
  }
  int32_t size = count < end - start ? count : end - start;
  memcpy(bytes, pending + start, size);
  start += size;
  return size;
}

int32_t refract_read(int32_t descriptor, char* bytes, int32_t count) {
  refract_rest();
  int32_t size = refract_is_terminal(descriptor)
                     ? read_console(handle_of(descriptor), bytes, count)
                     : _read(descriptor, bytes, (unsigned)count);
  refract_resume();
  return size;
}

int32_t refract_close(int32_t descriptor) { return _close(descriptor); }

static bool is_ready(int32_t descriptor) {
  HANDLE handle = handle_of(descriptor);
  DWORD waiting = 0;
  return GetFileType(handle) != FILE_TYPE_PIPE ||
         !PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL) || waiting != 0;
}

// Windows cannot wait for an anonymous pipe, so it is asked every millisecond.
int32_t refract_wait_readable(const int32_t* descriptors, int32_t count,
                              int32_t milliseconds) {
  int64_t deadline =
      refract_monotonic_time() + (milliseconds * kRefractNanosPerMilli);
  while (true) {
    for (int32_t index = 0; index < count; ++index) {
      if (descriptors[index] >= 0 && is_ready(descriptors[index])) {
        return index;
      }
    }
    if (refract_monotonic_time() >= deadline) {
      return -1;
    }
    Sleep(1);
  }
}

// `_isatty` takes the null device for a terminal too.
bool refract_is_terminal(int32_t descriptor) {
  DWORD mode = 0;
  return _isatty(descriptor) && GetConsoleMode(handle_of(descriptor), &mode);
}

bool refract_prepare_terminal(int32_t descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) &&
         SetConsoleMode(handle_of(descriptor),
                        mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
