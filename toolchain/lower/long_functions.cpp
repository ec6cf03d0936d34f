#include "toolchain/lower/long_functions.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

namespace refract::lower {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

// In instructions, of which a line of source has about twenty.
constexpr size_t kLongFunction = 8000;
constexpr size_t kPiece = 3000;
// The same, once they have been optimised.
constexpr unsigned kLargestCallee = 600;
constexpr unsigned kMostAbsorbed = 2400;
constexpr unsigned kSmallCallee = 60;

/// With more, passing them on would cost more than the cut saves.
constexpr size_t kMostInputs = 256;
constexpr uint64_t kLargestCopiedSlot = 256;

/// Whether `address` is only read and written, with no pointer kept into it.
bool IsOnlyAccessed(const Value& address) {
  return llvm::all_of(address.uses(), [&](const llvm::Use& use) {
    const auto* user = llvm::cast<Instruction>(use.getUser());
    if (llvm::isa<llvm::GetElementPtrInst>(user)) {
      return !user->isUsedOutsideOfBlock(user->getParent()) &&
             IsOnlyAccessed(*user);
    }
    return llvm::isa<llvm::LoadInst, llvm::MemIntrinsic>(user) ||
           (llvm::isa<llvm::StoreInst>(user) &&
            use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
  });
}

void CutLongBlocks(llvm::Function& function) {
  for (BasicBlock& block : llvm::make_early_inc_range(function)) {
    llvm::SmallVector<Instruction*> cuts;
    size_t count = 0;
    for (Instruction& instruction : block) {
      if (llvm::isa<AllocaInst, llvm::PHINode>(instruction)) continue;
      if (++count % (kPiece / 4) == 0) cuts.push_back(&instruction);
    }
    for (Instruction* cut : llvm::reverse(cuts)) block.splitBasicBlock(cut);
  }
}

class Cutter {
 public:
  explicit Cutter(llvm::Function& function) : function_(function) {}

  void Run();

 private:
  /// The blocks that one dominates, less those that have been moved away.
  struct Rest {
    std::vector<BasicBlock*> blocks;
    size_t size = 0;
    /// After a cut was given up, the size at which to try again.
    size_t next_try = kPiece;
    /// The least depth among the dominators of the blocks that they lead to.
    unsigned reach = ~0U;
  };

  /// Moves all but the phis of `header` to a function that it then calls.
  bool Cut(BasicBlock* header, const Rest& rest);
  /// A slot that is copied, rather than shared, can stay in registers on both
  /// sides. Nothing needs copying back, since the caller only returns.
  bool IsCopied(Value* input);
  static Value* CopyOf(llvm::IRBuilder<>& ir, const AllocaInst& slot,
                       Value* source);

  llvm::Function& function_;
  llvm::DenseMap<const Value*, bool> is_copied_;
};

void Cutter::Run() {
  llvm::removeUnreachableBlocks(function_);
  CutLongBlocks(function_);
  llvm::DominatorTree tree(function_);
  llvm::DenseMap<const llvm::DomTreeNode*, Rest> rests;
  for (const llvm::DomTreeNode* node : llvm::post_order(tree.getRootNode())) {
    if (node == tree.getRootNode()) break;
    BasicBlock* block = node->getBlock();
    Rest rest = std::move(rests[node]);
    rests.erase(node);
    rest.blocks.push_back(block);
    rest.size += block->size();
    for (BasicBlock* next : llvm::successors(block)) {
      rest.reach = std::min(rest.reach, tree.getNode(next)->getLevel() - 1);
    }
    if (rest.size >= rest.next_try && rest.reach >= node->getLevel()) {
      if (Cut(block, rest)) {
        rest = {.blocks = {block}, .size = block->size()};
      } else {
        rest.next_try = rest.size * 2;
      }
    }

    Rest& outer = rests[node->getIDom()];
    if (outer.blocks.size() < rest.blocks.size()) std::swap(outer, rest);
    llvm::append_range(outer.blocks, rest.blocks);
    outer.size += rest.size;
    outer.reach = std::min(outer.reach, rest.reach);
  }
}

bool Cutter::IsCopied(Value* input) {
  auto* slot = llvm::dyn_cast<AllocaInst>(input);
  if (slot == nullptr) return false;
  auto [entry, is_new] = is_copied_.try_emplace(slot);
  if (is_new) {
    entry->second = function_.getDataLayout().getTypeAllocSize(
                        slot->getAllocatedType()) <= kLargestCopiedSlot &&
                    IsOnlyAccessed(*slot);
  }
  return entry->second;
}

Value* Cutter::CopyOf(llvm::IRBuilder<>& ir, const AllocaInst& slot,
                      Value* source) {
  BasicBlock& entry = ir.GetInsertBlock()->getParent()->getEntryBlock();
  Instruction* copy = slot.clone();
  copy->insertInto(&entry, entry.begin());
  ir.CreateMemCpy(
      copy, slot.getAlign(), source, slot.getAlign(),
      entry.getDataLayout().getTypeAllocSize(slot.getAllocatedType()));
  return copy;
}

bool Cutter::Cut(BasicBlock* header, const Rest& rest) {
  llvm::SmallPtrSet<const BasicBlock*, 32> inside(llvm::from_range,
                                                  rest.blocks);
  auto is_moved = [&](const Value* value) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    return instruction != nullptr &&
           inside.contains(instruction->getParent()) &&
           !(instruction->getParent() == header &&
             llvm::isa<llvm::PHINode>(value));
  };
  llvm::SetVector<Value*> inputs;
  std::vector<llvm::Use*> uses;
  for (BasicBlock* block : rest.blocks) {
    for (Instruction& instruction : *block) {
      if (!is_moved(&instruction)) continue;
      for (llvm::Use& use : instruction.operands()) {
        if (!llvm::isa<Instruction, llvm::Argument>(use) || is_moved(use))
          continue;
        inputs.insert(use);
        uses.push_back(&use);
      }
    }
  }
  llvm::SmallVector<AllocaInst*> own_slots;
  inputs.remove_if([&](Value* input) {
    bool is_own =
        llvm::isa<AllocaInst>(input) && llvm::all_of(input->users(), is_moved);
    if (is_own) own_slots.push_back(llvm::cast<AllocaInst>(input));
    return is_own;
  });
  if (inputs.size() > kMostInputs) return false;

  llvm::LLVMContext& context = function_.getContext();
  llvm::SmallVector<llvm::Type*> types;
  for (Value* input : inputs) types.push_back(input->getType());
  llvm::Function* piece = llvm::Function::Create(
      llvm::FunctionType::get(function_.getReturnType(), types,
                              /*isVarArg=*/false),
      llvm::Function::InternalLinkage, function_.getName() + ".rest",
      function_.getParent());
  piece->addFnAttrs({context, function_.getAttributes().getFnAttrs()});
  piece->addFnAttr(llvm::Attribute::NoInline);
  piece->setSection(function_.getSection());
  llvm::IRBuilder<> start(BasicBlock::Create(context, "", piece));
  for (AllocaInst* slot : own_slots) {
    slot->moveBefore(*start.GetInsertBlock(), start.GetInsertBlock()->end());
  }

  BasicBlock* first = header->splitBasicBlock(header->getFirstNonPHIIt());
  header->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> caller(header);
  llvm::SmallVector<Value*> args;
  llvm::DenseMap<const Value*, Value*> renamed;
  for (auto [input, param] : llvm::zip(inputs, piece->args())) {
    const auto* slot =
        IsCopied(input) ? llvm::cast<AllocaInst>(input) : nullptr;
    args.push_back(slot ? CopyOf(caller, *slot, input) : input);
    renamed[input] = slot ? CopyOf(start, *slot, &param) : &param;
  }
  for (llvm::Use* use : uses)
    use->set(renamed.lookup_or(use->get(), use->get()));
  Value* result = caller.CreateCall(piece, args);
  caller.CreateRet(result->getType()->isVoidTy() ? nullptr : result);

  start.CreateBr(first);
  for (BasicBlock* block : llvm::reverse(rest.blocks)) {
    piece->splice(piece->end(), &function_,
                  (block == header ? first : block)->getIterator());
  }
  return true;
}

}  // namespace

void CutLongFunctions(llvm::Module& module) {
  llvm::SmallVector<llvm::Function*> long_ones;
  for (llvm::Function& function : module) {
    if (function.getInstructionCount() > kLongFunction &&
        !function.hasFnAttribute(llvm::Attribute::AlwaysInline) &&
        !function.hasFnAttribute(llvm::Attribute::Naked)) {
      long_ones.push_back(&function);
    }
  }
  for (llvm::Function* function : long_ones) Cutter(*function).Run();
}

llvm::PreservedAnalyses LimitGrowth::run(
    llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
  const auto* call = function.hasOneUse()
                         ? llvm::dyn_cast<llvm::CallInst>(function.user_back())
                         : nullptr;
  if (call == nullptr || !function.hasLocalLinkage() ||
      function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
      function.hasFnAttribute(llvm::Attribute::InlineHint)) {
    return llvm::PreservedAnalyses::all();
  }
  const unsigned size = function.getInstructionCount();
  unsigned& absorbed = absorbed_[call->getFunction()->getName()];
  if (size > kLargestCallee ||
      (size > kSmallCallee && absorbed > kMostAbsorbed)) {
    function.addFnAttr(llvm::Attribute::NoInline);
  } else {
    absorbed += size;
  }
  return llvm::PreservedAnalyses::all();
}

}  // namespace refract::lower
