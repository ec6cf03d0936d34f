// WASI has arguments, and no processes.

#include <wasi/api.h>

#include "runtime/os/environment.h"
#include "runtime/os/process.h"
#include "runtime/os/text.h"

char** refract_load_arguments(void) {
  __wasi_size_t count = 0;
  __wasi_size_t size = 0;
  (void)__wasi_args_sizes_get(&count, &size);
  char** arguments = (char**)refract_malloc((count + 1) * sizeof *arguments);
  if (__wasi_args_get((uint8_t**)arguments, refract_malloc(size)) != 0) {
    count = 0;
  }
  arguments[count] = NULL;
  return arguments;
}

int64_t refract_spawn(const char* words, int32_t count, int32_t* streams) {
  (void)words, (void)count, (void)streams;
  return -1;
}

void refract_exec(const char* words, int32_t count) {
  (void)words, (void)count;
}

bool refract_wait(int64_t handle, bool blocks, int32_t* status) {
  (void)handle, (void)blocks;
  *status = -1;
  return true;
}

int32_t refract_kill(int64_t handle) {
  (void)handle;
  return -1;
}

int32_t refract_process_id(void) { return -1; }
