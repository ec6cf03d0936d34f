#include "toolchain/mir/emitter.h"

#include <utility>

namespace refract::mir {

Instr MakeInstr(Op op, Operands operands, uint32_t index) {
  Instr instr;
  instr.op = op;
  instr.index = index;
  instr.operands.assign(operands);
  return instr;
}

Emitter::Emitter(Module& module, TypeTable& types, Function& function)
    : span(function.span), module_(module), types_(types), function_(function) {
  function.scopes.push_back({.span = function.span});
  for (const Param& param : function.params) NewLocal(param.type);
  BlockId entry = NewBlock();
  ExpectEdgeTo(entry);
  Start(entry);
}

LocalId Emitter::NewLocal(const Type* type, bool is_variable) {
  function_.locals.push_back(
      {.type = type, .is_variable = is_variable, .scope = scope});
  return function_.locals.size() - 1;
}

LocalId Emitter::Value(const Type* type, Instr instr) {
  LocalId result = type->kind == TypeKind::kVoid ? kNoLocal : NewLocal(type);
  instr.result = result;
  Effect(std::move(instr));
  return result;
}

LocalId Emitter::Value(const Type* type, Op op, Operands operands,
                       uint32_t index) {
  return Value(type, MakeInstr(op, operands, index));
}

void Emitter::Effect(Instr instr) {
  if (!current_) return;
  instr.span = span;
  instr.scope = scope;
  function_.blocks[*current_].instrs.push_back(std::move(instr));
  ++instr_count_;
}

void Emitter::Effect(Op op, Operands operands, uint32_t index) {
  Effect(MakeInstr(op, operands, index));
}

void Emitter::Assign(LocalId variable, LocalId value) {
  Instr instr = MakeInstr(Op::kCopy, value);
  instr.result = variable;
  Effect(std::move(instr));
}

LocalId Emitter::Constant(const mir::Constant* constant) {
  Instr instr = MakeInstr(Op::kConstant, {});
  instr.constant = constant;
  return Value(constant->type, std::move(instr));
}

LocalId Emitter::Zero(const Type* type) {
  return Constant(&module_.constants.emplace_back(mir::Constant{.type = type}));
}

LocalId Emitter::Integer(const Type* type, uint64_t value) {
  return Constant(&module_.constants.emplace_back(
      mir::Constant{.kind = ConstantKind::kBits,
                    .type = type,
                    .bits = llvm::APInt(64, value).zextOrTrunc(type->bits)}));
}

LocalId Emitter::Compare(Op op, LocalId left, LocalId right) {
  return Value(types_.Bool(), op, {left, right});
}

LocalId Emitter::Convert(const Type* type, LocalId value) {
  if (value == kNoLocal || function_.locals[value].type == type) return value;
  return Value(type, Op::kConvert, value);
}

LocalId Emitter::Builtin(const Type* type, check::Builtin builtin,
                         Operands operands) {
  Instr instr = MakeInstr(Op::kBuiltin, operands);
  instr.builtin = builtin;
  return Value(type, std::move(instr));
}

LocalId Emitter::Call(const Function& callee, Operands args) {
  Instr instr = MakeInstr(Op::kCall, args);
  instr.callee = &callee;
  LocalId result = Value(callee.result, std::move(instr));
  if (callee.markers.is_noreturn) Unreachable();
  return result;
}

void Emitter::Check(Failure failure, Operands operands) {
  Instr instr = MakeInstr(Op::kCheck, operands);
  instr.failure = failure;
  Effect(std::move(instr));
}

BlockId Emitter::NewBlock() {
  function_.blocks.emplace_back();
  is_reached_.push_back(false);
  return function_.blocks.size() - 1;
}

void Emitter::Start(BlockId block) {
  current_ = is_reached_[block] ? std::optional(block) : std::nullopt;
}

std::optional<BlockId> Emitter::Suspend() {
  return std::exchange(current_, std::nullopt);
}

void Emitter::Jump(BlockId target) {
  End({.kind = ExitKind::kJump, .targets = {target}});
}

void Emitter::Branch(LocalId condition, BlockId if_true, BlockId if_false) {
  End({.kind = ExitKind::kBranch,
       .value = condition,
       .targets = {if_true, if_false}});
}

void Emitter::Return(LocalId value) {
  End({.kind = ExitKind::kReturn, .value = value});
}

void Emitter::Unreachable() { End({.kind = ExitKind::kUnreachable}); }

bool Emitter::JustMade(LocalId local) const {
  if (!current_ || local == kNoLocal) return false;
  const std::vector<Instr>& instrs = function_.blocks[*current_].instrs;
  return !instrs.empty() && instrs.back().result == local;
}

void Emitter::End(Exit exit) {
  if (!current_) return;
  for (BlockId target : exit.targets) ExpectEdgeTo(target);
  exit.span = span;
  exit.scope = scope;
  function_.blocks[*current_].exit = std::move(exit);
  current_.reset();
}

}  // namespace refract::mir
