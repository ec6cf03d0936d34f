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

/// Called last by a task's thread.
void refract_destroy_end_thread(void);
