#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/os/handles.h"
#include "runtime/os/streams.h"
#include "runtime/os/text.h"
#include "runtime/system.h"

static int64_t checked(int64_t result) { return result >= 0 ? result : -errno; }

static int flags_for(const struct RefractOpenOptions* options) {
  int access = options->read ? O_RDWR : O_WRONLY;
  return O_CLOEXEC | (options->write ? access : O_RDONLY) |
         (options->append ? O_APPEND : 0) | (options->truncate ? O_TRUNC : 0) |
         (options->create ? O_CREAT : 0) |
         (options->create_new ? O_CREAT | O_EXCL : 0);
}

int64_t refract_file_open(const char* path,
                          const struct RefractOpenOptions* options) {
  int64_t file = 0;
  do {
    file = checked(open(path, flags_for(options), 0666));
  } while (file == -EINTR);
  struct stat status;
  if (file >= 0 && fstat((int)file, &status) == 0 && S_ISDIR(status.st_mode)) {
    close((int)file);
    return -EISDIR;
  }
  return file;
}

int64_t refract_file_read(int64_t file, char* bytes, int32_t count) {
  return checked(refract_read((int32_t)file, bytes, count));
}

int64_t refract_file_write(int64_t file, const char* bytes, int32_t count,
                           bool appends) {
  (void)appends;
  while (true) {
    int64_t written = checked(write((int)file, bytes, (size_t)count));
    if (written == -EAGAIN) {
      refract_wait_writable((int32_t)file);
    } else if (written != -EINTR) {
      return written;
    }
  }
}

int64_t refract_file_seek(int64_t file, int64_t offset) {
  return checked(lseek((int)file, offset, SEEK_SET));
}

int64_t refract_file_sync(int64_t file) {
#ifdef F_FULLFSYNC
  // Apple's `fsync` leaves the data in the drive's own cache.
  if (fcntl((int)file, F_FULLFSYNC) == 0) {
    return 0;
  }
#endif
  return checked(fsync((int)file));
}

int64_t refract_file_close(int64_t file) {
  return checked(refract_close((int32_t)file));
}

int64_t refract_file_of(int32_t descriptor) { return descriptor; }

int64_t refract_entry_kind(const char* path) {
  struct stat status;
  if (lstat(path, &status) != 0) {
    return -errno;
  }
  if (S_ISREG(status.st_mode)) {
    return kRefractFile;
  }
  return S_ISDIR(status.st_mode) ? kRefractFolder : kRefractOtherEntry;
}

int64_t refract_entry_remove(const char* path) { return checked(remove(path)); }

static int64_t remove_at(int parent, const char* name);

/// Removing entries may make a listing skip others, so it is read until it is
/// empty.
static int64_t empty_folder(DIR* folder) {
  for (bool had_entry = true; had_entry; rewinddir(folder)) {
    had_entry = false;
    for (const struct dirent* entry = NULL;
         (entry = readdir(folder)) != NULL;) {
      if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) {
        continue;
      }
      int64_t result = remove_at(dirfd(folder), entry->d_name);
      if (result < 0 && result != -ENOENT) {
        return result;
      }
      had_entry |= result == 0;
    }
  }
  return 0;
}

/// Names are taken from an open folder, so one that is swapped for a link
/// meanwhile leads nowhere else.
static int64_t remove_at(int parent, const char* name) {
  struct stat status;
  if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
    return -errno;
  }
  if (!S_ISDIR(status.st_mode)) {
    return checked(unlinkat(parent, name, 0));
  }
  int inner =
      openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (inner < 0) {
    return -errno;
  }
  DIR* folder = fdopendir(inner);
  if (folder == NULL) {
    int64_t failure = -errno;
    close(inner);
    return failure;
  }
  int64_t result = empty_folder(folder);
  closedir(folder);
  return result < 0 ? result : checked(unlinkat(parent, name, AT_REMOVEDIR));
}

int64_t refract_folder_remove_all(const char* path) {
  return remove_at(AT_FDCWD, path);
}

int64_t refract_folder_make(const char* path, bool is_private) {
  return checked(mkdir(path, is_private ? 0700 : 0777));
}

int64_t refract_folder_open(const char* path) {
  DIR* folder = opendir(path);  // NOLINT(clang-analyzer-unix.Malloc)
  return folder != NULL ? (int64_t)(uintptr_t)folder : -errno;
}

char* refract_temporary_folder(void) {
#ifdef __wasi__
  return refract_copy_text(".");
#else
  const char* chosen = getenv("TMPDIR");
  return refract_copy_text(chosen != NULL && *chosen != '\0' ? chosen : "/tmp");
#endif
}
