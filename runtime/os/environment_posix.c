#include <stdlib.h>

#include "runtime/os/environment.h"
#include "runtime/os/text.h"

extern char** environ;

char* refract_variable(const char* name) {
  const char* value = getenv(name);
  return value != NULL ? refract_copy_text(value) : NULL;
}

char* refract_variable_at(int32_t index) {
  return environ != NULL && environ[index] != NULL
             ? refract_copy_text(environ[index])
             : NULL;
}

bool refract_set_variable(const char* name, const char* value) {
  return setenv(name, value, /*overwrite=*/1) == 0;
}

bool refract_remove_variable(const char* name) { return unsetenv(name) == 0; }
