#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/os/files.h"
#include "runtime/os/text.h"
#include "runtime/os/wide.h"

static DWORD query_full_path(const void* path, wchar_t* text, DWORD room) {
  return GetFullPathNameW(path, room, text, NULL);
}

// The system takes a long path only in full, and after `\\?\` or `\\?\UNC`.
wchar_t* refract_widen_path(const char* path) {
  // A folder must leave room for a name of twelve characters.
  enum { kShortLimit = MAX_PATH - 13 };
  wchar_t* wide = refract_widen(path);
  char* full = refract_narrow_own(refract_query_text(query_full_path, wide));
  if (full != NULL && strlen(full) > kShortLimit &&
      strncmp(full, "\\\\?\\", 4) != 0 && strncmp(full, "\\\\.\\", 4) != 0) {
    char* prefixed = *full == '\\' ? refract_join_texts("\\\\?\\UNC", full + 1)
                                   : refract_join_texts("\\\\?\\", full);
    free(wide);
    wide = refract_widen(prefixed);
    free(prefixed);
  }
  free(full);
  return wide;
}

int32_t refract_open(const char* path, enum RefractOpenMode mode) {
  static const int kFlags[] = {
      [kRefractRead] = _O_RDONLY,
      [kRefractTruncate] = _O_WRONLY | _O_CREAT | _O_TRUNC,
      [kRefractAppend] = _O_WRONLY | _O_CREAT | _O_APPEND};
  wchar_t* wide = refract_widen_path(path);
  int file = _wopen(wide, kFlags[mode] | _O_BINARY | _O_NOINHERIT,
                    _S_IREAD | _S_IWRITE);
  free(wide);
  return file;
}

bool refract_rename(const char* from, const char* to) {
  wchar_t* wide_from = refract_widen_path(from);
  wchar_t* wide_to = refract_widen_path(to);
  bool succeeded = MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);
  free(wide_from);
  free(wide_to);
  return succeeded;
}

static bool apply(BOOL (*operation)(const wchar_t*), const char* path) {
  wchar_t* wide = refract_widen_path(path);
  bool succeeded = operation(wide);
  free(wide);
  return succeeded;
}

static BOOL create_directory(const wchar_t* path) {
  return CreateDirectoryW(path, NULL);
}

bool refract_remove(const char* path) { return apply(DeleteFileW, path); }

bool refract_make_directory(const char* path) {
  return apply(create_directory, path);
}

bool refract_remove_directory(const char* path) {
  return apply(RemoveDirectoryW, path);
}

/// Whether `target`, as the text of a link at `path`, leads to a folder.
static bool leads_to_directory(const char* target, const char* path) {
  size_t folder_size = strlen(path);
  while (folder_size > 0 && strchr("/\\", path[folder_size - 1]) == NULL) {
    --folder_size;
  }
  if (strchr("/\\", target[0]) != NULL || target[1] == ':') {
    folder_size = 0;
  }
  size_t target_size = strlen(target) + 1;
  char* joined =
      memcpy(refract_malloc(folder_size + target_size), path, folder_size);
  memcpy(joined + folder_size, target, target_size);
  struct RefractMetadata found;
  bool is_directory = refract_metadata(joined, &found) && found.is_directory;
  free(joined);
  return is_directory;
}

bool refract_make_link(const char* target, const char* path) {
  DWORD flags = SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE;
  if (leads_to_directory(target, path)) {
    flags |= SYMBOLIC_LINK_FLAG_DIRECTORY;
  }
  wchar_t* wide_target = refract_widen(target);
  wchar_t* wide_path = refract_widen_path(path);
  // The system does not follow a link whose text has forward slashes.
  for (wchar_t* at = wide_target; (at = wcschr(at, L'/')) != NULL;) {
    *at = L'\\';
  }
  // Wine answers that it has made one, and makes none.
  bool succeeded = CreateSymbolicLinkW(wide_path, wide_target, flags) &&
                   GetFileAttributesW(wide_path) != INVALID_FILE_ATTRIBUTES;
  free(wide_target);
  free(wide_path);
  return succeeded;
}

char* refract_read_link(const char* path) {
  (void)path;
  return NULL;
}

/// Opens a file or a folder only to ask about it.
static HANDLE open_to_ask(const char* path) {
  wchar_t* wide = refract_widen_path(path);
  HANDLE file = CreateFileW(
      wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
      OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  free(wide);
  return file;
}

bool refract_metadata(const char* path, struct RefractMetadata* metadata) {
  HANDLE file = open_to_ask(path);
  if (file == INVALID_HANDLE_VALUE) {
    return false;
  }
  BY_HANDLE_FILE_INFORMATION found = {0};
  bool succeeded = GetFileInformationByHandle(file, &found);
  CloseHandle(file);
  bool is_directory = (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  *metadata = (struct RefractMetadata){
      ((int64_t)found.nFileSizeHigh << 32) | found.nFileSizeLow,
      refract_time_of(found.ftLastWriteTime), is_directory, !is_directory};
  return succeeded;
}

struct RefractDirectory {
  HANDLE search;
  WIN32_FIND_DATAW next;
  bool has_next;
};

struct RefractDirectory* refract_open_directory(const char* path) {
  char* pattern = refract_join_texts(path, "\\*");
  wchar_t* wide = refract_widen_path(pattern);
  struct RefractDirectory* directory = refract_malloc(sizeof *directory);
  directory->search = FindFirstFileW(wide, &directory->next);
  directory->has_next = true;
  free(wide);
  free(pattern);
  if (directory->search == INVALID_HANDLE_VALUE) {
    free(directory);
    return NULL;
  }
  return directory;
}

char* refract_next_name(struct RefractDirectory* directory) {
  if (!directory->has_next) {
    return NULL;
  }
  char* name = refract_narrow(directory->next.cFileName);
  directory->has_next = FindNextFileW(directory->search, &directory->next);
  return name;
}

void refract_close_directory(struct RefractDirectory* directory) {
  FindClose(directory->search);
  free(directory);
}

static DWORD query_directory(const void* subject, wchar_t* text, DWORD room) {
  (void)subject;
  return GetCurrentDirectoryW(room, text);
}

static DWORD query_executable(const void* subject, wchar_t* text, DWORD room) {
  (void)subject;
  return GetModuleFileNameW(NULL, text, room);
}

static DWORD query_final_path(const void* file, wchar_t* text, DWORD room) {
  return GetFinalPathNameByHandleW((HANDLE)file, text, room,
                                   FILE_NAME_NORMALIZED);
}

char* refract_current_directory(void) {
  return refract_narrow_own(refract_query_text(query_directory, NULL));
}

char* refract_executable_path(void) {
  return refract_narrow_own(refract_query_text(query_executable, NULL));
}

char* refract_real_path(const char* path) {
  HANDLE file = open_to_ask(path);
  if (file == INVALID_HANDLE_VALUE) {
    return NULL;
  }
  wchar_t* final = refract_query_text(query_final_path, file);
  CloseHandle(file);
  // Wine cannot tell for a long path, nor Windows on some kinds of drive.
  if (final == NULL) {
    wchar_t* wide = refract_widen(path);
    char* full = refract_narrow_own(refract_query_text(query_full_path, wide));
    free(wide);
    return full;
  }
  // It is `\\?\C:\...` or `\\?\UNC\server\...`, which few programs expect.
  wchar_t* start = final + wcslen(L"\\\\?\\");
  if (wcsncmp(start, L"UNC\\", 4) == 0) {
    start += 2;
    *start = L'\\';
  }
  char* real = refract_narrow(start);
  free(final);
  return real;
}
