#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int32_t position;
int32_t fx_advance(int32_t by) { return position += by; }

int32_t fx_vowels(const char* text) {
  int32_t count = 0;
  for (; *text; text++) count += strchr("aeiou", *text) != NULL;
  return count;
}

const char* fx_lookup(int32_t key) { return key == 1 ? "one" : NULL; }
bool fx_is_null(const char* text) { return text == NULL; }
void fx_finish(int32_t status) { exit(status); }
