#include "toolchain/check/body/check_function.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "toolchain/check/body/body.h"
#include "toolchain/check/body/returns.h"
#include "toolchain/check/body/statements.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/traits.h"
#include "toolchain/check/validate.h"

namespace refract::check {
namespace {

void DeclareParams(Body& body) {
  const Instance& instance = body.instance;
  const PackParam* pack =
      SignatureOf(body.context, *instance.function).packs.data();
  const uint32_t* pack_size = instance.pack_sizes.begin();
  llvm::ArrayRef<Variable*> rest = instance.params;
  for (const ast::Param& param : instance.function->syntax->params) {
    if (!param.is_pack) {
      body.Declare(rest.consume_front());
      continue;
    }
    body.Declare({.name = param.name.text,
                  .is_pack = true,
                  .elements = rest.take_front(*pack_size),
                  .sequence = pack++->sequence});
    rest = rest.drop_front(*pack_size++);
  }
}

/// Reports a body whose end is reached though it must not be.
void CheckEnd(Body& body, const Expr* block) {
  const Instance& instance = body.instance;
  // The assembly of a `naked` function returns, or does not, by itself.
  if (block->flow != Flow::kContinues || instance.markers.is_naked) return;
  if (instance.markers.is_noreturn) {
    body.context.Error(instance.span,
                       "`{0}` is `noreturn`, but it can reach its end",
                       instance.name);
  } else if (!instance.result->Is(TypeKind::kVoid) &&
             !instance.result->IsError()) {
    body.context
        .Error(instance.span, "`{0}` does not return a value on every path",
               instance.name)
        .Note({block->span.file, block->span.end - 1, block->span.end},
              "it can reach its end, where `{0}` is expected",
              NameOf(instance.result));
  }
}

void CheckOpaqueResult(Body& body, const ast::ImplType& syntax) {
  const Type* result = body.instance.result;
  if (result->Is(TypeKind::kVoid)) {
    body.context.Error(syntax.span, "no `return` says which type this is");
    body.instance.result = body.types.Error();
    return;
  }
  for (const ast::Bound& bound : syntax.bounds) {
    if (auto unmet = FindUnmetBound(body.context, body.scope, result, bound)) {
      ReportUnmetBound(body.context, body.open_returns.front().node->span,
                       *unmet);
    }
  }
}

Instance& NewClosureInstance(Body& outer, ast::List<ast::Param> params,
                             Span span) {
  Context& context = outer.context;
  Instance& instance = context.program.instances.emplace_back(
      Instance{.function = outer.instance.function,
               .name = outer.instance.name + ".closure",
               .symbol = outer.NewInnerSymbol(),
               .span = span,
               .scope = outer.instance.scope,
               .caller = outer.instance.caller,
               .call_span = outer.instance.call_span,
               .progress = Progress::kStarted});
  const Type* type = outer.types.NewClosure();
  type->members.progress = Progress::kDone;
  type->members.call = &instance;
  instance.params.push_back(
      NewParam(context, instance, {.name = {.span = span}}, type));
  for (const ast::Param& param : params) {
    instance.params.push_back(
        NewParam(context, instance, param,
                 ResolveParamType(context, outer.scope, param)));
  }
  return instance;
}

}  // namespace

void CheckFunctionBody(Context& context, Instance& instance) {
  const ast::FunctionDecl& syntax = *instance.function->syntax;
  if (instance.progress != Progress::kNotStarted || !syntax.body) return;
  instance.progress = Progress::kStarted;
  size_t errors = context.fault_count();

  Body body(context, instance);
  DeclareParams(body);
  Expr* block = CheckBlock(body, *syntax.body);
  const bool has_gap = context.gaps.HasDroppedIn(syntax.span);
  if (!instance.result && has_gap) instance.result = context.types.Error();
  if (!instance.result) {
    InferResult(body);
    CheckOpaqueResult(body, *llvm::cast<ast::ImplType>(syntax.result));
  }
  CheckEnd(body, block);
  instance.progress = Progress::kDone;
  if (context.fault_count() == errors && !has_gap) instance.body = block;
}

Expr* CheckClosure(Body& body, const ast::ClosureExpr& syntax) {
  if (llvm::any_of(syntax.params,
                   [](const ast::Param& param) { return param.is_pack; })) {
    return body.Fail(syntax.span, "a closure cannot have a pack");
  }
  return MakeClosure(
      body, syntax.params, syntax.span, [&](Body& inner) -> Expr* {
        if (syntax.block)
          return CheckBlock(inner, *syntax.block, /*gives_last=*/true);
        return inner.make.Block(CheckLastValue(inner, *syntax.value), nullptr,
                                syntax.span);
      });
}

Expr* MakeClosure(Body& body, ast::List<ast::Param> params, Span span,
                  llvm::function_ref<Expr*(Body& inner)> check_block) {
  Context& context = body.context;
  if (!body.instance.function) {
    return body.Fail(span, "a closure can only stand in a function");
  }
  size_t errors = context.fault_count();
  ValidateParamNames(context, body.module(), params);
  Instance& instance = NewClosureInstance(body, params, span);

  Body inner(context, instance, &body);
  for (Variable* param : llvm::drop_begin(instance.params))
    inner.Declare(param);
  Expr* block = check_block(inner);
  InferResult(inner);
  CheckEnd(inner, block);
  instance.progress = Progress::kDone;
  if (context.fault_count() != errors || context.gaps.HasDroppedIn(span)) {
    return body.make.Error(span);
  }
  instance.body = block;

  auto fields =
      llvm::to_vector(llvm::seq<uint32_t>(inner.captured_values().size()));
  return body.make.Struct(instance.params.front()->type, fields,
                          inner.captured_values(), span);
}

}  // namespace refract::check
