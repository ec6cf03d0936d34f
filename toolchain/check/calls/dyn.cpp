#include "toolchain/check/calls/dyn.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/traits.h"

namespace refract::check {
namespace {

const Instance* InstantiateDynMethod(Context& context, const Type* type,
                                     const DynMethod& method, Span span) {
  AppliedImpl applied =
      FindImpl(context, type, *method.trait, method.trait_args);
  if (!applied) return nullptr;
  for (const Function* function : applied.impl->functions) {
    if (function->name == method.syntax->name.text &&
        function->syntax->params.size() == method.syntax->params.size() &&
        SignatureOf(context, *function).params.size() == applied.args.size()) {
      return Instantiate(context, *function, {.types = applied.args}, span);
    }
  }
  return nullptr;
}

/// A function that calls `method` through the table of `dyn`. A table of these
/// lets a `dyn` value stand as one of its supertrait.
const Instance* MakeForwarder(Body& outer, const Type* dyn,
                              const DynMethod& method, Span span) {
  Context& context = outer.context;
  Instance& instance = context.program.instances.emplace_back(
      Instance{.function = outer.instance.function,
               .name = NameOf(dyn) + "." + method.syntax->name.text.str(),
               .symbol = outer.NewInnerSymbol(),
               .span = span,
               .scope = TraitScope(*method.trait, method.trait_args, dyn),
               .progress = Progress::kDone});
  Body body(context, instance);
  CallSite site = {
      .name = method.syntax->name, .span = span, .timing = Timing::kNow};
  for (const ast::Param& param : method.syntax->params) {
    instance.params.push_back(
        NewParam(context, instance, param,
                 ResolveParamType(context, body.scope, param)));
    site.args.emplace_back(body.make.Local(instance.params.back(), span));
  }
  Expr* call = CallDyn(body, site);
  instance.result = call->type;
  if (!call->type->Is(TypeKind::kVoid)) call = body.make.Return(call, span);
  instance.body = body.make.Block(call, nullptr, span);
  return &instance;
}

}  // namespace

Expr* MakeDyn(Body& body, Expr* value, const Type* dyn) {
  std::vector<const Instance*> methods;
  for (const DynMethod& method : DynMethodsOf(body.context, dyn)) {
    methods.push_back(
        value->type->Is(TypeKind::kDyn)
            ? MakeForwarder(body, value->type, method, value->span)
            : InstantiateDynMethod(body.context, value->type, method,
                                   value->span));
    if (methods.back()) continue;
    return body.Fail(value->span, "`{0}` lacks the method `{1}` of `{2}`",
                     value->type, method.syntax->name.text, method.trait->name);
  }
  auto* node = body.make.New<DynExpr>(dyn, value->span);
  node->value = value;
  node->methods = body.make.Keep<const Instance*>(methods);
  return node;
}

Expr* CallDyn(Body& body, CallSite& site) {
  const Type* dyn = site.args.front().value->type;
  std::vector<DynMethod> table = DynMethodsOf(body.context, dyn);
  auto method = llvm::find_if(table, [&](const DynMethod& each) {
    return each.syntax->name.text == site.name.text &&
           each.syntax->params.size() == site.args.size();
  });
  if (method == table.end()) return nullptr;

  TypeScope scope = TraitScope(*method->trait, method->trait_args, dyn);
  Statements args;
  for (auto [arg, param] : llvm::zip(site.args, method->syntax->params)) {
    const Type* type =
        args.empty() ? dyn : ResolveParamType(body.context, scope, param);
    args.push_back(Pass(body, arg, type, param.mode));
  }
  const ast::FunctionDecl& syntax = *method->syntax;
  const Type* result = syntax.result
                           ? ResolveType(body.context, scope, *syntax.result)
                           : body.types.Void();
  return TimeCall(body, site, syntax.markers.is_async, args,
                  [&](Body& caller, llvm::ArrayRef<Expr*> values) {
                    return caller.make.Op(Operation::kCallDyn, result, values,
                                          site.span, method - table.begin());
                  });
}

}  // namespace refract::check
