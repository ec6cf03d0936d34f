// Reclaims cycles of references.
//
// Only an assignment can close a cycle, and the block that it stores then lies
// on that cycle. Generated code reports such a block as a *suspect*, which it
// stays until it dies. From time to time the collector follows references from
// the suspects, and takes from each count those that it has come across. A
// block with any left is held from outside, and lives with all that it leads
// to. The others are garbage.

#pragma once

#include <stdint.h>

#include "runtime/heap.h"

struct RefractKind;

/// `block` may be null.
typedef void RefractVisitor(struct RefractHeader* block,
                            const struct RefractKind* kind);

/// What the compiler makes for each type that can form a cycle.
struct RefractKind {
  /// Visits the blocks that could share a cycle with this one, and returns its
  /// size class.
  uint32_t (*trace)(struct RefractHeader* block, RefractVisitor* visit);
  /// Releases all that it refers to.
  void (*empty)(struct RefractHeader* block);
};

/// Called once `block` has been stored. It may collect.
void refract_suspect(struct RefractHeader* block,
                     const struct RefractKind* kind);
