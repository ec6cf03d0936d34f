#include "runtime/os/text.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/failure.h"

void* refract_malloc(size_t size) {
  void* block = malloc(size != 0 ? size : 1);
  if (block == NULL) {
    refract_fail_out_of_memory(size);
  }
  return block;
}

char* refract_copy_text(const char* text) {
  size_t size = strlen(text) + 1;
  return memcpy(refract_malloc(size), text, size);
}
