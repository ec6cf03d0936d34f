#include <stdlib.h>

#include "runtime/os/files.h"

char* refract_real_path(const char* path) { return realpath(path, NULL); }

char* refract_executable_path(void) {
  return refract_read_link("/proc/self/exe");
}
