#include "toolchain/check/body/statements.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/assignment.h"
#include "toolchain/check/body/branches.h"
#include "toolchain/check/body/defaults.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/loops.h"
#include "toolchain/check/body/patterns.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/returns.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/constants.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/validate.h"

namespace refract::check {
namespace {

/// A nested function is visible in all of its block.
void DeclareNestedFunctions(Body& body, const ast::Block& syntax) {
  Context& context = body.context;
  NestedFunctions* block = nullptr;
  std::vector<const Function*> declared;
  for (const ast::Stmt* statement : syntax.statements) {
    const auto* nested = llvm::dyn_cast<ast::FunctionStmt>(statement);
    if (!nested) continue;
    if (!block) {
      block = &context.program.nested_functions.emplace_back();
      block->outer = body.nested;
      block->symbol_prefix = body.NewInnerSymbol();
      block->scope = body.instance.scope;
      block->enclosing = &body.instance;
      body.nested = block;
    }
    Function& function = context.program.functions.emplace_back();
    function.name = nested->function->name.text;
    function.span = nested->function->name.span;
    function.module = &body.module();
    function.syntax = nested->function;
    function.block = block;
    block->functions[function.name].push_back(&function);
    declared.push_back(&function);
  }
  ValidateFunctions(context, declared);
  for (const Function* function : declared) {
    if (!IsTemplate(context, *function)) {
      Instantiate(context, *function, {}, function->span);
    }
  }
}

/// The value of a `let`, or null if the variable starts unassigned.
Expr* CheckInitialiser(Body& body, const ast::LetStmt& syntax,
                       const Type* written) {
  Span span = syntax.name.span;
  if (syntax.value)
    return Store(CheckInitialValue(body, *syntax.value, written));
  if (!written) {
    return body.Fail(span, "`{0}` needs a type or a value", syntax.name.text);
  }
  if (written->Is(TypeKind::kView)) {
    return body.Fail(span, "an array needs a length or a value");
  }
  return written->IsError() ? body.make.Error(span)
                            : MakeInitial(body, written, span);
}

void CheckLet(Body& body, const ast::LetStmt& syntax, Statements& statements) {
  const Type* written =
      syntax.type ? ResolveType(body.context, body.scope, *syntax.type)
                  : nullptr;
  Expr* value = nullptr;
  if (syntax.is_const && syntax.value) {
    value = CheckConstant(body, *syntax.value, written);
    if (const auto* constant = llvm::dyn_cast<ConstantExpr>(value)) {
      RefuseReservedName(body.context, body.module(), syntax.name);
      body.Declare({.name = syntax.name.text, .constant = constant});
      return;
    }
  } else {
    value = CheckInitialiser(body, syntax, written);
  }

  // A faulty value does not spoil the uses of a variable whose type is written.
  bool keeps_written = written && (!value || value->type->IsError());
  Variable* variable =
      body.NewVariable(syntax.name, keeps_written ? written : value->type);
  variable->ownership = value ? OwnershipFrom(value) : Ownership::kOwner;
  variable->is_mut = variable->is_changeable = syntax.is_mut;
  variable->is_annotated = written;
  variable->is_late = !value;
  variable->is_read_only = value && IsReadOnlySlice(value);
  variable->views_frame = syntax.is_mut || !value || ViewsFrame(value);
  statements.push_back(body.make.Let(variable, value, syntax.span));
  body.Declare(variable);
}

void CheckLetElse(Body& body, const ast::LetElseStmt& syntax,
                  Statements& statements) {
  Expr* subject = body.Hold(CheckValue(body, *syntax.value), statements);
  PatternTree pattern = CheckLetPattern(body, *syntax.pattern, subject);
  Expr* otherwise = CheckBlock(body, *syntax.otherwise);
  if (otherwise->flow == Flow::kContinues) {
    body.context.Error(syntax.span,
                       "the `else` of a `let` must leave, with `return`, "
                       "`break`, `continue` or a call that never returns");
  }
  statements.push_back(body.make.If(body.make.Not(pattern.test), otherwise,
                                    nullptr, syntax.span));
  statements.append(pattern.bindings);
  DeclareBindings(body, pattern);
}

/// A block that is a statement. Code may follow it even if it leaves.
Expr* CheckInnerBlock(Body& body, const ast::Block& syntax) {
  Expr* block = CheckBlock(body, syntax);
  block->flow = std::min(block->flow, Flow::kLeavesQuietly);
  return block;
}

/// A statement that declares no name in its block. Null if it does nothing.
Expr* CheckAction(Body& body, const ast::Stmt& syntax) {
  using Kind = ast::StmtKind;
  using llvm::cast;
  switch (syntax.kind) {
    case Kind::kBlock:
      return CheckInnerBlock(body, cast<ast::Block>(syntax));
    case Kind::kIf:
      return CheckIf(body, cast<ast::IfStmt>(syntax));
    case Kind::kMatch:
      return CheckMatch(body, cast<ast::MatchStmt>(syntax));
    case Kind::kWhile:
      return CheckWhile(body, cast<ast::WhileStmt>(syntax));
    case Kind::kLoop:
      return CheckLoop(body, cast<ast::LoopStmt>(syntax));
    case Kind::kRepeat:
      return CheckRepeat(body, cast<ast::RepeatStmt>(syntax));
    case Kind::kFor:
      return CheckFor(body, cast<ast::ForStmt>(syntax));
    case Kind::kBreak:
      return CheckJump(body, cast<ast::BreakStmt>(syntax).label,
                       /*is_break=*/true, syntax.span);
    case Kind::kContinue:
      return CheckJump(body, cast<ast::ContinueStmt>(syntax).label,
                       /*is_break=*/false, syntax.span);
    case Kind::kReturn:
      return CheckReturn(body, cast<ast::ReturnStmt>(syntax));
    case Kind::kScope:
      return CheckScope(body, cast<ast::ScopeStmt>(syntax));
    case Kind::kPlatform: {
      const auto& platform = cast<ast::PlatformStmt>(syntax);
      return platform.system == body.context.target.system
                 ? CheckInnerBlock(body, *platform.body)
                 : nullptr;
    }
    case Kind::kAssign:
      return CheckAssignment(body, cast<ast::AssignStmt>(syntax));
    case Kind::kExpr:
      return CheckExpr(body, *cast<ast::ExprStmt>(syntax).value);
    case Kind::kLet:
    case Kind::kDestructure:
    case Kind::kLetElse:
    case Kind::kFunction:
      break;
  }
  return nullptr;
}

void CheckStatement(Body& body, const ast::Stmt& syntax,
                    Statements& statements) {
  if (const auto* let = llvm::dyn_cast<ast::LetStmt>(&syntax)) {
    CheckLet(body, *let, statements);
  } else if (const auto* parts =
                 llvm::dyn_cast<ast::DestructureStmt>(&syntax)) {
    Destructure(body, *parts, statements);
  } else if (const auto* guarded = llvm::dyn_cast<ast::LetElseStmt>(&syntax)) {
    CheckLetElse(body, *guarded, statements);
  } else if (Expr* action = CheckAction(body, syntax)) {
    statements.push_back(action);
  }
}

}  // namespace

Expr* CheckBlock(Body& body, const ast::Block& syntax, bool gives_last) {
  Body::Scope scope(body);
  DeclareNestedFunctions(body, syntax);
  Statements statements;
  // A dropped statement may be a `break` or a `return`.
  const Gaps& gaps = body.context.gaps;
  const bool has_gap = gaps.HasDroppedIn(syntax.span);
  Flow flow = has_gap ? Flow::kLeavesQuietly : Flow::kContinues;
  for (const ast::Stmt* statement : syntax.statements) {
    if (llvm::isa<ast::FunctionStmt>(statement)) continue;
    if (flow == Flow::kLeaves) {
      body.context.Error(statement->span, "this code is unreachable");
      flow = Flow::kLeavesQuietly;
    }
    const auto* last = llvm::dyn_cast<ast::ExprStmt>(statement);
    if (gives_last && last && last == syntax.statements.back()) {
      statements.push_back(CheckLastValue(body, *last->value));
    } else {
      CheckStatement(body, *statement, statements);
    }
    if (flow == Flow::kContinues && !statements.empty()) {
      flow = statements.back()->flow;
    }
  }
  BlockExpr* block = body.make.Block(statements, nullptr, syntax.span);
  block->is_scope = true;
  // A function that is lacking may be `noreturn`.
  if (has_gap || (!gaps.empty() && !statements.empty() &&
                  llvm::isa<ErrorExpr>(statements.back()))) {
    block->flow = Flow::kLeavesQuietly;
  }
  return block;
}

}  // namespace refract::check
