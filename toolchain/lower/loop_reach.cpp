#include "toolchain/lower/loop_reach.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace refract::lower {
namespace {

using llvm::CmpInst;
using llvm::SCEV;

/// Steps, limits and counts stay below this, so their products fit 64 bits.
constexpr uint64_t kIntLimit = uint64_t{1} << 31;

bool HasIndexWidth(const llvm::Type* type) {
  return type->isIntegerTy(32) || type->isIntegerTy(64);
}

}  // namespace

bool Stops(const llvm::BasicBlock* block) {
  return llvm::IsBlockFollowedByDeoptOrUnreachable(block);
}

std::optional<Sweep> LoopReach::SweepOf(llvm::BranchInst& branch) const {
  Sweep sweep;
  std::optional<Comparison> check = Widen(branch, sweep);
  if (!check) return std::nullopt;
  sweep.index = check->counter;
  sweep.bounds.push_back({sweep.index.first, check->limit});

  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop_.getExitingBlocks(exiting);
  for (llvm::BasicBlock* end : exiting) {
    if (llvm::any_of(llvm::successors(end), Stops) ||
        !dominators_.dominates(end, loop_.getLoopLatch())) {
      continue;
    }
    bool is_after = dominators_.properlyDominates(end, branch.getParent());
    Sweep attempt = sweep;
    const SCEV* distance = DistanceByCount(end, is_after, attempt);
    if (distance == nullptr) distance = DistanceByLimit(end, is_after, attempt);
    if (distance == nullptr) continue;
    attempt.bounds.push_back(
        {evolution_.getAddExpr(sweep.index.first, distance), check->limit});
    return attempt;
  }
  return std::nullopt;
}

// From 0 up to a limit below 2^31, signed and unsigned numbers of 32 and 64
// bits all agree, and a counter that is below its limit differs from it.
std::optional<LoopReach::Comparison> LoopReach::Widen(llvm::BranchInst& branch,
                                                      Sweep& sweep) const {
  auto* test = llvm::dyn_cast<llvm::ICmpInst>(branch.getCondition());
  if (test == nullptr || !HasIndexWidth(test->getOperand(0)->getType())) {
    return std::nullopt;
  }
  CmpInst::Predicate predicate = loop_.contains(branch.getSuccessor(0))
                                     ? test->getPredicate()
                                     : test->getInversePredicate();
  llvm::Use* use = &test->getOperandUse(0);
  const SCEV* limit = evolution_.getSCEV(test->getOperand(1));
  if (!evolution_.isLoopInvariant(limit, &loop_)) {
    limit = evolution_.getSCEV(*use);
    use = &test->getOperandUse(1);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const SCEV* moving = evolution_.getSCEV(*use);
  if (llvm::isa<llvm::SCEVSignExtendExpr, llvm::SCEVZeroExtendExpr>(moving)) {
    moving = moving->operands().front();
  }
  const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(moving);
  if (counter == nullptr || counter->getLoop() != &loop_ ||
      !counter->isAffine() || !HasIndexWidth(counter->getType()) ||
      !evolution_.isLoopInvariant(limit, &loop_)) {
    return std::nullopt;
  }

  auto widen = [&](const SCEV* number) {
    return evolution_.getNoopOrSignExtend(number, Wide(0)->getType());
  };
  const SCEV* step = widen(counter->getStepRecurrence(evolution_));
  sweep.bounds.push_back(
      {evolution_.getAddExpr(step, Wide(kIntLimit)), Wide(2 * kIntLimit)});
  Comparison wide = {{use, widen(counter->getStart()), step}, widen(limit)};
  if (predicate == CmpInst::ICMP_SGT && limit->isAllOnesValue()) {
    wide.limit = Wide(kIntLimit);
    return wide;
  }
  bool is_inclusive = llvm::ICmpInst::isLE(predicate);
  if (!is_inclusive && !llvm::ICmpInst::isLT(predicate) &&
      (predicate != CmpInst::ICMP_NE || !evolution_.isKnownPositive(step))) {
    return std::nullopt;
  }
  sweep.bounds.push_back({wide.limit, Wide(kIntLimit)});
  if (is_inclusive) wide.limit = evolution_.getAddExpr(wide.limit, Wide(1));
  return wide;
}

const SCEV* LoopReach::DistanceByCount(const llvm::BasicBlock* exiting,
                                       bool is_after, Sweep& sweep) const {
  const SCEV* count = evolution_.getExitCount(
      &loop_, exiting, llvm::ScalarEvolution::SymbolicMaximum);
  if (llvm::isa<llvm::SCEVCouldNotCompute>(count) ||
      count->getType()->getIntegerBitWidth() > 64) {
    return nullptr;
  }
  count = evolution_.getNoopOrZeroExtend(count, Wide(0)->getType());
  sweep.bounds.push_back({count, Wide(kIntLimit)});
  if (is_after) count = evolution_.getMinusSCEV(count, Wide(1));
  return evolution_.getMulExpr(count, sweep.index.step);
}

// For `while at <= last { ...; at += stride }`, which LLVM cannot count since
// it might never end.
const SCEV* LoopReach::DistanceByLimit(llvm::BasicBlock* exiting, bool is_after,
                                       Sweep& sweep) const {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(exiting->getTerminator());
  auto* test =
      branch ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
  // A counter with a stride may step over the value that would end the loop.
  if (test == nullptr || test->isEquality()) return nullptr;
  std::optional<Comparison> goes_on = Widen(*branch, sweep);
  if (!goes_on) return nullptr;
  const auto [use, first, stride] = goes_on->counter;
  auto narrow = [&](const SCEV* step) {
    return evolution_.getTruncateExpr(
        step, llvm::Type::getInt32Ty(exiting->getContext()));
  };
  bool keeps_pace = narrow(stride) == narrow(sweep.index.step);
  if (!keeps_pace && !stride->isOne()) return nullptr;

  // The counter starts at 0 or above, rises, and passes its limit before it
  // could wrap.
  sweep.control = goes_on->counter;
  const SCEV* highest = evolution_.getMinusSCEV(goes_on->limit, Wide(1));
  sweep.bounds.append(
      {{first, Wide(kIntLimit)},
       {evolution_.getMinusSCEV(stride, Wide(1)), Wide(kIntLimit)},
       {evolution_.getAddExpr(highest, stride), Wide(kIntLimit)}});
  const SCEV* distance = evolution_.getMinusSCEV(highest, first);
  if (!is_after) distance = evolution_.getAddExpr(distance, stride);
  return keeps_pace ? distance
                    : evolution_.getMulExpr(distance, sweep.index.step);
}

const SCEV* LoopReach::Wide(uint64_t number) const {
  return evolution_.getConstant(llvm::APInt(64, number));
}

}  // namespace refract::lower
