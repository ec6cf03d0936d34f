// The runtime's own tables, which the ledger does not count.

#pragma once

#include <stddef.h>

#include "runtime/failure.h"

#if __STDC_HOSTED__
#include <stdlib.h>
#define REFRACT_C(function) function
#else
#include "runtime/bare/hooks.h"
#define REFRACT_C(function) prismio_##function
#endif

/// As `realloc`, but it stops the program rather than fail. Each entry stands
/// for a live block, so the size cannot overflow.
static inline void* refract_resize_scratch(void* entries, size_t count,
                                           size_t size) {
  void* resized = REFRACT_C(realloc)(entries, count * size);
  if (resized == NULL) {
    refract_fail_out_of_memory(count * size);
  }
  return resized;
}

static inline void refract_free_scratch(void* entries) {
  if (entries != NULL) {
    REFRACT_C(free)(entries);
  }
}
