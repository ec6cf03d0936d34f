#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t fx_length(const char* text) { return strlen(text); }

int32_t fx_last_byte(const char* text) {
  size_t n = strlen(text);
  return n ? (unsigned char)text[n - 1] : -1;
}

bool fx_same(const char* a, const char* b) { return strcmp(a, b) == 0; }

uint32_t fx_digest(const unsigned char* data, size_t size) {
  uint32_t h = 7;
  for (size_t i = 0; i < size; i++) h = h * 31 + data[i];
  return h;
}
