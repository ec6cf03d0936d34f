#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/os/process.h"
#include "runtime/os/text.h"
#include "runtime/threads.h"

extern char** environ;

enum { kSignalStatusBase = 128, kIdBits = 32, kIdLimit = 1 << 22 };

/// How many children with each process id have been reaped. Only the pages that
/// are touched take memory.
static uint16_t reaped_counts[kIdLimit];

/// A handle is the id, unless an earlier child had that too. The count above it
/// then keeps the old handle from reaching the new child.
static int64_t handle_for(pid_t id) {
  return ((int64_t)reaped_counts[id % kIdLimit] << kIdBits) | id;
}

static pid_t id_of(int64_t handle) { return (pid_t)(handle & INT32_MAX); }

static bool is_program(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         access(path, X_OK) == 0;
}

/// Returns its path, or null. The C library's own search would hand a file that
/// is no program to a shell, and an old glibc would not report a missing one.
static char* find_program(const char* name) {
  if (strchr(name, '/') != NULL) {
    return is_program(name) ? refract_copy_text(name) : NULL;
  }
  const char* folders = getenv("PATH");
  if (folders == NULL) {
    folders = "/usr/bin:/bin";
  }
  size_t name_size = strlen(name) + 1;
  char* path = refract_malloc(strlen(folders) + 1 + name_size);
  for (size_t size = 0;; folders += size + 1) {
    size = strcspn(folders, ":");
    memcpy(path, folders, size);
    path[size] = '/';
    // An empty entry is the working directory.
    memcpy(path + size + (size != 0), name, name_size);
    if (is_program(path)) {
      return path;
    }
    if (folders[size] == '\0') {
      free(path);
      return NULL;
    }
  }
}

static char** list_words(const char* words, int32_t count) {
  char** list = (char**)refract_malloc(((size_t)count + 1) * sizeof *list);
  for (int32_t index = 0; index < count; ++index, words += strlen(words) + 1) {
    list[index] = (char*)words;
  }
  list[count] = NULL;
  return list;
}

/// No child inherits either end, and neither takes a standard stream's number.
static bool make_pipe(int* reading, int* writing) {
  int ends[2];
  if (pipe(ends) != 0) {
    return false;
  }
  *reading = fcntl(ends[0], F_DUPFD_CLOEXEC, kRefractStreamCount);
  *writing = fcntl(ends[1], F_DUPFD_CLOEXEC, kRefractStreamCount);
  close(ends[0]);
  close(ends[1]);
  return *reading >= 0 && *writing >= 0;
}

static bool connect_stream(int stream, int32_t mode,
                           posix_spawn_file_actions_t* actions, int* ours,
                           int* theirs) {
  bool is_input = stream == STDIN_FILENO;
  switch (mode) {
    case kRefractPipe:
      return (is_input ? make_pipe(theirs, ours) : make_pipe(ours, theirs)) &&
             posix_spawn_file_actions_adddup2(actions, *theirs, stream) == 0;
    case kRefractDiscard:
      return posix_spawn_file_actions_addopen(actions, stream, "/dev/null",
                                              is_input ? O_RDONLY : O_WRONLY,
                                              0) == 0;
    default:
      return true;
  }
}

static void close_all(const int* descriptors) {
  for (int stream = 0; stream < kRefractStreamCount; ++stream) {
    if (descriptors[stream] >= 0) {
      close(descriptors[stream]);
    }
  }
}

int64_t refract_spawn(const char* words, int32_t count, int32_t* streams) {
  char* path = find_program(words);
  posix_spawn_file_actions_t actions;
  if (path == NULL || posix_spawn_file_actions_init(&actions) != 0) {
    free(path);
    return -1;
  }
  char** arguments = list_words(words, count);
  int ours[] = {-1, -1, -1};
  int theirs[] = {-1, -1, -1};
  pid_t child = 0;

  // A new pipe is inheritable for a moment, in which no other child may start.
  refract_lock(kRefractProcessLock);
  bool is_fine = true;
  for (int stream = 0; is_fine && stream < kRefractStreamCount; ++stream) {
    is_fine = connect_stream(stream, streams[stream], &actions, &ours[stream],
                             &theirs[stream]);
  }
  is_fine = is_fine &&
            posix_spawn(&child, path, &actions, NULL, arguments, environ) == 0;
  int64_t handle = is_fine ? handle_for(child) : -1;
  refract_unlock(kRefractProcessLock);

  posix_spawn_file_actions_destroy(&actions);
  free((void*)arguments);
  free(path);
  close_all(theirs);
  if (!is_fine) {
    close_all(ours);
    return -1;
  }
  memcpy(streams, ours, sizeof ours);
  return handle;
}

void refract_exec(const char* words, int32_t count) {
  char* path = find_program(words);
  if (path != NULL) {
    char** arguments = list_words(words, count);
    refract_lock(kRefractProcessLock);
    execve(path, arguments, environ);
    refract_unlock(kRefractProcessLock);
    free((void*)arguments);
    free(path);
  }
}

/// Asks about a child without reaping it, so that its id stays taken.
static bool peek(pid_t id, int options, siginfo_t* info) {
  int result = -1;
  *info = (siginfo_t){0};
  do {
    result = waitid(P_PID, (id_t)id, info, WEXITED | WNOWAIT | options);
  } while (result < 0 && errno == EINTR);
  return result == 0;
}

/// The answer holds for as long as the caller keeps the lock.
static bool is_child(int64_t handle) {
  pid_t id = id_of(handle);
  siginfo_t info;
  // To the system, zero and below mean whole groups.
  return id > 0 && handle == handle_for(id) && peek(id, WNOHANG, &info);
}

bool refract_wait(int64_t handle, bool blocks, int32_t* status) {
  pid_t id = id_of(handle);
  pid_t reaped = -1;
  int ending = 0;
  refract_lock(kRefractProcessLock);
  while (is_child(handle) && (reaped = waitpid(id, &ending, WNOHANG)) == 0 &&
         blocks) {
    siginfo_t info;
    refract_unlock(kRefractProcessLock);
    peek(id, 0, &info);
    refract_lock(kRefractProcessLock);
  }
  *status = -1;
  if (reaped > 0) {
    ++reaped_counts[id % kIdLimit];
    *status = WIFSIGNALED(ending) ? kSignalStatusBase + WTERMSIG(ending)
                                  : WEXITSTATUS(ending);
  }
  refract_unlock(kRefractProcessLock);
  return blocks || reaped != 0;
}

int32_t refract_kill(int64_t handle) {
  refract_lock(kRefractProcessLock);
  int result = is_child(handle) ? kill(id_of(handle), SIGKILL) : -1;
  refract_unlock(kRefractProcessLock);
  return result;
}

int32_t refract_process_id(void) { return getpid(); }
