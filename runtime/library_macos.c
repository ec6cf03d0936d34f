#include <stddef.h>

#include "runtime/library.h"
#include "runtime/os/environment.h"

// Both are libSystem's. The first is what C++'s `thread_local` uses: by the
// time that a key's destructor runs, the thread's variables may be gone.
void at_thread_exit(void (*function)(void*),
                    void* argument) __asm__("__tlv_atexit");
char*** address_of_arguments(void) __asm__("__NSGetArgv");

void refract_at_thread_end(void (*ended)(void*)) {
  at_thread_exit(ended, NULL);
}

char** refract_load_arguments(void) { return *address_of_arguments(); }
