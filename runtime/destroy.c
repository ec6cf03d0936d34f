#include "runtime/destroy.h"

#include <stdbool.h>

#include "runtime/library.h"
#include "runtime/scratch.h"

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

const struct RefractCollector* refract_collector;

void refract_acquit(struct RefractHeader* block) {
  refract_collector->acquit(block);
}

void refract_destroy_shaped(void* block, uint32_t shape, int32_t budget) {
  if ((shape & kRefractShapeIsSuspect) != 0) {
    refract_acquit(block);
    shape = ((struct RefractHeader*)block)->shape;
  }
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
    deferred.capacity = (deferred.capacity * 2) + 16;
    deferred.entries = refract_resize_scratch(
        deferred.entries, deferred.capacity, sizeof *deferred.entries);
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
  refract_free_scratch(deferred.entries);
  // What else C does as the thread ends may enter the library again.
  if (kRefractIsLibrary) {
    deferred.entries = NULL;
    deferred.capacity = 0;
  }
}
