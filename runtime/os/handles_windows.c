#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "runtime/os/errors.h"
#include "runtime/os/files.h"
#include "runtime/os/handles.h"
#include "runtime/os/text.h"
#include "runtime/os/wide.h"
#include "runtime/rest.h"

static HANDLE handle_of(int64_t file) {
  return (HANDLE)file;  // NOLINT(performance-no-int-to-ptr)
}

static int64_t last_failure(void) { return -(int64_t)GetLastError(); }

static int64_t checked(BOOL succeeded) {
  return succeeded ? 0 : last_failure();
}

static bool is_folder(DWORD attributes) {
  return attributes != INVALID_FILE_ATTRIBUTES &&
         (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

/// Whether the nearest part of the path that exists is a file. It cuts `path`
/// short.
static bool leads_through_file(wchar_t* path) {
  for (size_t end = wcslen(path); end-- > 0;) {
    if (path[end] != L'/' && path[end] != L'\\') {
      continue;
    }
    path[end] = L'\0';
    DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES) {
      return !is_folder(attributes);
    }
  }
  return false;
}

/// Frees `path`, and tells apart two failures that Windows gives one number.
static int64_t finish(wchar_t* path, int64_t result) {
  if (result == -ERROR_PATH_NOT_FOUND && leads_through_file(path)) {
    result = -ERROR_DIRECTORY;
  }
  free(path);
  return result;
}

static DWORD disposition_for(const struct RefractOpenOptions* options) {
  if (options->create_new) {
    return CREATE_NEW;
  }
  if (options->truncate) {
    return options->create ? CREATE_ALWAYS : TRUNCATE_EXISTING;
  }
  return options->create ? OPEN_ALWAYS : OPEN_EXISTING;
}

int64_t refract_file_open(const char* path,
                          const struct RefractOpenOptions* options) {
  wchar_t* wide = refract_widen_path(path);
  HANDLE file = CreateFileW(
      wide,
      (options->read ? GENERIC_READ : 0) | (options->write ? GENERIC_WRITE : 0),
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
      disposition_for(options), FILE_ATTRIBUTE_NORMAL, NULL);
  int64_t result =
      file != INVALID_HANDLE_VALUE ? (int64_t)file : last_failure();
  if (result < 0 && is_folder(GetFileAttributesW(wide))) {
    result =
        options->create_new ? -ERROR_FILE_EXISTS : -kRefractWindowsIsAFolder;
  }
  return finish(wide, result);
}

int64_t refract_file_read(int64_t file, char* bytes, int32_t count) {
  DWORD size = 0;
  refract_rest();
  int64_t result =
      checked(ReadFile(handle_of(file), bytes, (DWORD)count, &size, NULL));
  refract_resume();
  return result == 0 || result == -ERROR_BROKEN_PIPE ? size : result;
}

int64_t refract_file_write(int64_t file, const char* bytes, int32_t count,
                           bool appends) {
  OVERLAPPED at_end = {.Offset = MAXDWORD, .OffsetHigh = MAXDWORD};
  DWORD size = 0;
  return WriteFile(handle_of(file), bytes, (DWORD)count, &size,
                   appends ? &at_end : NULL)
             ? size
             : last_failure();
}

int64_t refract_file_seek(int64_t file, int64_t offset) {
  LARGE_INTEGER place = {.QuadPart = offset};
  return SetFilePointerEx(handle_of(file), place, NULL, FILE_BEGIN)
             ? offset
             : last_failure();
}

int64_t refract_file_sync(int64_t file) {
  return checked(FlushFileBuffers(handle_of(file)));
}

int64_t refract_file_close(int64_t file) {
  return checked(CloseHandle(handle_of(file)));
}

int64_t refract_file_of(int32_t descriptor) {
  return _get_osfhandle(descriptor);
}

int64_t refract_entry_kind(const char* path) {
  wchar_t* wide = refract_widen_path(path);
  DWORD attributes = GetFileAttributesW(wide);
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    return finish(wide, last_failure());
  }
  free(wide);
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
    return kRefractOtherEntry;
  }
  return is_folder(attributes) ? kRefractFolder : kRefractFile;
}

/// The path, without its drive, of what `path` leads to. Null if there is none.
static FILE_NAME_INFO* destination_of(const char* path) {
  enum { kRoom = 64 * 1024 };
  wchar_t* wide = refract_widen_path(path);
  HANDLE file = CreateFileW(
      wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
      OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  free(wide);
  if (file == INVALID_HANDLE_VALUE) {
    return NULL;
  }
  FILE_NAME_INFO* name = memset(refract_malloc(kRoom), 0, kRoom);
  GetFileInformationByHandleEx(file, FileNameInfo, name,
                               kRoom - sizeof(wchar_t));
  CloseHandle(file);
  return name;
}

/// Whether `entry` is directly in `folder`, and has the last name of `path`.
static bool is_entry_of(const wchar_t* entry, const wchar_t* folder,
                        const char* path) {
  const char* start = path + strlen(path);
  while (start > path && strchr("/\\:", start[-1]) == NULL) {
    --start;
  }
  size_t length = wcslen(folder) > 1 ? wcslen(folder) : 0;
  wchar_t* name = refract_widen(start);
  bool is_entry = wcsncmp(entry, folder, length) == 0 &&
                  entry[length] == L'\\' &&
                  lstrcmpiW(entry + length + 1, name) == 0;
  free(name);
  return is_entry;
}

/// Wine cannot remove a link of its host, and would remove what that leads to.
/// Such a link is not in the folder that its path goes through, or not by that
/// name.
static bool is_link_of_wines_host(const char* path) {
  if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") ==
      NULL) {
    return false;
  }
  char* above = refract_join_texts(path, "\\..");
  FILE_NAME_INFO* entry = destination_of(path);
  FILE_NAME_INFO* folder = destination_of(above);
  bool is_link = entry != NULL && folder != NULL &&
                 !is_entry_of(entry->FileName, folder->FileName, path);
  free(above);
  free(entry);
  free(folder);
  return is_link;
}

// A link to a folder is itself removed as a folder is.
int64_t refract_entry_remove(const char* path) {
  if (is_link_of_wines_host(path)) {
    return -ERROR_NOT_SUPPORTED;
  }
  wchar_t* wide = refract_widen_path(path);
  DWORD attributes = GetFileAttributesW(wide);
  if (attributes != INVALID_FILE_ATTRIBUTES &&
      (attributes & FILE_ATTRIBUTE_READONLY) != 0) {
    SetFileAttributesW(wide, attributes & ~FILE_ATTRIBUTE_READONLY);
  }
  return finish(wide, checked(is_folder(attributes) ? RemoveDirectoryW(wide)
                                                    : DeleteFileW(wide)));
}

static int64_t empty_folder(const char* path) {
  struct RefractDirectory* folder = refract_open_directory(path);
  if (folder == NULL) {
    return last_failure();
  }
  char* start = refract_join_texts(path, "\\");
  int64_t result = 0;
  for (char* name = NULL;
       result == 0 && (name = refract_next_name(folder)) != NULL; free(name)) {
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
      char* inner = refract_join_texts(start, name);
      result = refract_folder_remove_all(inner);
      free(inner);
    }
  }
  free(start);
  refract_close_directory(folder);
  return result;
}

int64_t refract_folder_remove_all(const char* path) {
  int64_t result =
      refract_entry_kind(path) == kRefractFolder ? empty_folder(path) : 0;
  return result < 0 ? result : refract_entry_remove(path);
}

// The temporary folder is the user's own already, and passes that on.
int64_t refract_folder_make(const char* path, bool is_private) {
  (void)is_private;
  wchar_t* wide = refract_widen_path(path);
  return finish(wide, checked(CreateDirectoryW(wide, NULL)));
}

int64_t refract_folder_open(const char* path) {
  int64_t kind = refract_entry_kind(path);
  if (kind < 0 || kind == kRefractFile) {
    return kind < 0 ? kind : -ERROR_DIRECTORY;
  }
  struct RefractDirectory* folder = refract_open_directory(path);
  return folder != NULL ? (int64_t)folder : last_failure();
}

static DWORD query_temporary(const void* subject, wchar_t* text, DWORD room) {
  (void)subject;
  return GetTempPathW(room, text);
}

char* refract_temporary_folder(void) {
  return refract_narrow_own(refract_query_text(query_temporary, NULL));
}
