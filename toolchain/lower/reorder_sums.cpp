#include "toolchain/lower/reorder_sums.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace refract::lower {
namespace {

using llvm::Instruction;

/// Whether `use` only carries a running total on to its user.
bool CarriesTotal(const llvm::Use& use) {
  const auto& user = llvm::cast<Instruction>(*use.getUser());
  switch (user.getOpcode()) {
    case Instruction::FAdd:
      return user.hasAllowContract();
    case Instruction::FSub:
      return user.hasAllowContract() && use.getOperandNo() == 0;
    default:
      return llvm::isa<llvm::PHINode, llvm::SelectInst>(user);
  }
}

void ReorderIfSum(llvm::PHINode& variable, const llvm::Loop& loop) {
  llvm::SmallSetVector<Instruction*, 8> totals;
  totals.insert(&variable);
  // The list grows on the way.
  for (size_t next = 0; next < totals.size(); ++next) {
    for (const llvm::Use& use : totals[next]->uses()) {
      auto* user = llvm::cast<Instruction>(use.getUser());
      if (!loop.contains(user)) continue;
      if (!CarriesTotal(use)) return;
      bool is_new = totals.insert(user);
      if (!is_new && user->isBinaryOp()) return;
    }
  }
  for (Instruction* total : totals) {
    if (total->isBinaryOp()) total->setHasAllowReassoc(true);
  }
}

}  // namespace

llvm::PreservedAnalyses ReorderSums::run(
    llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  for (llvm::Loop* loop :
       analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    for (llvm::PHINode& variable : loop->getHeader()->phis()) {
      if (variable.getType()->isFloatingPointTy()) {
        ReorderIfSum(variable, *loop);
      }
    }
  }
  return llvm::PreservedAnalyses::all();
}

}  // namespace refract::lower
