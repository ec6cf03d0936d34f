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

char* refract_join_texts(const char* left, const char* right) {
  size_t left_size = strlen(left);
  size_t right_size = strlen(right) + 1;
  char* text =
      memcpy(refract_malloc(left_size + right_size), left, left_size + 1);
  memcpy(text + left_size, right, right_size);
  return text;
}
