#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/os/files.h"
#include "runtime/os/text.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { kFirstPathRoom = 256 };

int32_t refract_open(const char* path, enum RefractOpenMode mode) {
  static const int kFlags[] = {
      [kRefractRead] = O_RDONLY,
      [kRefractTruncate] = O_WRONLY | O_CREAT | O_TRUNC,
      [kRefractAppend] = O_WRONLY | O_CREAT | O_APPEND};
  int file = -1;
  do {
    file = open(path, kFlags[mode] | O_CLOEXEC, 0666);
  } while (file < 0 && errno == EINTR);
  return file;
}

bool refract_rename(const char* from, const char* to) {
  return rename(from, to) == 0;
}

bool refract_remove(const char* path) { return remove(path) == 0; }

bool refract_make_directory(const char* path) { return mkdir(path, 0777) == 0; }

bool refract_remove_directory(const char* path) { return rmdir(path) == 0; }

bool refract_make_link(const char* target, const char* path) {
  return symlink(target, path) == 0;
}

char* refract_read_link(const char* path) {
  for (size_t room = kFirstPathRoom;; room *= 2) {
    char* text = refract_malloc(room);
    ssize_t size = readlink(path, text, room);
    if (size >= 0 && (size_t)size < room) {
      text[size] = '\0';
      return text;
    }
    // Node's WASI refuses a long text where others cut it.
    bool needs_room = size >= 0 || errno == ENOBUFS;
    free(text);
    if (!needs_room) {
      return NULL;
    }
  }
}

bool refract_metadata(const char* path, struct RefractMetadata* metadata) {
  struct stat status;
  if (stat(path, &status) != 0) {
    return false;
  }
  // Unsigned, so that a time past the year 2262 wraps.
  uint64_t modified =
      ((uint64_t)status.st_mtim.tv_sec * 1000000000) + status.st_mtim.tv_nsec;
  *metadata = (struct RefractMetadata){status.st_size, (int64_t)modified,
                                       S_ISDIR(status.st_mode),
                                       S_ISREG(status.st_mode)};
  return true;
}

struct RefractDirectory* refract_open_directory(const char* path) {
  return (struct RefractDirectory*)opendir(path);
}

char* refract_next_name(struct RefractDirectory* directory) {
  const struct dirent* entry = readdir((DIR*)directory);
  return entry != NULL ? refract_copy_text(entry->d_name) : NULL;
}

void refract_close_directory(struct RefractDirectory* directory) {
  closedir((DIR*)directory);
}

char* refract_current_directory(void) {
  for (size_t room = kFirstPathRoom;; room *= 2) {
    char* path = refract_malloc(room);
    if (getcwd(path, room) != NULL) {
      return path;
    }
    bool needs_room = errno == ERANGE;
    free(path);
    if (!needs_room) {
      return NULL;
    }
  }
}
