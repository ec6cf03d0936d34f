#include "toolchain/check/globals.h"

#include "toolchain/check/body/defaults.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/constants.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

constexpr llvm::StringLiteral kForeignGlobalCode = "P4111";

const Type* CheckForeignType(Context& context, const Global& global,
                             const Type* type) {
  if (!type) {
    context.Error(global.span, "an `extern let` needs a type");
    return context.types.Error();
  }
  if (!type->IsWord() && !type->IsError()) {
    context.Report(Severity::kError, kForeignGlobalCode, global.span,
                   llvm::formatv("an `extern let` holds a scalar, not `{0}`",
                                 NameOf(type)));
  }
  return type;
}

Expr* CheckStaticValue(Body& body, const Global& global, const Type* written) {
  const ast::GlobalDecl& syntax = *global.syntax;
  if (syntax.value) {
    return syntax.is_const
               ? CheckConstant(body, *syntax.value, written)
               : FoldStatic(body,
                            CheckInitialValue(body, *syntax.value, written));
  }
  if (written && !syntax.is_const) {
    if (written->IsError()) return body.make.Error(global.span);
    if (written->Is(TypeKind::kArray)) {
      return MakeInitial(body, written, global.span);
    }
    if (written->IsScalar() || written->Is(TypeKind::kOptional)) {
      if (Expr* zero = FindZero(body, written, global.span)) return zero;
    }
  }
  return body.Fail(global.span, "`{0}` needs a value", global.name);
}

}  // namespace

void ResolveGlobal(Context& context, const Global& global) {
  if (global.progress != Progress::kNotStarted) return;
  global.progress = Progress::kStarted;
  Instance outside = {.scope = {.module = global.module}};
  if (global.impl && global.impl->params.empty()) {
    outside.scope = ImplScope(context, *global.impl, {});
  }
  Body body(context, outside);
  const ast::GlobalDecl& syntax = *global.syntax;
  const Type* written =
      syntax.type ? ResolveType(context, body.scope, *syntax.type) : nullptr;
  if (syntax.is_extern) {
    global.type = CheckForeignType(context, global, written);
  } else {
    global.value = CheckStaticValue(body, global, written);
    global.type = global.value->type;
  }
  global.progress = Progress::kDone;
}

Expr* ReadGlobal(Body& body, const Global& global, Span span) {
  ResolveGlobal(body.context, global);
  if (global.progress != Progress::kDone) {
    return body.Fail(span, "the value of `{0}` depends on itself", global.name);
  }
  if (global.type->IsError()) return body.make.Error(span);
  const auto* constant = llvm::dyn_cast_if_present<ConstantExpr>(global.value);
  if (constant && !global.syntax->is_mut &&
      !global.type->Is(TypeKind::kArray)) {
    return CopyConstant(body, *constant, span);
  }
  auto* read = body.make.New<GlobalExpr>(global.type, span);
  read->global = &global;
  return read;
}

}  // namespace refract::check
