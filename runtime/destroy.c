#include "runtime/destroy.h"

#include <stdbool.h>

#include "runtime/failure.h"
#include "runtime/library.h"

#if __STDC_HOSTED__
#include <stdlib.h>
#else
#include "runtime/bare/hooks.h"
#define realloc prismio_realloc
#define free prismio_free
#endif

struct Deferred {
  void* block;
  RefractDestroy* destroy;
};

/// The dead blocks that wait for the outermost `refract_destroy_later`.
static REFRACT_PER_THREAD struct {
  struct Deferred* entries;
  size_t count;
  size_t capacity;
  bool is_draining;
} deferred;

const uint64_t refract_shape_origin = 0;

void refract_destroy_shaped(void* block, uint32_t shape, int32_t budget) {
  if ((shape & kRefractShapeHasDestroy) == 0) {
    refract_free(block, shape);
    return;
  }
  intptr_t distance = (int32_t)(shape - kRefractShapeHasDestroy);
  // Pointer arithmetic could not leave the origin's own object.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  (*(RefractDestroy* const*)((intptr_t)&refract_shape_origin + distance))(
      block, budget);
}

static void defer(void* block, RefractDestroy* destroy) {
  if (deferred.count == deferred.capacity) {
    // Each entry stands for a block at least twice its size, so the product
    // cannot overflow.
    size_t capacity = (deferred.capacity * 2) + 16;
    struct Deferred* entries =
        realloc(deferred.entries, capacity * sizeof *entries);
    if (entries == NULL) {
      refract_fail_out_of_memory(capacity * sizeof *entries);
    }
    deferred.entries = entries;
    deferred.capacity = capacity;
  }
  deferred.entries[deferred.count++] = (struct Deferred){block, destroy};
}

void refract_destroy_later(void* block, RefractDestroy* destroy) {
  defer(block, destroy);
  if (deferred.is_draining) {
    return;
  }
  deferred.is_draining = true;
  while (deferred.count != 0) {
    struct Deferred next = deferred.entries[--deferred.count];
    next.destroy(next.block, kRefractDestroyBudget);
  }
  deferred.is_draining = false;
}

void refract_destroy_end_thread(void) {
  free(deferred.entries);
  // What else C does as the thread ends may enter the library again.
  if (kRefractIsLibrary) {
    deferred.entries = NULL;
    deferred.capacity = 0;
  }
}
