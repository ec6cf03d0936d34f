#include "runtime/arguments.h"

#include <string.h>

#include "runtime/os/environment.h"
#include "runtime/os/text.h"
#include "runtime/threads.h"

static struct {
  char** originals;
  struct RefractStringBuffer** buffers;
  int32_t count;
} arguments;

static void load(void) {
  arguments.originals = refract_load_arguments();
  while (arguments.originals[arguments.count] != NULL) {
    ++arguments.count;
  }
  arguments.buffers = (struct RefractStringBuffer**)refract_malloc(
      (size_t)arguments.count * sizeof(void*));
  for (int32_t index = 0; index < arguments.count; ++index) {
    size_t size = strlen(arguments.originals[index]);
    struct RefractStringBuffer* buffer = refract_malloc(sizeof *buffer + size);
    *buffer =
        (struct RefractStringBuffer){.header = {.count = kRefractImmortal},
                                     .capacity = -1,
                                     .used = (int32_t)size};
    memcpy(buffer->bytes, arguments.originals[index], size);
    arguments.buffers[index] = buffer;
  }
}

int32_t refract_argument_count(void) {
  refract_lock(kRefractProcessLock);
  if (arguments.originals == NULL) {
    load();
  }
  refract_unlock(kRefractProcessLock);
  return arguments.count;
}

const struct RefractStringBuffer* refract_argument(int32_t index) {
  return arguments.buffers[index];
}

void refract_overwrite_argument(int32_t index, int32_t offset,
                                const char* bytes, int32_t count) {
  // The bytes may be a part of this very argument.
  char* place = memmove(arguments.buffers[index]->bytes + offset, bytes, count);
  memcpy(arguments.originals[index] + offset, place, count);
}
