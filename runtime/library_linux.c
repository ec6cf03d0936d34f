#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/failure.h"
#include "runtime/library.h"
#include "runtime/os/environment.h"
#include "runtime/threads.h"

static pthread_key_t key;
static bool has_key;

/// Runs at exit, and before a shared object that holds this code is unloaded.
static void delete_key(void) { pthread_key_delete(key); }

void refract_at_thread_end(void (*ended)(void*)) {
  refract_lock(kRefractHeapLock);
  if (!has_key && pthread_key_create(&key, ended) == 0) {
    has_key = true;
    (void)atexit(delete_key);
  }
  if (has_key) {
    pthread_setspecific(key, &key);
  }
  refract_unlock(kRefractHeapLock);
}

static char** read_command_line(void) {
  FILE* file = fopen("/proc/self/cmdline", "re");
  char** arguments = NULL;
  for (size_t count = 0;; ++count) {
    size_t size = (count + 1) * sizeof *arguments;
    char** longer = (char**)realloc((void*)arguments, size);
    if (longer == NULL) {
      refract_fail_out_of_memory(size);
    }
    arguments = longer;
    arguments[count] = NULL;
    size_t room = 0;
    if (file == NULL || getdelim(&arguments[count], &room, '\0', file) < 0) {
      free(arguments[count]);
      arguments[count] = NULL;
      break;
    }
  }
  if (file != NULL) {
    (void)fclose(file);
  }
  return arguments;
}

// Only `main` is given the arguments, so these come from the kernel. Its list
// starts with the loader's own, if the program was run through that.
char** refract_load_arguments(void) {
  char** words = read_command_line();
  for (char** at = words; *at != NULL; ++at) {
    if (strcmp(*at, program_invocation_name) == 0) {
      return at;
    }
  }
  return words;
}
