#include "toolchain/lower/allocation_trace.h"

#include <string>

#include "llvm/IR/Instructions.h"
#include "toolchain/lower/runtime_functions.h"

namespace refract::lower {

// Unlike metadata, an attribute is never dropped when two calls are merged.
constexpr llvm::StringLiteral kMark = "origin";

void AllocationTrace::Mark(llvm::CallInst& call, const mir::Instr* origin) {
  call.addFnAttr(llvm::Attribute::get(call.getContext(), kMark,
                                      std::to_string(origins_.size())));
  origins_.push_back(origin);
}

void AllocationTrace::Collect(const llvm::Module& module) {
  const llvm::Function* allocate = Find(module, Runtime::kAllocate);
  if (allocate == nullptr) return;
  for (const llvm::User* user : allocate->users()) {
    llvm::Attribute mark = llvm::cast<llvm::CallInst>(user)->getFnAttr(kMark);
    size_t index = 0;
    if (!mark.getValueAsString().getAsInteger(10, index)) {
      remaining_.insert(origins_[index]);
    }
  }
}

}  // namespace refract::lower
