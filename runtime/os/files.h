// Files and folders. Paths are UTF-8. A text that is returned is the caller's
// to `free`, and is null after a failure.

#pragma once

#include <stdbool.h>
#include <stdint.h>

enum RefractOpenMode { kRefractRead, kRefractTruncate, kRefractAppend };

/// Returns a binary descriptor that no child inherits, or -1.
int32_t refract_open(const char* path, enum RefractOpenMode mode);

/// Replaces a file at `to`.
bool refract_rename(const char* from, const char* to);
/// As C's `remove`.
bool refract_remove(const char* path);
/// The parent must exist.
bool refract_make_directory(const char* path);
bool refract_remove_directory(const char* path);

bool refract_make_link(const char* target, const char* path);
char* refract_read_link(const char* path);

struct RefractMetadata {
  int64_t size;
  /// In nanoseconds since 1970.
  int64_t modified;
  bool is_directory;
  bool is_file;
};

/// Follows links.
bool refract_metadata(const char* path, struct RefractMetadata* metadata);

struct RefractDirectory;

/// Returns null after a failure.
struct RefractDirectory* refract_open_directory(const char* path);
/// Returns the next name, which may be `.` or `..`, or null after the last.
char* refract_next_name(struct RefractDirectory* directory);
void refract_close_directory(struct RefractDirectory* directory);

char* refract_current_directory(void);
char* refract_real_path(const char* path);
char* refract_executable_path(void);
