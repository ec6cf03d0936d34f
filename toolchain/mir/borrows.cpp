#include "toolchain/mir/borrows.h"

#include <array>
#include <bit>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "toolchain/mir/effects.h"

namespace refract::mir {
namespace {

/// The longest chain of reads that is followed to let a variable borrow.
constexpr size_t kLongestChain = 16;

struct Occurrences {
  Points defs;
  Points uses;
  /// The instruction of each def. A parameter has none.
  llvm::SmallVector<const Instr*, 1> instrs;
};

/// Where the values of a variable come from.
struct Sources {
  /// The reads and copies between the roots and the variable.
  llvm::SmallVector<LocalId, 4> chain;
  /// The locals that own what the chains start from.
  llvm::SmallSetVector<LocalId, 2> owners;
  /// Whether some chain starts from what outlives the whole function.
  bool has_outer_root = false;
};

class BorrowAnalysis {
 public:
  BorrowAnalysis(const Function& function, const Hazards& hazards,
                 Timeline& timeline)
      : function_(function),
        hazards_(hazards),
        timeline_(timeline),
        occurrences_(function.locals.size()),
        lifetimes_(function.locals.size()) {}

  // Borrowers are decided before their lenders, whose ranges they add to.
  std::vector<Lifetime> Run() {
    Scan();
    for (auto [local, found] : llvm::enumerate(occurrences_)) {
      lifetimes_[local].holder = local;
      if (found.defs.empty()) continue;
      lifetimes_[local].range = timeline_.RangeOf(found.defs, found.uses);
    }
    for (LocalId local : llvm::reverse(temporaries_)) DecideTemporary(local);
    for (auto [local, found] : llvm::enumerate(occurrences_)) {
      if (!found.defs.empty() && IsVariable(local)) DecideVariable(local);
    }
    for (LocalId local : temporaries_) FindHolder(local);
    for (Lifetime& lifetime : lifetimes_) lifetime.range.Normalise();
    return std::move(lifetimes_);
  }

 private:
  bool IsCounted(LocalId local) const {
    return local != kNoLocal && function_.locals[local].type->is_counted;
  }
  bool IsVariable(LocalId local) const {
    return function_.locals[local].is_variable;
  }
  bool IsParam(LocalId local) const { return local < function_.params.size(); }
  const Instr& DefOf(LocalId temporary) const {
    return *occurrences_[temporary].instrs.front();
  }

  void Scan() {
    for (auto [local, param] : llvm::enumerate(function_.params)) {
      if (!IsCounted(local)) continue;
      occurrences_[local].defs.push_back(timeline_.Entry(0).after());
      lifetimes_[local].is_owned = param.is_owned;
    }
    for (auto [id, block] : llvm::enumerate(function_.blocks)) {
      for (auto [position, instr] : llvm::enumerate(block.instrs)) {
        ScanInstr(instr, timeline_.At(id, position));
      }
      if (IsCounted(block.exit.value)) {
        occurrences_[block.exit.value].uses.push_back(
            timeline_.Exit(id).before);
      }
    }
  }

  void ScanInstr(const Instr& instr, Step step) {
    for (auto [position, operand] : llvm::enumerate(instr.operands)) {
      if (!IsCounted(operand)) continue;
      bool is_taken = OriginOf(instr) == Origin::kSame ||
                      Consumes(function_, instr, position);
      occurrences_[operand].uses.push_back(is_taken ? step.before
                                                    : step.during());
    }
    if (IsCounted(instr.result)) {
      occurrences_[instr.result].defs.push_back(step.after());
      occurrences_[instr.result].instrs.push_back(&instr);
      if (!IsVariable(instr.result)) temporaries_.push_back(instr.result);
    }
    // A store releases the old value only once it is done with its operands.
    Point danger =
        OverwritesReference(function_, instr) ? step.after() : step.during();
    for (HazardMask mask = hazards_.Of(function_, instr); mask != 0;
         mask &= mask - 1) {
      dangers_[std::countr_zero(mask)].push_back(danger);
    }
  }

  HazardMask HazardOf(LocalId temporary) const {
    std::optional<Location> location =
        LocationRead(function_, DefOf(temporary));
    return location ? hazards_.Of(*location) : 0;
  }

  bool IsEndangered(const LiveRange& range, HazardMask mask) const {
    for (; mask != 0; mask &= mask - 1) {
      if (range.ContainsAny(dangers_[std::countr_zero(mask)])) return true;
    }
    return false;
  }

  /// Lets `borrower` borrow, unless `lender` is assigned while it lives.
  bool TryLend(LocalId lender, LocalId borrower) {
    const LiveRange& range = lifetimes_[borrower].range;
    const Points& assignments = occurrences_[lender].defs;
    for (const Segment& segment : range.segments()) {
      const Point* next = llvm::upper_bound(assignments, segment.first);
      if (next != assignments.end() && *next <= segment.last) return false;
    }
    LiveRange& extended = lifetimes_[lender].range;
    extended.Add(range);
    for (Point def : occurrences_[borrower].defs) {
      extended.Add({Step::Of(def).before, def});
    }
    return true;
  }

  void DecideTemporary(LocalId local) {
    Lifetime& lifetime = lifetimes_[local];
    const Instr& def = DefOf(local);
    Origin origin = OriginOf(def);
    lifetime.is_static = origin == Origin::kStatic;
    lifetime.is_owned = origin == Origin::kFresh;
    if (origin != Origin::kSame && origin != Origin::kPart) return;
    lifetime.range.Normalise();
    lifetime.is_owned =
        IsEndangered(lifetime.range, HazardOf(local)) ||
        (!def.operands.empty() && !TryLend(def.operands[0], local));
  }

  /// Follows one value of `variable` back to its root. Fails at a variable.
  bool Trace(LocalId variable, LocalId value, Sources& sources) const {
    for (size_t length = 0; length < kLongestChain; ++length) {
      if (value == variable) return true;
      if (IsVariable(value)) return false;
      if (!IsParam(value)) {
        const Instr& def = DefOf(value);
        Origin origin = OriginOf(def);
        if (origin == Origin::kSame || origin == Origin::kPart) {
          sources.chain.push_back(value);
          if (!def.operands.empty()) {
            value = def.operands[0];
            continue;
          }
          sources.has_outer_root = true;
          return true;
        }
      }
      if (lifetimes_[value].is_owned) {
        sources.owners.insert(value);
      } else {
        sources.has_outer_root = true;
      }
      return true;
    }
    return false;
  }

  // A variable can borrow if it walks a structure that stays as it is, such as
  // a cursor in a list. Something must hold the structure's root on every path:
  // either the caller, or one local.
  void DecideVariable(LocalId variable) {
    Lifetime& lifetime = lifetimes_[variable];
    lifetime.is_owned = true;
    lifetime.range.Normalise();
    Sources sources;
    for (const Instr* copy : occurrences_[variable].instrs) {
      if (!Trace(variable, copy->operands[0], sources)) return;
    }
    if (sources.owners.size() > (sources.has_outer_root ? 0 : 1)) return;

    // The structure must last from each read until the value is assigned.
    HazardMask mask = 0;
    for (LocalId link : sources.chain) mask |= HazardOf(link);
    if (IsEndangered(lifetime.range, mask)) return;
    for (LocalId link : sources.chain) {
      bool lends_itself = lifetimes_[link].is_owned && !sources.owners.empty();
      if (lends_itself || IsEndangered(lifetimes_[link].range, mask)) return;
    }
    if (sources.owners.empty()) {
      lifetime.is_owned = false;
    } else if (mask != 0 || sources.chain.size() > 1) {
      lifetime.is_owned = !TryLend(sources.owners.front(), variable);
    }
  }

  void FindHolder(LocalId temporary) {
    Lifetime& lifetime = lifetimes_[temporary];
    const Instr& def = DefOf(temporary);
    if (!lifetime.is_owned && OriginOf(def) == Origin::kSame) {
      lifetime.holder = lifetimes_[def.operands[0]].holder;
    }
  }

  const Function& function_;
  const Hazards& hazards_;
  Timeline& timeline_;
  std::vector<Occurrences> occurrences_;
  std::vector<Lifetime> lifetimes_;
  /// The counted locals that are assigned once, in the order of the blocks.
  std::vector<LocalId> temporaries_;
  /// For each bit of a hazard mask, the points at which it may be changed.
  std::array<Points, 64> dangers_;
};

}  // namespace

std::vector<Lifetime> FindLifetimes(const Function& function,
                                    const Hazards& hazards,
                                    Timeline& timeline) {
  return BorrowAnalysis(function, hazards, timeline).Run();
}

}  // namespace refract::mir
