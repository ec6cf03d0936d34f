// Follows the allocations of a program through LLVM's optimiser, which deletes
// those that inlining shows to be needless.

#pragma once

#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "toolchain/mir/mir.h"

namespace llvm {
class CallInst;
class Module;
}  // namespace llvm

namespace refract::lower {

class AllocationTrace {
 public:
  /// Records that `origin` allocates with `call`.
  void Mark(llvm::CallInst& call, const mir::Instr* origin);
  /// Finds the marked calls that are left in the optimised `module`.
  void Collect(const llvm::Module& module);
  bool StillAllocates(const mir::Instr& origin) const {
    return remaining_.contains(&origin);
  }

 private:
  std::vector<const mir::Instr*> origins_;
  llvm::DenseSet<const mir::Instr*> remaining_;
};

}  // namespace refract::lower
