// How far a value that steps through a loop can get, as a formula that can be
// evaluated before the loop starts.
//
// `Int` wraps, so LLVM can seldom prove what an index does. The formulas here
// are in 64 bits, where nothing wraps, and each comes with the conditions under
// which the 32-bit values agree with it.

#pragma once

#include <optional>

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace refract::lower {

/// That `value` is below `limit`, as unsigned 64-bit numbers. A limit is far
/// below 2^63, so this also says that `value` is not negative.
struct Bound {
  const llvm::SCEV* value;
  const llvm::SCEV* limit;
};

/// Whether the program stops once it has reached `block`.
bool Stops(const llvm::BasicBlock* block);

/// A value that steps evenly, in 64 bits.
struct Counter {
  /// As an operand of the comparison that tests it.
  llvm::Use* use = nullptr;
  const llvm::SCEV* first = nullptr;
  const llvm::SCEV* step = nullptr;
};

/// If all the bounds hold, an index passes its check on every pass that reaches
/// it, and the counters do not wrap.
struct Sweep {
  Counter index;
  /// The one that ends the loop, if LLVM cannot count the passes itself.
  std::optional<Counter> control;
  llvm::SmallVector<Bound, 8> bounds;
};

class LoopReach {
 public:
  /// The loop has one latch.
  LoopReach(const llvm::Loop& loop, llvm::ScalarEvolution& evolution,
            const llvm::DominatorTree& dominators)
      : loop_(loop), evolution_(evolution), dominators_(dominators) {}

  /// Of the comparison that `branch` tests, which leaves the loop if it fails.
  /// Gives nothing unless it compares a counter with a fixed limit.
  std::optional<Sweep> SweepOf(llvm::BranchInst& branch) const;

 private:
  /// That `counter` is below `limit`.
  struct Comparison {
    Counter counter;
    const llvm::SCEV* limit;
  };

  /// What must hold for the loop to go on past `branch`.
  std::optional<Comparison> Widen(llvm::BranchInst& branch, Sweep& sweep) const;
  /// How far from its first value the index can be, given that `exiting` ends
  /// the loop; or null. `is_after` says that the check comes after that block.
  const llvm::SCEV* DistanceByCount(const llvm::BasicBlock* exiting,
                                    bool is_after, Sweep& sweep) const;
  const llvm::SCEV* DistanceByLimit(llvm::BasicBlock* exiting, bool is_after,
                                    Sweep& sweep) const;
  const llvm::SCEV* Wide(uint64_t number) const;

  const llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  const llvm::DominatorTree& dominators_;
};

}  // namespace refract::lower
