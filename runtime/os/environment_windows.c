// The variables are the system's, since the C library's cannot be empty.

#include <stdlib.h>

#include "runtime/os/environment.h"
#include "runtime/os/text.h"
#include "runtime/os/wide.h"

char** refract_load_arguments(void) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  char** arguments = (char**)refract_malloc((count + 1) * sizeof *arguments);
  for (int index = 0; index < count; ++index) {
    arguments[index] = refract_narrow(wide[index]);
  }
  arguments[count] = NULL;
  LocalFree((void*)wide);
  return arguments;
}

static DWORD query_variable(const void* name, wchar_t* text, DWORD room) {
  return GetEnvironmentVariableW(name, text, room);
}

char* refract_variable(const char* name) {
  wchar_t* wide = refract_widen(name);
  char* value = refract_narrow_own(refract_query_text(query_variable, wide));
  free(wide);
  return value;
}

char* refract_variable_at(int32_t index) {
  wchar_t* all = GetEnvironmentStringsW();
  const wchar_t* entry = all;
  // Those that start with `=` are the working directories of drives.
  while (*entry != L'\0' && (*entry == L'=' || index-- > 0)) {
    entry += wcslen(entry) + 1;
  }
  char* text = *entry != L'\0' ? refract_narrow(entry) : NULL;
  FreeEnvironmentStringsW(all);
  return text;
}

bool refract_set_variable(const char* name, const char* value) {
  wchar_t* wide_name = refract_widen(name);
  wchar_t* wide_value = refract_widen(value);
  bool is_text = (*value == '\0') == (*wide_value == L'\0');
  bool succeeded = is_text && SetEnvironmentVariableW(wide_name, wide_value);
  free(wide_name);
  free(wide_value);
  return succeeded;
}

bool refract_remove_variable(const char* name) {
  wchar_t* wide = refract_widen(name);
  bool succeeded = SetEnvironmentVariableW(wide, NULL) ||
                   GetLastError() == ERROR_ENVVAR_NOT_FOUND;
  free(wide);
  return succeeded;
}
