#include "toolchain/lower/unbox_pass.h"

#include <cstdint>
#include <tuple>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "toolchain/lower/layout.h"
#include "toolchain/lower/runtime_functions.h"

namespace refract::lower {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

bool Calls(const Instruction* instruction, Runtime function) {
  const auto* call = dyn_cast<llvm::CallInst>(instruction);
  return call != nullptr &&
         call->getCalledOperand() == Find(*call->getModule(), function);
}

bool IsSmallAllocation(const Instruction* instruction) {
  if (!Calls(instruction, Runtime::kAllocate)) {
    return false;
  }
  const auto* size = dyn_cast<llvm::ConstantInt>(instruction->getOperand(0));
  return size != nullptr && size->getZExtValue() <= kRefractSmallLimit;
}

/// Null, as in a none, or a value that is never used.
bool IsAbsent(const llvm::Value* pointer) {
  return isa<llvm::ConstantPointerNull, llvm::UndefValue>(pointer);
}

/// The allocation or the phi that `pointer` is a constant distance from.
llvm::Value* RootOf(llvm::Value* pointer) {
  while (auto* step = dyn_cast<llvm::GetElementPtrInst>(pointer)) {
    pointer = step->getPointerOperand();
  }
  return pointer;
}

class Web {
 public:
  /// `claimed` holds the pointers of all the webs explored so far.
  explicit Web(llvm::DenseSet<llvm::Value*>& claimed) : claimed_(claimed) {}

  /// Gathers the web of `allocation`, and says whether it can be unboxed.
  bool Explore(Instruction* allocation);
  void Unbox();

 private:
  bool Add(llvm::Value* pointer, int64_t offset);
  bool AddStep(llvm::GetElementPtrInst* step, llvm::Value* known);
  bool AdmitDefinition(Instruction* pointer, int64_t offset);
  bool AdmitUse(llvm::Use& use, int64_t offset);
  bool AdmitWrite(Instruction* write, llvm::Value* pointer, int64_t offset);

  /// What a load of `type` from `offset` in the block of `pointer` gives.
  llvm::Value* Field(llvm::Value* pointer, int64_t offset, llvm::Type* type);
  void ReplaceLoad(llvm::LoadInst* load);
  void MoveToStack(Instruction* allocation);

  llvm::DenseSet<llvm::Value*>& claimed_;
  /// How far into its block each pointer points.
  llvm::MapVector<llvm::Value*, int64_t> offsets_;
  llvm::SmallVector<Instruction*> allocations_;
  /// The allocations whose shape says that they hold no reference.
  llvm::DenseSet<llvm::Value*> leaves_;
  llvm::SmallVector<llvm::LoadInst*> loads_;
  /// Stores to headers, and frees.
  llvm::SmallVector<Instruction*> bookkeeping_;
  llvm::DenseMap<std::tuple<llvm::Value*, int64_t, llvm::Type*>, llvm::Value*>
      fields_;
};

bool Web::Explore(Instruction* allocation) {
  if (!Add(allocation, 0)) {
    return false;
  }
  // The list grows on the way.
  for (size_t next = 0; next < offsets_.size(); ++next) {
    auto [pointer, offset] = offsets_.getArrayRef()[next];
    auto admit = [&](llvm::Use& use) { return AdmitUse(use, offset); };
    if (!AdmitDefinition(llvm::cast<Instruction>(pointer), offset) ||
        !llvm::all_of(pointer->uses(), admit)) {
      return false;
    }
  }
  return leaves_.size() == allocations_.size();
}

bool Web::Add(llvm::Value* pointer, int64_t offset) {
  if (const auto* known = offsets_.find(pointer); known != offsets_.end()) {
    return known->second == offset;
  }
  return isa<Instruction>(pointer) && claimed_.insert(pointer).second &&
         offsets_.insert({pointer, offset}).second;
}

/// Adds the end of `step` that is not `known`.
bool Web::AddStep(llvm::GetElementPtrInst* step, llvm::Value* known) {
  const llvm::DataLayout& layout = step->getDataLayout();
  llvm::APInt distance(layout.getIndexTypeSizeInBits(step->getType()), 0);
  if (!step->accumulateConstantOffset(layout, distance)) {
    return false;
  }
  int64_t offset = offsets_.lookup(known);
  return known == step
             ? Add(step->getPointerOperand(), offset - distance.getSExtValue())
             : Add(step, offset + distance.getSExtValue());
}

bool Web::AdmitDefinition(Instruction* pointer, int64_t offset) {
  if (auto* step = dyn_cast<llvm::GetElementPtrInst>(pointer)) {
    return AddStep(step, step);
  }
  if (isa<llvm::PHINode>(pointer)) {
    return llvm::all_of(pointer->operand_values(), [&](llvm::Value* source) {
      return IsAbsent(source) || Add(source, offset);
    });
  }
  allocations_.push_back(pointer);
  return offset == 0 && IsSmallAllocation(pointer);
}

bool Web::AdmitUse(llvm::Use& use, int64_t offset) {
  auto* user = llvm::cast<Instruction>(use.getUser());
  if (auto* step = dyn_cast<llvm::GetElementPtrInst>(user)) {
    return AddStep(step, use);
  }
  if (isa<llvm::PHINode>(user)) {
    return Add(user, offset);
  }
  if (auto* comparison = dyn_cast<llvm::ICmpInst>(user)) {
    return comparison->isEquality() && IsAbsent(comparison->getOperand(1));
  }
  if (auto* load = dyn_cast<llvm::LoadInst>(user)) {
    loads_.push_back(load);
    return offset >= kRefractHeaderSize || load->getType()->isIntegerTy(32);
  }
  if (isa<llvm::StoreInst>(user)) {
    return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex() &&
           AdmitWrite(user, use, offset);
  }
  if (isa<llvm::MemSetInst>(user)) {
    return AdmitWrite(user, use, offset);
  }
  bookkeeping_.push_back(user);
  if (isa<llvm::AtomicRMWInst>(user)) {
    return offset == 0 && user->getType()->isIntegerTy(32);
  }
  return Calls(user, Runtime::kFree) || Calls(user, Runtime::kDestroyShaped);
}

bool Web::AdmitWrite(Instruction* write, llvm::Value* pointer, int64_t offset) {
  auto* root = dyn_cast<Instruction>(RootOf(pointer));
  bool is_initial = root != nullptr && IsSmallAllocation(root) &&
                    root->getParent() == write->getParent();
  if (offset >= kRefractHeaderSize) {
    return is_initial;
  }
  llvm::Value* word = write->getOperand(0);
  const auto* shape = dyn_cast<llvm::ConstantInt>(word);
  if (is_initial && offset == kShapeOffset && shape != nullptr &&
      !shape->isZero() &&
      (shape->getZExtValue() & kRefractShapeHasDestroy) == 0) {
    leaves_.insert(root);
  }
  bookkeeping_.push_back(write);
  return word->getType()->isIntegerTy(32);
}

llvm::Value* Web::Field(llvm::Value* pointer, int64_t offset,
                        llvm::Type* type) {
  if (IsAbsent(pointer)) {
    return llvm::PoisonValue::get(type);
  }
  auto* root = llvm::cast<Instruction>(RootOf(pointer));
  std::tuple<llvm::Value*, int64_t, llvm::Type*> key(root, offset, type);
  if (llvm::Value* known = fields_.lookup(key)) {
    return known;
  }
  llvm::IRBuilder<> ir(root);
  if (auto* phi = dyn_cast<llvm::PHINode>(root)) {
    llvm::PHINode* joined = ir.CreatePHI(type, phi->getNumIncomingValues());
    fields_[key] = joined;
    for (auto [source, from] : zip(phi->incoming_values(), phi->blocks())) {
      joined->addIncoming(Field(source, offset, type), from);
    }
    return joined;
  }
  ir.SetInsertPoint(root->getParent()->getTerminator());
  return fields_[key] = ir.CreateAlignedLoad(
             type, ir.CreateConstGEP1_64(ir.getInt8Ty(), root, offset),
             llvm::Align(1));
}

void Web::ReplaceLoad(llvm::LoadInst* load) {
  llvm::Value* pointer = load->getPointerOperand();
  int64_t offset = offsets_.lookup(pointer);
  if (offset < kRefractHeaderSize) {
    // As a count this is immortal, and a shape is only used to free.
    load->replaceAllUsesWith(llvm::Constant::getAllOnesValue(load->getType()));
  } else if (isa<llvm::PHINode>(RootOf(pointer))) {
    load->replaceAllUsesWith(Field(pointer, offset, load->getType()));
  } else {
    return;
  }
  load->eraseFromParent();
}

void Web::MoveToStack(Instruction* allocation) {
  llvm::BasicBlock& entry = allocation->getFunction()->getEntryBlock();
  llvm::IRBuilder<> ir(&entry, entry.begin());
  llvm::AllocaInst* slot = ir.CreateAlloca(llvm::ArrayType::get(
      ir.getInt8Ty(), llvm::cast<llvm::ConstantInt>(allocation->getOperand(0))
                          ->getZExtValue()));
  slot->setAlignment(llvm::Align(kRefractBufferPrefix));
  allocation->replaceAllUsesWith(slot);
  allocation->eraseFromParent();
}

void Web::Unbox() {
  for (llvm::LoadInst* load : loads_) {
    ReplaceLoad(load);
  }
  for (Instruction* instruction : bookkeeping_) {
    if (isa<llvm::AtomicRMWInst>(instruction)) {
      instruction->replaceAllUsesWith(
          llvm::Constant::getAllOnesValue(instruction->getType()));
    }
    instruction->eraseFromParent();
  }
  // All that is left of a phi is whether it is null, so any address will do.
  llvm::IRBuilder<> ir(allocations_.front());
  llvm::Value* anywhere =
      ir.CreateIntToPtr(ir.getInt32(kRefractBufferPrefix), ir.getPtrTy());
  for (llvm::Value* pointer : llvm::make_first_range(offsets_)) {
    if (!isa<llvm::PHINode>(RootOf(pointer))) {
      pointer->replaceUsesWithIf(anywhere, [](llvm::Use& use) {
        return isa<llvm::PHINode>(use.getUser());
      });
    }
  }
  for (Instruction* allocation : allocations_) {
    MoveToStack(allocation);
  }
}

}  // namespace

llvm::PreservedAnalyses UnboxStructs::run(
    llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
  llvm::DenseSet<llvm::Value*> claimed;
  std::vector<Web> webs;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (IsSmallAllocation(&instruction) &&
        !webs.emplace_back(claimed).Explore(&instruction)) {
      webs.pop_back();
    }
  }
  for (Web& web : webs) {
    web.Unbox();
  }
  return webs.empty() ? llvm::PreservedAnalyses::all()
                      : llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
}

}  // namespace refract::lower
