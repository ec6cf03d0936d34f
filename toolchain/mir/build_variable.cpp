// The locals of variables, how long they live, and the flow check's marks.

#include <iterator>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/mir/body_builder.h"
#include "toolchain/mir/graph.h"

namespace refract::mir {
namespace {

/// An array changes through its views, so it needs storage like any variable.
bool MayChange(const check::Variable& variable) {
  return variable.is_mut || variable.is_late || variable.type->IsValueArray();
}

bool IsFlowChecked(const check::Variable& variable) {
  if (variable.capture || variable.name.empty()) return false;
  return variable.is_late || (variable.ownership == check::Ownership::kOwner &&
                              variable.type->IsMoveOnly());
}

}  // namespace

void BodyBuilder::Let(const check::LetExpr& expr) {
  const check::Variable& variable = *expr.variable;
  if (expr.value) {
    Bind(variable, Value(expr.value));
    return;
  }
  // The end of its block may use it on a path that has not assigned it.
  const Type* type = types_.Of(variable.type);
  LocalId local = emit_.NewLocal(type, /*is_variable=*/true);
  if (type->is_counted) emit_.Assign(local, emit_.Zero(type));
  Name(variable, local);
  Mark(Op::kMarkDeclared, variable, variable.span);
}

void BodyBuilder::Bind(const check::Variable& variable, LocalId value) {
  const Type* type = types_.Of(variable.type);
  bool is_variable = MayChange(variable);
  LocalId local = value;
  // Naming a new temporary saves a copy, which for an array can be large.
  if (emit_.JustMade(value) && !emit_.function().locals[value].is_variable &&
      !emit_.function().locals[value].span.IsValid() &&
      !(is_variable && type->is_counted)) {
    emit_.function().locals[value].is_variable = is_variable;
  } else {
    local = emit_.NewLocal(type, is_variable);
    emit_.Assign(local, value);
  }
  Name(variable, local);
  Mark(Op::kMarkAssigned, variable, variable.span);
}

void BodyBuilder::BindParam(const check::Variable& variable, LocalId param) {
  if (MayChange(variable)) {
    Bind(variable, param);
  } else {
    Name(variable, param);
  }
}

void BodyBuilder::Name(const check::Variable& variable, LocalId local) {
  Local& info = emit_.function().locals[local];
  info.name = variable.name;
  info.span = variable.span.IsValid() ? variable.span : emit_.span;
  info.scope = emit_.scope;
  locals_[&variable] = local;
  bool is_shown = module_.options().debug_info && !variable.name.empty();
  if (info.type->is_counted && (variable.is_pinned || is_shown)) {
    kept_.push_back(local);
  }
  if (variable.on_exit) exits_[local] = variable.on_exit;
}

LocalId BodyBuilder::LocalOf(const check::Variable& variable) {
  auto known = locals_.find(&variable);
  if (known != locals_.end()) return known->second;
  // The checker refused its declaration.
  emit_.Unreachable();
  return kNoLocal;
}

void BodyBuilder::Mark(Op mark, const check::Variable& variable, Span span) {
  if (!IsFlowChecked(variable)) return;
  llvm::SaveAndRestore position(emit_.span, span);
  emit_.Effect(mark, LocalOf(variable), variable.is_mut ? 1 : 0);
}

void BodyBuilder::KeepAlive(size_t first) {
  for (size_t next = kept_.size(); next > first; --next) {
    Value(exits_.lookup(kept_[next - 1]));
  }
  if (first < kept_.size()) {
    emit_.Effect(Op::kKeepAlive, Operands(kept_).drop_front(first));
  }
}

void BodyBuilder::EndKept(size_t first) {
  KeepAlive(first);
  kept_.resize(first);
}

void BodyBuilder::KeepThroughFunction(LocalId value) {
  if (!emit_.IsReachable()) return;
  const Type* type = emit_.function().locals[value].type;
  if (!type->is_counted) return;
  holders_.push_back(emit_.NewLocal(type, /*is_variable=*/true));
  emit_.Assign(holders_.back(), value);
}

void BodyBuilder::Finish() {
  emit_.Unreachable();
  Function& function = emit_.function();
  if (!holders_.empty()) {
    std::vector<Instr> entry = std::exchange(function.blocks[0].instrs, {});
    emit_.Start(0);
    for (LocalId holder : holders_) {
      emit_.Assign(holder, emit_.Zero(function.locals[holder].type));
    }
    llvm::move(entry, std::back_inserter(function.blocks[0].instrs));
    for (auto [id, block] : llvm::enumerate(function.blocks)) {
      if (block.exit.kind != ExitKind::kReturn) continue;
      emit_.Start(id);
      emit_.Effect(Op::kKeepAlive, holders_);
    }
  }
  SortBlocks(function);
}

}  // namespace refract::mir
