#include "toolchain/lower/heap_passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "runtime/abi.h"
#include "toolchain/lower/runtime_functions.h"

namespace refract::lower {
namespace {

/// The calls of `callee` in `function`. `callee` may be null.
llvm::SmallVector<llvm::CallInst*> CallsIn(llvm::Function& function,
                                           const llvm::Function* callee) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledOperand() == callee) {
      calls.push_back(call);
    }
  }
  return calls;
}

/// The address of the free list for `size`, or null unless that is a small
/// constant.
llvm::Value* ListFor(llvm::IRBuilder<>& ir, llvm::Value* size) {
  auto* known = llvm::dyn_cast<llvm::ConstantInt>(size);
  if (known == nullptr || known->getZExtValue() > kRefractSmallLimit) {
    return nullptr;
  }
  return ir.CreateConstGEP1_64(
      ir.getPtrTy(),
      DeclareRuntimeData(*ir.GetInsertBlock()->getModule(), kHeapSymbol),
      known->getZExtValue() / kRefractSizeStep);
}

// A list's head is volatile because the attributes of the remaining calls still
// say that the allocator's state is out of this module's reach.

void InlineAllocate(llvm::CallInst* call) {
  llvm::IRBuilder<> ir(call);
  llvm::Value* size = call->getArgOperand(0);
  llvm::Value* list = ListFor(ir, size);
  if (list == nullptr) {
    return;
  }
  llvm::Value* first = ir.CreateLoad(ir.getPtrTy(), list, /*isVolatile=*/true);
  llvm::Instruction* if_empty = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      ir.CreateIsNull(first), call->getIterator(), &if_empty, &otherwise,
      llvm::MDBuilder(ir.getContext()).createUnlikelyBranchWeights());

  ir.SetInsertPoint(if_empty);
  llvm::Value* refilled =
      ir.CreateCall(Declare(*call->getModule(), Runtime::kRefill), size);
  ir.SetInsertPoint(otherwise);
  ir.CreateStore(ir.CreateLoad(ir.getPtrTy(), first), list,
                 /*isVolatile=*/true);

  ir.SetInsertPoint(call);
  llvm::PHINode* block = ir.CreatePHI(ir.getPtrTy(), 2);
  block->addIncoming(refilled, if_empty->getParent());
  block->addIncoming(first, otherwise->getParent());
  call->replaceAllUsesWith(block);
  call->eraseFromParent();
}

void InlineFree(llvm::CallInst* call) {
  llvm::IRBuilder<> ir(call);
  llvm::Value* block = call->getArgOperand(0);
  llvm::Value* list = ListFor(ir, call->getArgOperand(1));
  if (list == nullptr) {
    return;
  }
  ir.CreateStore(ir.CreateLoad(ir.getPtrTy(), list, /*isVolatile=*/true),
                 block);
  ir.CreateStore(block, list, /*isVolatile=*/true);
  call->eraseFromParent();
}

}  // namespace

llvm::PreservedAnalyses FoldShapes::run(
    llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
  llvm::Module& module = *function.getParent();
  llvm::PreservedAnalyses preserved = llvm::PreservedAnalyses::all();
  for (llvm::CallInst* call :
       CallsIn(function, Find(module, Runtime::kDestroyShaped))) {
    auto* shape = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1));
    if (shape != nullptr &&
        (shape->getZExtValue() & kRefractShapeHasDestroy) == 0) {
      llvm::IRBuilder<>(call).CreateCall(Declare(module, Runtime::kFree),
                                         {call->getArgOperand(0), shape});
      call->eraseFromParent();
      preserved = llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
    }
  }
  return preserved;
}

void InlineFreeLists(llvm::Module& module) {
  const llvm::Function* allocate = Find(module, Runtime::kAllocate);
  const llvm::Function* free = Find(module, Runtime::kFree);
  for (llvm::Function& function : module) {
    if (function.hasOptSize()) {
      continue;
    }
    llvm::for_each(CallsIn(function, free), InlineFree);
    // Splitting a block moves what follows, so the last call goes first.
    llvm::SmallVector<llvm::CallInst*> calls = CallsIn(function, allocate);
    llvm::for_each(llvm::reverse(calls), InlineAllocate);
  }
}

}  // namespace refract::lower
