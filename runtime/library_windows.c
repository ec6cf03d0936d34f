#include <stdlib.h>
#include <windows.h>

#include "runtime/library.h"
#include "runtime/threads.h"

static DWORD slot = FLS_OUT_OF_INDEXES;

/// Runs at exit, and before a DLL that holds this code is unloaded.
static void free_slot(void) { FlsFree(slot); }

void refract_at_thread_end(void (*ended)(void*)) {
  refract_lock(kRefractHeapLock);
  if (slot == FLS_OUT_OF_INDEXES) {
    slot = FlsAlloc(ended);
    (void)atexit(free_slot);
  }
  FlsSetValue(slot, &slot);
  refract_unlock(kRefractHeapLock);
}
