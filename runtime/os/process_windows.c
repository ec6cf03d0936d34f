#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/os/command_line.h"
#include "runtime/os/process.h"
#include "runtime/os/text.h"
#include "runtime/os/wide.h"
#include "runtime/threads.h"

/// The children that have not been waited for.
static struct Child {
  struct Child* next;
  HANDLE process;
}* children;

/// The link that leads to the child, or else the null one at the end.
static struct Child** link_to(int64_t handle) {
  struct Child** link = &children;
  while (*link != NULL && (int64_t)(*link)->process != handle) {
    link = &(*link)->next;
  }
  return link;
}

static DWORD query_path_variable(const void* subject, wchar_t* text,
                                 DWORD room) {
  (void)subject;
  return GetEnvironmentVariableW(L"PATH", text, room);
}

static DWORD query_program(const void* name, wchar_t* text, DWORD room) {
  wchar_t* folders = wcspbrk(name, L"/\\:") != NULL
                         ? refract_widen(".")
                         : refract_query_text(query_path_variable, NULL);
  // With no folders, the system would search places of its own choice.
  DWORD size = folders != NULL && *folders != L'\0'
                   ? SearchPathW(folders, name, NULL, room, text, NULL)
                   : 0;
  free(folders);
  return size;
}

/// Returns the full path of `name` with that suffix, or null.
static wchar_t* search(const char* name, const char* suffix) {
  char* file = refract_join_texts(name, suffix);
  wchar_t* wide = refract_widen(file);
  wchar_t* path = refract_query_text(query_program, wide);
  free(wide);
  free(file);
  if (path != NULL && *path == L'\0') {
    free(path);
    return NULL;
  }
  return path;
}

/// The system ignores dots and spaces at the end of a name, and after a colon
/// comes the name of a stream.
static bool is_batch_file(const wchar_t* path) {
  for (const wchar_t* at = path; (at = wcschr(at, L'.')) != NULL; ++at) {
    if (_wcsnicmp(at, L".bat", 4) == 0 || _wcsnicmp(at, L".cmd", 4) == 0) {
      wchar_t next = at[4 + wcsspn(at + 4, L". ")];
      if (next == L'\0' || next == L':') {
        return true;
      }
    }
  }
  return false;
}

/// Returns its full path, or null. The system would hand a batch file to `cmd`,
/// which takes arguments for commands, so that is no program.
static wchar_t* find_program(const char* name) {
  wchar_t* path = *name != '\0' ? search(name, ".exe") : NULL;
  if (path == NULL) {
    path = search(name, "");
  }
  if (path != NULL && is_batch_file(path)) {
    free(path);
    return NULL;
  }
  return path;
}

/// Sets `theirs` to an inheritable handle, or leaves it null if this process
/// has no such stream to share.
static bool connect_stream(int stream, int32_t mode, int32_t* ours,
                           HANDLE* theirs) {
  int ends[2] = {-1, -1};
  int shared = stream;
  if (mode == kRefractPipe) {
    enum { kPipeBytes = 64 * 1024 };
    if (_pipe(ends, kPipeBytes, _O_BINARY | _O_NOINHERIT) != 0) {
      return false;
    }
    shared = ends[stream == 0 ? 0 : 1];
    *ours = ends[stream == 0 ? 1 : 0];
  } else if (mode == kRefractDiscard) {
    shared = _open("NUL", _O_RDWR | _O_NOINHERIT);
  }
  intptr_t handle = shared >= 0 ? _get_osfhandle(shared) : -1;
  HANDLE self = GetCurrentProcess();
  HANDLE own = (HANDLE)handle;  // NOLINT(performance-no-int-to-ptr)
  bool is_shared = handle > 0 && DuplicateHandle(self, own, self, theirs, 0,
                                                 TRUE, DUPLICATE_SAME_ACCESS);
  if (mode != kRefractInherit && shared >= 0) {
    _close(shared);
  }
  return is_shared || mode == kRefractInherit;
}

static HANDLE start(const char* words, int32_t count, HANDLE* streams) {
  wchar_t* path = find_program(words);
  char* narrow_line = refract_command_line(words, count);
  wchar_t* line = refract_widen(narrow_line);
  STARTUPINFOW startup = {.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = streams[0],
                          .hStdOutput = streams[1],
                          .hStdError = streams[2]};
  PROCESS_INFORMATION child = {0};
  if (path != NULL && *line != L'\0' &&
      CreateProcessW(path, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup,
                     &child)) {
    CloseHandle(child.hThread);
  }
  free(line);
  free(narrow_line);
  free(path);
  return child.hProcess;
}

int64_t refract_spawn(const char* words, int32_t count, int32_t* streams) {
  int32_t ours[] = {-1, -1, -1};
  HANDLE theirs[] = {NULL, NULL, NULL};
  struct Child* child = refract_malloc(sizeof *child);

  // While these handles are inheritable, no other child may start.
  refract_lock(kRefractProcessLock);
  bool is_fine = true;
  for (int stream = 0; is_fine && stream < kRefractStreamCount; ++stream) {
    is_fine =
        connect_stream(stream, streams[stream], &ours[stream], &theirs[stream]);
  }
  HANDLE process = is_fine ? start(words, count, theirs) : NULL;
  for (int stream = 0; stream < kRefractStreamCount; ++stream) {
    if (theirs[stream] != NULL) {
      CloseHandle(theirs[stream]);
    }
    if (process == NULL && ours[stream] >= 0) {
      _close(ours[stream]);
    }
  }
  if (process != NULL) {
    *child = (struct Child){children, process};
    children = child;
  }
  refract_unlock(kRefractProcessLock);

  if (process == NULL) {
    free(child);
    return -1;
  }
  memcpy(streams, ours, sizeof ours);
  return (int64_t)process;
}

void refract_exec(const char* words, int32_t count) {
  int32_t streams[] = {kRefractInherit, kRefractInherit, kRefractInherit};
  if (refract_spawn(words, count, streams) != -1) {
    exit(0);
  }
}

bool refract_wait(int64_t handle, bool blocks, int32_t* status) {
  *status = -1;
  // Another thread may reap it, and close its handle, while this one waits.
  HANDLE process = NULL;
  HANDLE self = GetCurrentProcess();
  refract_lock(kRefractProcessLock);
  const struct Child* child = *link_to(handle);
  bool is_known =
      child != NULL && DuplicateHandle(self, child->process, self, &process, 0,
                                       FALSE, DUPLICATE_SAME_ACCESS);
  refract_unlock(kRefractProcessLock);
  if (!is_known) {
    return true;
  }

  bool has_ended =
      WaitForSingleObject(process, blocks ? INFINITE : 0) != WAIT_TIMEOUT;
  refract_lock(kRefractProcessLock);
  struct Child** link = link_to(handle);
  struct Child* reaped = *link;
  DWORD code = 0;
  if (has_ended && reaped != NULL &&
      GetProcessId(reaped->process) == GetProcessId(process) &&
      GetExitCodeProcess(process, &code)) {
    *status = (int32_t)code;
    *link = reaped->next;
    CloseHandle(reaped->process);
    free(reaped);
  }
  refract_unlock(kRefractProcessLock);
  CloseHandle(process);
  return has_ended;
}

int32_t refract_kill(int64_t handle) {
  refract_lock(kRefractProcessLock);
  const struct Child* child = *link_to(handle);
  // As on other systems, it is no failure if the child has just ended.
  bool is_dead = child != NULL &&
                 (TerminateProcess(child->process, 1) ||
                  WaitForSingleObject(child->process, 0) == WAIT_OBJECT_0);
  refract_unlock(kRefractProcessLock);
  return is_dead ? 0 : -1;
}

int32_t refract_process_id(void) { return (int32_t)GetCurrentProcessId(); }
