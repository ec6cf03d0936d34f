// Open files, and the operations on paths that say why they failed, in the way
// that errors.h describes. Paths are UTF-8.

#pragma once

#include <stdbool.h>
#include <stdint.h>

/// As `OpenOptions` in std/fs_file.psm, once that has been checked.
struct RefractOpenOptions {
  bool read;
  bool write;
  bool append;
  bool truncate;
  bool create;
  bool create_new;
};

/// Returns a handle that no child inherits. A folder cannot be opened.
int64_t refract_file_open(const char* path,
                          const struct RefractOpenOptions* options);
/// Each returns how many bytes it moved.
int64_t refract_file_read(int64_t file, char* bytes, int32_t count);
int64_t refract_file_write(int64_t file, const char* bytes, int32_t count,
                           bool appends);
int64_t refract_file_seek(int64_t file, int64_t offset);
int64_t refract_file_sync(int64_t file);
int64_t refract_file_close(int64_t file);
/// The handle of standard input, output or error.
int64_t refract_file_of(int32_t descriptor);

enum RefractEntryKind { kRefractFile, kRefractFolder, kRefractOtherEntry };

/// Returns that enum. A link is not followed.
int64_t refract_entry_kind(const char* path);
/// As `refract_remove`.
int64_t refract_entry_remove(const char* path);
/// Removes a folder with all that it holds, and follows no link on the way.
int64_t refract_folder_remove_all(const char* path);
int64_t refract_folder_make(const char* path, bool is_private);
/// Returns the address of a `RefractDirectory`.
int64_t refract_folder_open(const char* path);

/// The caller gives it to `free`.
char* refract_temporary_folder(void);
