#include "toolchain/lower/stack_probes.h"

#include <algorithm>
#include <cstdint>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace refract::lower {
namespace {

constexpr uint64_t kPageSize = 4096;

/// Room in a frame for what the IR does not show: saved and spilled registers.
constexpr uint64_t kHiddenBytes = kPageSize / 2;

/// An estimate from above, since slots that are never live together may share.
uint64_t FrameSize(const llvm::Function& function) {
  uint64_t size = kHiddenBytes;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot == nullptr) continue;
    if (auto bytes = slot->getAllocationSize(function.getDataLayout())) {
      size = llvm::alignTo(size, slot->getAlign()) + bytes->getFixedValue();
    }
  }
  return size;
}

/// Gives the name, the linkage and the callers of `body` to a new function.
llvm::Function* NewFront(llvm::Function& body) {
  llvm::Function* front = llvm::Function::Create(
      body.getFunctionType(), body.getLinkage(), "", body.getParent());
  front->copyAttributesFrom(&body);
  front->takeName(&body);
  body.replaceAllUsesWith(front);
  body.setName(front->getName() + ".probed");
  body.setDLLStorageClass(llvm::GlobalValue::DefaultStorageClass);
  body.setLinkage(llvm::GlobalValue::InternalLinkage);
  return front;
}

void AddProbe(llvm::Function& body, uint64_t frame_size) {
  llvm::Function* front = NewFront(body);
  auto new_block = [&] {
    return llvm::BasicBlock::Create(body.getContext(), "", front);
  };
  llvm::BasicBlock* entry = new_block();
  llvm::BasicBlock* loop = new_block();
  llvm::BasicBlock* after = new_block();

  llvm::IRBuilder<> ir(entry);
  llvm::IntegerType* word = ir.getIntPtrTy(body.getDataLayout());
  llvm::Value* top = ir.CreateStackSave();
  ir.CreateBr(loop);

  ir.SetInsertPoint(loop);
  llvm::PHINode* reached = ir.CreatePHI(word, 2);
  llvm::Value* depth =
      ir.CreateAdd(reached, llvm::ConstantInt::get(word, kPageSize));
  reached->addIncoming(llvm::ConstantInt::get(word, 0), entry);
  reached->addIncoming(depth, loop);
  ir.CreateLoad(ir.getInt8Ty(), ir.CreatePtrAdd(top, ir.CreateNeg(depth)),
                /*isVolatile=*/true);
  // No stack holds a frame whose size a word cannot.
  uint64_t last = std::min(frame_size, word->getBitMask()) - kPageSize;
  ir.CreateCondBr(ir.CreateICmpULE(depth, llvm::ConstantInt::get(word, last)),
                  loop, after);

  ir.SetInsertPoint(after);
  llvm::CallInst* call =
      ir.CreateCall(&body, llvm::to_vector_of<llvm::Value*>(
                               llvm::make_pointer_range(front->args())));
  call->setCallingConv(body.getCallingConv());
  if (call->getType()->isVoidTy()) {
    ir.CreateRetVoid();
  } else {
    ir.CreateRet(call);
  }
}

}  // namespace

void ProbeLargeFrames(llvm::Module& module) {
  for (llvm::Function* function :
       llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->isDeclarationForLinker()) continue;
    if (uint64_t size = FrameSize(*function); size > kPageSize) {
      AddProbe(*function, size);
    }
  }
}

}  // namespace refract::lower
