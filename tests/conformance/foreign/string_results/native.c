#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* One static block: only fx_stripe_release may be given it. */
static char block[64];
static int32_t released;

char* fx_stripe(char c, int32_t size) {
  memset(block, c, (size_t)size);
  block[size] = 0;
  return block;
}

void fx_stripe_release(char* text) {
  if (text == block) released++;
  memset(block, '?', sizeof block - 1);
}

int32_t fx_released(void) { return released; }

char* fx_backwards(const char* text) {
  size_t n = strlen(text);
  char* result = malloc(n + 1);
  for (size_t i = 0; i < n; i++) result[i] = text[n - 1 - i];
  result[n] = 0;
  return result;
}

const char* fx_planet(int32_t index) {
  static const char* const names[] = {"Mercury", "Venus",
                                      "the third one from the sun"};
  return names[index];
}

const char* fx_after_colon(const char* text) { return strchr(text, ':') + 1; }
