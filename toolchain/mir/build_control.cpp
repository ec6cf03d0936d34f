// Blocks, conditions and returns.
//
// No condition is folded, since the language decides what is assigned or moved
// without evaluating any.

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/mir/body_builder.h"

namespace refract::mir {

LocalId BodyBuilder::Block(const check::BlockExpr& expr) {
  llvm::SaveAndRestore scope(emit_.scope);
  if (expr.is_scope && module_.options().debug_info) {
    std::vector<Scope>& scopes = emit_.function().scopes;
    scopes.push_back({.parent = emit_.scope, .span = emit_.span});
    emit_.scope = scopes.size() - 1;
  }
  size_t first_kept = kept_.size();
  for (const check::Expr* statement : expr.statements) Value(statement);
  LocalId value = Value(expr.value);
  if (expr.is_scope) {
    if (emit_.span.end > emit_.span.begin)
      emit_.span.begin = emit_.span.end - 1;
    EndKept(first_kept);
  }
  return value;
}

LocalId BodyBuilder::If(const check::IfExpr& expr) {
  const Type* type = TypeOf(&expr);
  LocalId result = type->kind == TypeKind::kVoid
                       ? kNoLocal
                       : emit_.NewLocal(type, /*is_variable=*/true);
  BlockId then = emit_.NewBlock();
  BlockId otherwise = emit_.NewBlock();
  BlockId end = emit_.NewBlock();
  size_t first_kept = kept_.size();
  // Gives whether control gets through the branch.
  auto branch = [&](BlockId block, const check::Expr* body) {
    emit_.Start(block);
    LocalId value = Value(body);
    if (result != kNoLocal) emit_.Assign(result, value);
    EndKept(first_kept);
    bool continues = emit_.IsReachable();
    emit_.Jump(end);
    return continues;
  };

  Condition(expr.condition, then, otherwise, first_kept);
  std::vector<LocalId> bound = Operands(kept_).drop_front(first_kept);
  branch(then, expr.then);
  // The names of a `let ... else` stay in scope.
  if (!branch(otherwise, expr.otherwise)) llvm::append_range(kept_, bound);
  emit_.Start(end);
  return result;
}

LocalId BodyBuilder::Logical(const check::Expr* expr) {
  LocalId result = emit_.NewLocal(types_.Bool(), /*is_variable=*/true);
  BlockId if_true = emit_.NewBlock();
  BlockId if_false = emit_.NewBlock();
  BlockId end = emit_.NewBlock();
  size_t first_kept = kept_.size();
  Condition(expr, if_true, if_false, first_kept);
  kept_.resize(first_kept);
  for (BlockId outcome : {if_true, if_false}) {
    emit_.Start(outcome);
    emit_.Assign(result,
                 emit_.Integer(types_.Bool(), outcome == if_true ? 1 : 0));
    emit_.Jump(end);
  }
  emit_.Start(end);
  return result;
}

void BodyBuilder::Condition(const check::Expr* expr, BlockId if_true,
                            BlockId if_false, size_t first_kept) {
  // What a part declares is sure to exist in `if_true` only across an `and`.
  auto isolated = [&](const check::Expr* part, BlockId yes, BlockId no) {
    size_t count = kept_.size();
    Condition(part, yes, no, first_kept);
    kept_.resize(count);
  };
  const auto* block = llvm::dyn_cast<check::BlockExpr>(expr);
  const auto* node = llvm::dyn_cast<check::OperationExpr>(expr);
  auto is = [&](check::Operation operation) {
    return node && node->operation == operation && !expr->type->IsError();
  };

  if (block && block->value && !block->is_scope) {
    for (const check::Expr* statement : block->statements) Value(statement);
    Condition(block->value, if_true, if_false, first_kept);
  } else if (is(check::Operation::kNot)) {
    isolated(node->operands[0], if_false, if_true);
  } else if (is(check::Operation::kBinary) &&
             node->binary == ast::BinaryOp::kAnd) {
    BlockId second = emit_.NewBlock();
    Condition(node->operands[0], second, if_false, first_kept);
    emit_.Start(second);
    Condition(node->operands[1], if_true, if_false, first_kept);
  } else if (is(check::Operation::kBinary) &&
             node->binary == ast::BinaryOp::kOr) {
    BlockId second = emit_.NewBlock();
    isolated(node->operands[0], if_true, second);
    emit_.Start(second);
    isolated(node->operands[1], if_true, if_false);
  } else {
    LocalId value = Value(expr);
    KeepAlive(first_kept);
    emit_.Branch(value, if_true, if_false);
  }
}

void BodyBuilder::Return(const check::Expr* value) {
  LocalId result = Value(value);
  KeepAlive(0);
  emit_.Return(result);
}

}  // namespace refract::mir
