#include <stdlib.h>

#include "runtime/os/text.h"
#include "runtime/os/wide.h"

wchar_t* refract_widen(const char* text) {
  int room =
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
  wchar_t* wide = refract_malloc((room + 1) * sizeof *wide);
  wide[0] = L'\0';
  if (room != 0) {
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, room);
  }
  return wide;
}

char* refract_narrow(const wchar_t* text) {
  if (text == NULL) {
    return NULL;
  }
  int room = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char* narrow = refract_malloc(room);
  WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, room, NULL, NULL);
  return narrow;
}

char* refract_narrow_own(wchar_t* text) {
  char* narrow = refract_narrow(text);
  free(text);
  return narrow;
}

wchar_t* refract_query_text(RefractTextQuery* query, const void* subject) {
  for (DWORD room = MAX_PATH;;) {
    wchar_t* text = refract_malloc(room * sizeof *text);
    text[0] = L'\0';
    SetLastError(ERROR_SUCCESS);
    DWORD size = query(subject, text, room);
    if (size < room && (size != 0 || GetLastError() == ERROR_SUCCESS)) {
      return text;
    }
    free(text);
    if (size == 0) {
      return NULL;
    }
    room = size * 2;
  }
}

int64_t refract_time_of(FILETIME time) {
  // It counts steps of 100 ns since 1601.
  const uint64_t steps_to_1970 = 116444736000000000;
  uint64_t steps = ((uint64_t)time.dwHighDateTime << 32) | time.dwLowDateTime;
  return (int64_t)((steps - steps_to_1970) * 100);
}
