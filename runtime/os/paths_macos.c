#include <mach-o/dyld.h>
#include <stdlib.h>

#include "runtime/os/files.h"
#include "runtime/os/text.h"

char* refract_real_path(const char* path) { return realpath(path, NULL); }

char* refract_executable_path(void) {
  uint32_t room = 0;
  _NSGetExecutablePath(NULL, &room);
  char* started_as = refract_malloc(room);
  char* path = _NSGetExecutablePath(started_as, &room) == 0
                   ? refract_real_path(started_as)
                   : NULL;
  free(started_as);
  return path;
}
