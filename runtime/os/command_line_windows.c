#include <string.h>

#include "runtime/os/command_line.h"
#include "runtime/os/text.h"

static char* put_backslashes(char* out, size_t count) {
  return (char*)memset(out, '\\', count) + count;
}

/// Backslashes mean themselves, except that those before a quote are halved.
static char* put_quoted(char* out, const char* word) {
  *out++ = '"';
  while (1) {
    size_t backslashes = strspn(word, "\\");
    word += backslashes;
    if (*word == '\0') {
      out = put_backslashes(out, 2 * backslashes);
      *out++ = '"';
      return out;
    }
    out = put_backslashes(out,
                          *word == '"' ? (2 * backslashes) + 1 : backslashes);
    *out++ = *word++;
  }
}

char* refract_command_line(const char* words, int32_t count) {
  const char* end = words;
  for (int32_t index = 0; index < count; ++index) {
    end += strlen(end) + 1;
  }
  // At worst each byte is doubled, and each word gains two quotes.
  char* line = refract_malloc(3 * (size_t)(end - words));
  char* out = line;
  for (size_t size = 0; words != end; words += size + 1) {
    size = strlen(words);
    // Needless quotes would change what `cmd` does.
    if (size == 0 || strpbrk(words, " \t\n\v\"") != NULL) {
      out = put_quoted(out, words);
    } else {
      out = (char*)memcpy(out, words, size + 1) + size;
    }
    *out++ = ' ';
  }
  out[-1] = '\0';
  return line;
}
