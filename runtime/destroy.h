// Destroying blocks on a bounded stack.
//
// A destroy function releases what a dead block refers to and frees the block.
// It passes its budget, less one, to those that it calls. One that is called
// with none left hands its block to `refract_destroy_later`, so a shallow
// structure pays only for the decrement.

#pragma once

#include <stdint.h>

#include "runtime/heap.h"

/// What a shape's distance to a destroy function is measured from.
extern const uint64_t refract_shape_origin;

/// Destroys a block of unknown type, given the shape from its header.
void refract_destroy_shaped(void* block, uint32_t shape, int32_t budget);

/// Destroys a block with a fresh budget: at once, unless an outer call is doing
/// the same, in which case that call does it before it returns. So no more than
/// two budgets of frames are ever on the stack.
void refract_destroy_later(void* block, RefractDestroy* destroy);

/// What cycles.c offers. Null until it has a suspect, so that only a program
/// which can close a cycle links it.
extern const struct RefractCollector {
  /// Forgets a suspect that is dead, and gives it its own shape again.
  void (*acquit)(struct RefractHeader* block);
  /// Frees every cycle that nothing reaches. No other thread may be at work.
  void (*collect_all)(void);
}* refract_collector;

void refract_acquit(struct RefractHeader* block);

/// Called last by a task's thread.
void refract_destroy_end_thread(void);
