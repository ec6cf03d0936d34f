#include "runtime/library.h"

#include <stdbool.h>

#include "runtime/destroy.h"
#include "runtime/heap.h"
#include "runtime/threads.h"

void refract_enter_library(void (*start_globals)(void)) {
  static bool is_started;
  if (__atomic_load_n(&is_started, __ATOMIC_ACQUIRE)) {
    return;
  }
  refract_lock(kRefractTaskLock);
  if (!is_started) {
    start_globals();
    __atomic_store_n(&is_started, true, __ATOMIC_RELEASE);
  }
  refract_unlock(kRefractTaskLock);
}

#ifdef REFRACT_THREADS

static _Thread_local bool is_watched;

static void end_thread(void* unused) {
  (void)unused;
  if (is_watched) {
    is_watched = false;
    refract_heap_end_thread();
    refract_destroy_end_thread();
  }
}

void refract_watch_thread(void) {
  if (!is_watched) {
    is_watched = true;
    refract_at_thread_end(end_thread);
  }
}

void refract_forget_thread(void) { is_watched = false; }

#endif
