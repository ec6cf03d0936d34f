// Each rule asks whether some path leads from one kind of mark on a variable
// to another, without passing a third. A backward search finds the points from
// which the second kind can be reached, so a correct program costs no more than
// its variables' live ranges. Only an error is followed forwards.

#include "toolchain/mir/flow_check.h"

#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/live_range.h"

namespace refract::mir {
namespace {

constexpr llvm::StringLiteral kFlowCode = "P4001";
/// How many of the calls that led to a generic's instance an error shows.
constexpr size_t kShownCalls = 4;

struct Mark {
  const Instr* instr;
  BlockId block;
  Step step;
};

/// No path may lead from a `cause` to a `victim` without passing a `cure`.
struct Rule {
  Op cause;
  llvm::SmallVector<Op, 2> victims;
  llvm::SmallVector<Op, 2> cures;
};

struct Fault {
  const Instr* cause;
  /// Null if the victim is only met on a later pass of a loop.
  const Instr* victim;
};

bool IsMark(const Instr& instr) { return instr.op >= Op::kMarkDeclared; }

/// Finds where the marks of one variable break a rule.
class FaultSearch {
 public:
  FaultSearch(const Function& function, Timeline& timeline,
              llvm::ArrayRef<Mark> marks, const Rule& rule)
      : function_(function), timeline_(timeline), marks_(marks), rule_(rule) {}

  std::vector<Fault> Run() {
    auto is_cause = [&](const Mark& mark) {
      return mark.instr->op == rule_.cause;
    };
    if (llvm::none_of(marks_, is_cause)) return {};
    Points cures;
    Points victims;
    for (const Mark& mark : marks_) {
      if (Is(mark, rule_.cures)) cures.push_back(mark.step.during());
      if (Is(mark, rule_.victims)) victims.push_back(mark.step.before);
    }
    exposed_ = timeline_.RangeOf(cures, victims);
    for (const Mark& mark : llvm::make_filter_range(marks_, is_cause)) {
      if (exposed_.Contains(mark.step.after())) Follow(mark);
    }
    return std::move(faults_);
  }

 private:
  static bool Is(const Mark& mark, llvm::ArrayRef<Op> ops) {
    return llvm::is_contained(ops, mark.instr->op);
  }

  /// Finds the first victim on each path from `cause`.
  void Follow(const Mark& cause) {
    llvm::SmallVector<Point, 8> starts = {cause.step.after()};
    while (!starts.empty()) {
      Point start = starts.pop_back_val();
      BlockId block = timeline_.BlockOf(start);
      if (const Mark* victim = NextVictim(block, start)) {
        faults_.push_back({cause.instr, victim->instr});
        continue;
      }
      for (BlockId target : function_.blocks[block].exit.targets) {
        Point entry = timeline_.Entry(target).before;
        if (!exposed_.Contains(entry)) continue;
        if (target <= block) {
          faults_.push_back({cause.instr, nullptr});
        } else if (visited_.insert(target).second) {
          starts.push_back(entry);
        }
      }
    }
  }

  const Mark* NextVictim(BlockId block, Point start) const {
    const Mark* mark = llvm::partition_point(
        marks_, [&](const Mark& each) { return each.step.before < start; });
    for (; mark != marks_.end() && mark->block == block; ++mark) {
      if (Is(*mark, rule_.victims)) return mark;
    }
    return nullptr;
  }

  const Function& function_;
  Timeline& timeline_;
  llvm::ArrayRef<Mark> marks_;
  const Rule& rule_;
  /// The points from which a victim can be reached.
  LiveRange exposed_;
  llvm::DenseSet<BlockId> visited_;
  std::vector<Fault> faults_;
};

Diagnostic NewError(const Instr& mark, const char* format,
                    const Local& variable) {
  return {.code = kFlowCode,
          .span = mark.span,
          .message = llvm::formatv(format, variable.name)};
}

Diagnostic MoveError(const Fault& fault, const Local& variable) {
  if (!fault.victim) {
    return NewError(*fault.cause,
                    "`{0}` is moved inside a loop, so the move would repeat on "
                    "the next iteration",
                    variable)
        .Note(variable.span, "it is declared outside the loop");
  }
  return NewError(*fault.victim, "use of moved value `{0}`", variable)
      .Note(fault.cause->span, "it was moved here");
}

Diagnostic UnassignedError(const Instr& read, const Local& variable) {
  return NewError(read, "`{0}` may be read before it is assigned", variable)
      .Note(variable.span, "it is declared without a value");
}

Diagnostic ReassignedError(const Fault& fault, const Local& variable) {
  Diagnostic error = NewError(
      fault.victim ? *fault.victim : *fault.cause,
      "cannot assign twice to `{0}`, which is not declared `mut`", variable);
  return fault.victim
             ? error.Note(fault.cause->span, "it may have been assigned here")
             : error.Note(variable.span, "it is declared outside the loop");
}

void CheckVariable(const Function& function, Timeline& timeline,
                   llvm::ArrayRef<Mark> marks, const Local& variable,
                   std::vector<Diagnostic>& errors) {
  auto faults = [&](const Rule& rule) {
    return FaultSearch(function, timeline, marks, rule).Run();
  };
  for (const Fault& fault :
       faults({.cause = Op::kMarkMoved,
               .victims = {Op::kMarkRead, Op::kMarkMoved},
               .cures = {Op::kMarkAssigned, Op::kMarkDeclared}})) {
    errors.push_back(MoveError(fault, variable));
  }

  const Instr& first = *marks.front().instr;
  if (first.op != Op::kMarkDeclared) return;
  for (const Fault& fault :
       faults({.cause = Op::kMarkDeclared,
               .victims = {Op::kMarkRead, Op::kMarkMoved},
               .cures = {Op::kMarkAssigned, Op::kMarkDeclared}})) {
    // What a later pass can reach unassigned, so can the first.
    if (fault.victim)
      errors.push_back(UnassignedError(*fault.victim, variable));
  }

  bool is_mut = first.index != 0;
  if (is_mut) return;
  for (const Fault& fault : faults({.cause = Op::kMarkAssigned,
                                    .victims = {Op::kMarkAssigned},
                                    .cures = {Op::kMarkDeclared}})) {
    errors.push_back(ReassignedError(fault, variable));
  }
}

}  // namespace

void FlowCheck::Run(const check::Instance& instance, Function& function) {
  Timeline timeline(function);
  llvm::MapVector<LocalId, llvm::SmallVector<Mark, 4>> marks;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    for (auto [position, instr] : llvm::enumerate(function.blocks[id].instrs)) {
      if (!IsMark(instr)) continue;
      marks[instr.operands[0]].push_back(
          {&instr, id, timeline.At(id, position)});
    }
  }

  std::vector<Diagnostic> errors;
  for (const auto& [local, its_marks] : marks) {
    CheckVariable(function, timeline, its_marks, function.locals[local],
                  errors);
  }
  llvm::stable_sort(errors,
                    [](const Diagnostic& left, const Diagnostic& right) {
                      return left.span.begin < right.span.begin;
                    });
  for (Diagnostic& error : errors) Report(instance, std::move(error));
  for (Block& block : function.blocks) llvm::erase_if(block.instrs, IsMark);
}

void FlowCheck::Report(const check::Instance& instance, Diagnostic error) {
  if (!reported_.emplace(error.span.file, error.span.begin, error.message)
           .second) {
    return;
  }
  const check::Instance* generic = &instance;
  for (size_t shown = 0;
       shown < kShownCalls && generic && generic->call_span.IsValid();
       ++shown, generic = generic->caller) {
    error.Note(generic->call_span, "in `{0}`, called here", generic->name);
  }
  diagnostics_.Add(std::move(error));
}

}  // namespace refract::mir
