#include "toolchain/mir/verify.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/live_range.h"

namespace refract::mir {
namespace {

/// Each method gives the rule that is broken, or null.
class Verifier {
 public:
  explicit Verifier(const Function& function)
      : function_(function),
        timeline_(function),
        defs_(function.locals.size()),
        uses_(function.locals.size()) {}

  const char* Run() {
    for (size_t param = 0; param < function_.params.size(); ++param) {
      defs_[param].push_back(timeline_.Entry(0).after());
    }
    for (BlockId id = 0; id < function_.blocks.size(); ++id) {
      if (const char* fault = CheckBlock(id)) return fault;
    }
    for (auto [id, local] : llvm::enumerate(function_.locals)) {
      if (!local.is_variable && defs_[id].size() > 1) {
        return "a temporary is assigned twice";
      }
      if (timeline_.RangeOf(defs_[id], uses_[id]).Contains(0)) {
        return "a local is used before it is assigned";
      }
    }
    return nullptr;
  }

 private:
  const Type* TypeOf(LocalId local) const {
    return function_.locals[local].type;
  }

  const char* CheckBlock(BlockId id) {
    bool follows_earlier = llvm::any_of(
        timeline_.predecessors()[id], [&](BlockId from) { return from < id; });
    if (id == 0 ? !timeline_.predecessors()[id].empty() : !follows_earlier) {
      return "the blocks are not in reverse post-order";
    }
    const Block& block = function_.blocks[id];
    for (auto [position, instr] : llvm::enumerate(block.instrs)) {
      Step step = timeline_.At(id, position);
      for (LocalId operand : instr.operands) {
        if (operand >= uses_.size()) return "an operand is missing";
        uses_[operand].push_back(step.during());
      }
      if (instr.result != kNoLocal) defs_[instr.result].push_back(step.after());
      if (const char* fault = CheckTypes(instr)) return fault;
    }

    LocalId value = block.exit.value;
    if (value != kNoLocal) uses_[value].push_back(timeline_.Exit(id).during());
    if (block.exit.kind == ExitKind::kReturn &&
        (value == kNoLocal ? function_.result->kind != TypeKind::kVoid
                           : TypeOf(value) != function_.result)) {
      return "a return has the wrong type";
    }
    return nullptr;
  }

  const char* CheckTypes(const Instr& instr) const {
    if (instr.op == Op::kCopy || instr.op == Op::kRelocate) {
      bool is_same = TypeOf(instr.result) == TypeOf(instr.operands[0]);
      return is_same ? nullptr : "a copy changes the type";
    }
    if (instr.result != kNoLocal && TypeOf(instr.result)->is_counted &&
        function_.locals[instr.result].is_variable) {
      return "a counted variable is assigned by something other than a copy";
    }
    if (instr.op != Op::kCall) return nullptr;
    bool fits = instr.operands.size() >= instr.callee->params.size();
    for (auto [arg, param] : llvm::zip(instr.operands, instr.callee->params)) {
      fits &= TypeOf(arg) == param.type;
    }
    return fits ? nullptr : "a call's arguments do not fit its callee";
  }

  const Function& function_;
  Timeline timeline_;
  std::vector<Points> defs_;
  std::vector<Points> uses_;
};

}  // namespace

llvm::Error Verify(const Function& function) {
  const char* fault = Verifier(function).Run();
  if (!fault) return llvm::Error::success();
  return llvm::createStringError("in the MIR of `" + function.symbol + "`, " +
                                 fault);
}

}  // namespace refract::mir
