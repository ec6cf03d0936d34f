// The shape of a function's control-flow graph.

#pragma once

#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Drops the blocks that the entry cannot reach, and puts the rest in reverse
/// post-order. An edge then leads backwards exactly if it closes a loop.
void SortBlocks(Function& function);

/// For each block, the blocks that lead to it.
using Predecessors = std::vector<llvm::SmallVector<BlockId, 2>>;

Predecessors PredecessorsOf(const Function& function);

}  // namespace refract::mir
