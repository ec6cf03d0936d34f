#include "toolchain/mir/graph.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace refract::mir {
namespace {

// Targets are visited last to first, so that the reverse order follows the
// source: a loop's body before its end, and `then` before `else`.
std::vector<BlockId> PostOrder(const Function& function) {
  std::vector<BlockId> order;
  std::vector<bool> seen(function.blocks.size());
  std::vector<std::pair<BlockId, size_t>> path;
  auto enter = [&](BlockId block) {
    if (seen[block]) return;
    seen[block] = true;
    path.emplace_back(block, function.blocks[block].exit.targets.size());
  };
  enter(0);
  while (!path.empty()) {
    auto& [block, targets_left] = path.back();
    if (targets_left > 0) {
      enter(function.blocks[block].exit.targets[--targets_left]);
    } else {
      order.push_back(block);
      path.pop_back();
    }
  }
  return order;
}

}  // namespace

void SortBlocks(Function& function) {
  std::vector<BlockId> order = PostOrder(function);
  std::vector<BlockId> new_ids(function.blocks.size());
  std::vector<Block> sorted;
  sorted.reserve(order.size());
  for (BlockId block : llvm::reverse(order)) {
    new_ids[block] = sorted.size();
    sorted.push_back(std::move(function.blocks[block]));
  }
  for (Block& block : sorted) {
    for (BlockId& target : block.exit.targets) target = new_ids[target];
  }
  function.blocks = std::move(sorted);
}

Predecessors PredecessorsOf(const Function& function) {
  Predecessors predecessors(function.blocks.size());
  for (auto [id, block] : llvm::enumerate(function.blocks)) {
    for (BlockId target : block.exit.targets) {
      predecessors[target].push_back(id);
    }
  }
  return predecessors;
}

}  // namespace refract::mir
