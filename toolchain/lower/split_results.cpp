#include "toolchain/lower/split_results.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

namespace refract::lower {
namespace {

/// One that is returned whole is left, so that a tail call stays one.
bool IsOnlyTakenApart(const llvm::PHINode& phi) {
  return phi.getType()->isStructTy() &&
         llvm::all_of(phi.users(), llvm::IsaPred<llvm::ExtractValueInst>);
}

llvm::Value* PartOf(llvm::PHINode& whole, llvm::ExtractValueInst& use) {
  llvm::IRBuilder<> ir(&whole);
  llvm::PHINode* part =
      ir.CreatePHI(use.getType(), whole.getNumIncomingValues());
  // A block that leads here twice must give the same value both times.
  llvm::SmallDenseMap<llvm::BasicBlock*, llvm::Value*> given;
  for (auto [source, from] :
       llvm::zip(whole.incoming_values(), whole.blocks())) {
    llvm::Value*& value = given[from];
    if (value == nullptr)
      value = llvm::FindInsertedValue(source, use.getIndices());
    if (value == nullptr) {
      ir.SetInsertPoint(from->getTerminator());
      value = ir.CreateExtractValue(source, use.getIndices());
    }
    part->addIncoming(value, from);
  }
  return part;
}

}  // namespace

llvm::PreservedAnalyses SplitResults::run(
    llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
  llvm::PreservedAnalyses preserved = llvm::PreservedAnalyses::all();
  // Splitting a phi may leave an earlier one with only parts in use.
  for (llvm::BasicBlock& block : llvm::reverse(function)) {
    for (llvm::PHINode& phi : llvm::make_early_inc_range(block.phis())) {
      if (!IsOnlyTakenApart(phi)) continue;
      for (llvm::User* user : llvm::make_early_inc_range(phi.users())) {
        auto* use = llvm::cast<llvm::ExtractValueInst>(user);
        use->replaceAllUsesWith(PartOf(phi, *use));
        use->eraseFromParent();
      }
      phi.eraseFromParent();
      preserved = llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
    }
  }
  return preserved;
}

}  // namespace refract::lower
