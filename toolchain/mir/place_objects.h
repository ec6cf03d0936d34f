// Chooses the storage of each new object, once the counts are placed.

#pragma once

#include "toolchain/mir/escapes.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Puts in frames the objects that can lie there, and completes the summaries.
/// Locals keep their numbers, so `escapes` still answers for them.
void PlaceInFrames(Module& module, const Escapes& escapes);

/// Lets an object take over the block of one of its own type that is released
/// earlier in the same basic block. Across types, the accesses of the two would
/// be taken not to overlap; there the free list hands the block back instead.
/// `address` is the module's pointer type.
void RecycleBlocks(Function& function, const Type& address);

}  // namespace refract::mir
