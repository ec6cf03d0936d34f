// Which functions call which. Calls through a `dyn` or from C are not seen.

#pragma once

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// A function's position in its module.
using FunctionId = uint32_t;

class CallGraph {
 public:
  /// Public only for LLVM's graph algorithms.
  struct Node {
    std::vector<const Node*> callees;
    bool is_recursive = false;
  };

  explicit CallGraph(const Module& module);

  FunctionId IdOf(const Function& function) const { return ids_.at(&function); }
  /// Every function, after those that it calls unless they also lead to it, and
  /// as soon after them as it can be.
  llvm::ArrayRef<FunctionId> CalleesFirst() const { return order_; }
  bool IsRecursive(FunctionId id) const { return nodes_[id].is_recursive; }

 private:
  llvm::DenseMap<const Function*, FunctionId> ids_;
  /// One for each function, and then a root that leads to them all.
  std::vector<Node> nodes_;
  std::vector<FunctionId> order_;
};

}  // namespace refract::mir
