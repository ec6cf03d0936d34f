// WASI's C library has no `realpath`. A path here starts at the root that the
// host's folders are opened under.

#include <stdlib.h>
#include <string.h>

#include "runtime/os/files.h"
#include "runtime/os/text.h"

enum { kMaxLinks = 40 };

/// Returns `left`, a slash and the first `size` bytes of `right`.
static char* join(const char* left, const char* right, size_t size) {
  size_t start = strlen(left) + 1;
  char* path = memcpy(refract_malloc(start + size + 1), left, start);
  path[start - 1] = '/';
  memcpy(path + start, right, size);
  path[start + size] = '\0';
  return path;
}

/// Moves `*real`, which is empty for the root, along `path`.
static bool walk(char** real, const char* path, int* links_left) {
  if (*path == '/') {
    **real = '\0';
  }
  for (size_t size = 0; *path != '\0'; path += size + (path[size] == '/')) {
    size = strcspn(path, "/");
    if (size == 2 && strncmp(path, "..", 2) == 0 && **real != '\0') {
      *strrchr(*real, '/') = '\0';
    }
    if (size <= 2 && strncmp(path, "..", size) == 0) {
      continue;
    }
    char* next = join(*real, path, size);
    char* link = refract_read_link(next);
    struct RefractMetadata found;
    bool exists = refract_metadata(next, &found) &&
                  (found.is_directory || path[size] == '\0');
    if (link == NULL) {
      free(*real);
      *real = next;
    } else {
      exists = exists && --*links_left >= 0 && walk(real, link, links_left);
      free(link);
      free(next);
    }
    if (!exists) {
      return false;
    }
  }
  return true;
}

char* refract_real_path(const char* path) {
  char* real = refract_copy_text("");
  char* start = refract_current_directory();
  int links_left = kMaxLinks;
  bool exists = start != NULL && walk(&real, start, &links_left) &&
                walk(&real, path, &links_left);
  char* result = exists ? refract_copy_text(*real == '\0' ? "/" : real) : NULL;
  free(start);
  free(real);
  return result;
}

char* refract_executable_path(void) { return NULL; }
