#include "toolchain/lower/index_checks.h"

#include <optional>
#include <utility>

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "toolchain/lower/loop_reach.h"

namespace refract::lower {
namespace {

using llvm::BasicBlock;
using llvm::BranchInst;
using llvm::dyn_cast;
using llvm::Instruction;

/// In instructions. In a longer body the checks matter less than a copy costs.
constexpr size_t kLargestLoop = 400;
/// Enough for three levels of vectors.
constexpr int kMostRounds = 4;

/// A branch that stops the program, and what shows that it never will.
struct Check {
  BranchInst* branch;
  /// The value of its condition that lets the loop go on.
  bool passing;
  /// Nothing if the condition is the same on every pass.
  std::optional<Sweep> sweep;
};

/// The one successor that `block` can reach, or null.
BasicBlock* OnlySuccessor(BasicBlock* block) {
  auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  if (branch == nullptr || branch->isUnconditional()) {
    return block->getUniqueSuccessor();
  }
  auto* known = dyn_cast<llvm::ConstantInt>(branch->getCondition());
  return known ? branch->getSuccessor(known->isOne() ? 0 : 1) : nullptr;
}

class Hoister {
 public:
  Hoister(llvm::Loop& loop, llvm::Function& function,
          llvm::FunctionAnalysisManager& analyses)
      : loop_(loop),
        loops_(analyses.getResult<llvm::LoopAnalysis>(function)),
        dominators_(analyses.getResult<llvm::DominatorTreeAnalysis>(function)),
        evolution_(analyses.getResult<llvm::ScalarEvolutionAnalysis>(function)),
        aliases_(analyses.getResult<llvm::AAManager>(function)) {}

  /// Says whether it changed the loop.
  bool Run() {
    for (int round = 0; round < kMostRounds; ++round) {
      llvm::SmallVector<Check> checks = FindChecks();
      if (checks.empty()) break;
      Guard(checks);
      HoistInvariants();
      evolution_.forgetLoop(&loop_);
      evolution_.forgetBlockAndLoopDispositions();
    }
    return fallback_ != nullptr;
  }

 private:
  llvm::SmallVector<Check> FindChecks();
  std::optional<Check> AsCheck(BasicBlock* block);
  bool BranchesOnCounter();
  bool CanEvaluate(const Bound& bound);
  void Guard(llvm::ArrayRef<Check> checks);
  BasicBlock* CopyLoop(BasicBlock* guard);
  void Widen(const Check& check, llvm::SCEVExpander& expander);
  llvm::Value* NewCounter(const Counter& counter, llvm::SCEVExpander& expander);
  void HoistInvariants();
  bool IsInvariant(Instruction& instruction,
                   llvm::ArrayRef<Instruction*> writes);

  llvm::Loop& loop_;
  llvm::LoopInfo& loops_;
  llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  llvm::AAResults& aliases_;
  /// The preheader of the copy that keeps its checks.
  BasicBlock* fallback_ = nullptr;
};

// Code under `if i > 0` may well have an index that is out of range at one end
// of the loop. Its guard would never pass, and would take the others with it.
llvm::SmallVector<Check> Hoister::FindChecks() {
  bool skips_conditional = BranchesOnCounter();
  llvm::SmallVector<Check> checks;
  for (BasicBlock* block : loop_.blocks()) {
    if (skips_conditional &&
        !dominators_.dominates(block, loop_.getLoopLatch())) {
      continue;
    }
    if (std::optional<Check> check = AsCheck(block)) {
      checks.push_back(std::move(*check));
    }
  }
  return checks;
}

std::optional<Check> Hoister::AsCheck(BasicBlock* block) {
  auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  if (branch == nullptr || OnlySuccessor(block) != nullptr) return std::nullopt;
  bool passing = loop_.contains(branch->getSuccessor(0));
  BasicBlock* other = branch->getSuccessor(passing ? 1 : 0);
  if (loop_.contains(other) || !Stops(other)) return std::nullopt;
  if (loop_.isLoopInvariant(branch->getCondition())) {
    return Check{branch, passing, std::nullopt};
  }

  std::optional<Sweep> sweep =
      LoopReach(loop_, evolution_, dominators_).SweepOf(*branch);
  auto can_evaluate = [&](const Bound& bound) { return CanEvaluate(bound); };
  if (!sweep || !llvm::all_of(sweep->bounds, can_evaluate)) return std::nullopt;
  return Check{branch, passing, std::move(sweep)};
}

bool Hoister::BranchesOnCounter() {
  auto is_counter = [&](llvm::Value* operand) {
    return evolution_.hasComputableLoopEvolution(evolution_.getSCEV(operand),
                                                 &loop_);
  };
  return llvm::any_of(loop_.blocks(), [&](BasicBlock* block) {
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || branch->isUnconditional() || loop_.isLoopExiting(block)) {
      return false;
    }
    auto* test = dyn_cast<llvm::ICmpInst>(branch->getCondition());
    return test != nullptr &&
           evolution_.isSCEVable(test->getOperand(0)->getType()) &&
           llvm::any_of(test->operand_values(), is_counter);
  });
}

/// Also false for a bound that is known to fail.
bool Hoister::CanEvaluate(const Bound& bound) {
  llvm::SCEVExpander expander(evolution_, "");
  Instruction* place = loop_.getLoopPreheader()->getTerminator();
  return expander.isSafeToExpandAt(bound.value, place) &&
         expander.isSafeToExpandAt(bound.limit, place) &&
         !evolution_.isKnownPredicate(llvm::CmpInst::ICMP_UGE, bound.value,
                                      bound.limit);
}

// The loop might never have looked at some of these values, so they are frozen.
void Hoister::Guard(llvm::ArrayRef<Check> checks) {
  BasicBlock* guard = loop_.getLoopPreheader();
  llvm::IRBuilder<> ir(guard->getTerminator());
  llvm::SCEVExpander expander(evolution_, "");
  auto expand = [&](const llvm::SCEV* formula) {
    return expander.expandCodeFor(formula, nullptr, guard->getTerminator());
  };
  llvm::DenseSet<std::pair<const llvm::SCEV*, const llvm::SCEV*>> tested;
  llvm::SmallVector<llvm::Value*> conditions = {ir.getTrue()};
  for (const Check& check : checks) {
    if (!check.sweep) {
      llvm::Value* condition = ir.CreateFreeze(check.branch->getCondition());
      conditions.push_back(check.passing ? condition : ir.CreateNot(condition));
      continue;
    }
    for (auto [value, limit] : check.sweep->bounds) {
      if (tested.insert({value, limit}).second &&
          !evolution_.isKnownPredicate(llvm::CmpInst::ICMP_ULT, value, limit)) {
        conditions.push_back(
            ir.CreateFreeze(ir.CreateICmpULT(expand(value), expand(limit))));
      }
    }
  }
  llvm::Value* is_safe = ir.CreateAnd(conditions);

  BasicBlock* preheader =
      llvm::SplitBlock(guard, guard->getTerminator(), &dominators_, &loops_);
  if (fallback_ == nullptr) fallback_ = CopyLoop(guard);
  BranchInst* choice = BranchInst::Create(preheader, fallback_, is_safe);
  choice->setMetadata(
      llvm::LLVMContext::MD_prof,
      llvm::MDBuilder(ir.getContext()).createLikelyBranchWeights());
  llvm::ReplaceInstWithInst(guard->getTerminator(), choice);

  for (const Check& check : checks) {
    if (check.sweep) Widen(check, expander);
    check.branch->setCondition(ir.getInt1(check.passing));
  }
}

BasicBlock* Hoister::CopyLoop(BasicBlock* guard) {
  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop_.getExitEdges(exits);
  llvm::ValueToValueMapTy copies;
  llvm::SmallVector<BasicBlock*> blocks;
  llvm::Loop* copy =
      llvm::cloneLoopWithPreheader(loop_.getLoopPreheader(), guard, &loop_,
                                   copies, "", &loops_, &dominators_, blocks);
  llvm::remapInstructionsInBlocks(blocks, copies);
  llvm::addStringMetadataToLoop(copy, "llvm.loop.disable_nonforced", 1);

  llvm::SmallSetVector<llvm::Loop::Edge, 8> new_edges;
  for (auto [from, to] : exits) {
    auto* copied_from = llvm::cast<BasicBlock>(copies[from]);
    new_edges.insert({copied_from, to});
    for (llvm::PHINode& phi : to->phis()) {
      llvm::Value* value = phi.getIncomingValueForBlock(from);
      llvm::Value* copied = copies.lookup(value);
      phi.addIncoming(copied != nullptr ? copied : value, copied_from);
      evolution_.forgetLcssaPhiWithNewPredecessor(&loop_, &phi);
    }
  }
  // The tree is told of the new exits once the copy can be reached.
  BasicBlock* entry = blocks.front();
  llvm::ReplaceInstWithInst(
      guard->getTerminator(),
      BranchInst::Create(loop_.getLoopPreheader(), entry,
                         llvm::ConstantInt::getTrue(guard->getContext())));
  llvm::SmallVector<llvm::DominatorTree::UpdateType> updates;
  for (auto [from, to] : new_edges) {
    updates.emplace_back(llvm::DominatorTree::Insert, from, to);
  }
  dominators_.applyUpdates(updates);
  return entry;
}

// The guard has shown that these counters do not wrap, which LLVM would test
// again or never find out. So they are replaced by ones as wide as an address.
void Hoister::Widen(const Check& check, llvm::SCEVExpander& expander) {
  const Sweep& sweep = *check.sweep;
  llvm::SmallVector<Instruction*> offsets;
  for (llvm::User* user : sweep.index.use->get()->users()) {
    auto* wide = dyn_cast<llvm::ZExtInst>(user);
    if (wide && wide->getType()->isIntegerTy(64) && loop_.contains(wide) &&
        dominators_.properlyDominates(check.branch->getParent(),
                                      wide->getParent())) {
      offsets.push_back(wide);
    }
  }
  for (Instruction* offset : offsets) {
    offset->replaceAllUsesWith(NewCounter(sweep.index, expander));
  }
  if (sweep.control) {
    llvm::Use& use = *sweep.control->use;
    llvm::IRBuilder<> ir(llvm::cast<Instruction>(use.getUser()));
    use.set(
        ir.CreateTrunc(NewCounter(*sweep.control, expander), use->getType()));
  }
}

/// Later passes merge those that are alike.
llvm::Value* Hoister::NewCounter(const Counter& counter,
                                 llvm::SCEVExpander& expander) {
  BasicBlock* preheader = loop_.getLoopPreheader();
  auto expand = [&](const llvm::SCEV* formula) {
    return expander.expandCodeFor(formula, nullptr, preheader->getTerminator());
  };
  llvm::Value* first = expand(counter.first);
  llvm::Value* step = expand(counter.step);
  llvm::IRBuilder<> ir(loop_.getHeader(), loop_.getHeader()->begin());
  llvm::PHINode* value = ir.CreatePHI(ir.getInt64Ty(), 2);
  ir.SetInsertPoint(loop_.getLoopLatch()->getTerminator());
  value->addIncoming(first, preheader);
  value->addIncoming(ir.CreateNSWAdd(value, step), loop_.getLoopLatch());
  return value;
}

void Hoister::HoistInvariants() {
  llvm::SmallVector<Instruction*> writes;
  for (BasicBlock* block : loop_.blocks()) {
    for (Instruction& instruction : *block) {
      if (instruction.mayWriteToMemory()) writes.push_back(&instruction);
    }
  }

  Instruction* place = loop_.getLoopPreheader()->getTerminator();
  llvm::LoopBlocksRPO order(&loop_);
  order.perform(&loops_);
  bool may_have_left = false;
  for (BasicBlock* block : order) {
    bool is_on_every_pass = dominators_.dominates(block, loop_.getLoopLatch());
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      bool runs = is_on_every_pass && !may_have_left;
      may_have_left |=
          !llvm::isGuaranteedToTransferExecutionToSuccessor(&instruction);
      if (!IsInvariant(instruction, writes) ||
          (!runs && !llvm::isSafeToSpeculativelyExecute(&instruction, place))) {
        continue;
      }
      if (!runs) instruction.dropUBImplyingAttrsAndMetadata();
      evolution_.forgetValue(&instruction);
      instruction.moveBefore(place->getIterator());
      instruction.updateLocationAfterHoist();
    }
    may_have_left |=
        loop_.isLoopExiting(block) && !loop_.contains(OnlySuccessor(block));
  }
}

bool Hoister::IsInvariant(Instruction& instruction,
                          llvm::ArrayRef<Instruction*> writes) {
  if (!loop_.hasLoopInvariantOperands(&instruction)) return false;
  auto* load = dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr) {
    return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst,
                     llvm::GetElementPtrInst, llvm::SelectInst>(instruction);
  }
  return load->isSimple() && llvm::none_of(writes, [&](Instruction* write) {
           return llvm::isModSet(
               aliases_.getModRefInfo(write, llvm::MemoryLocation::get(load)));
         });
}

bool IsCandidate(const llvm::Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return loop.isInnermost() && size <= kLargestLoop &&
         loop.getLoopPreheader() != nullptr && loop.getLoopLatch() != nullptr &&
         loop.isSafeToClone();
}

}  // namespace

llvm::PreservedAnalyses HoistIndexChecks::run(
    llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  if (function.hasOptSize() || function.hasFnAttribute(llvm::Attribute::Cold)) {
    return llvm::PreservedAnalyses::all();
  }
  bool is_changed = false;
  for (llvm::Loop* loop :
       analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (IsCandidate(*loop))
      is_changed |= Hoister(*loop, function, analyses).Run();
  }
  if (!is_changed) return llvm::PreservedAnalyses::all();
  analyses.invalidate(function, llvm::PreservedAnalyses::none());
  cleanup.run(function, analyses);
  return llvm::PreservedAnalyses::none();
}

}  // namespace refract::lower
