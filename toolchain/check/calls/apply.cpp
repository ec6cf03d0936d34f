#include "toolchain/check/calls/apply.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/calls/foreign.h"
#include "toolchain/check/calls/inline_assembly.h"
#include "toolchain/check/calls/queries.h"
#include "toolchain/check/library_names.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

bool CheckCallForm(Body& body, const Function& function, const CallSite& site) {
  if (!site.has_receiver || site.is_property == function.syntax->is_property) {
    return true;
  }
  // Prismio's manual and its library disagree about `Stream.isOpen`.
  if (function.module->is_library && function.name == "isOpen") return true;
  ReportCallForm(body, site);
  return false;
}

void CheckUniqueArguments(Body& body, const Function& function,
                          llvm::ArrayRef<Expr*> args) {
  llvm::SmallPtrSet<const Variable*, 2> seen;
  for (auto [param, arg] : llvm::zip(function.syntax->params, args)) {
    const OperationExpr* view = AsOperation(arg, Operation::kView);
    const auto* local =
        llvm::dyn_cast<LocalExpr>(view ? view->operands[0] : arg);
    if (param.is_unique && local && !seen.insert(local->variable).second) {
      body.context.Error(arg->span,
                         "`{0}` is passed to two `unique` parameters",
                         local->variable->name);
    }
  }
}

/// Code may follow a call that never returns if some overload does return.
Flow FlowAfterStop(const Context& context, const Function& function) {
  bool all_stop = llvm::all_of(
      Declarations(context.function_names, function.name),
      [](const Function* other) { return other->syntax->markers.is_noreturn; });
  return all_stop ? Flow::kLeaves : Flow::kLeavesQuietly;
}

/// The types of a builtin's parameters and, last, of its result.
TypeList BuiltinTypes(Context& context, const Match& match) {
  const Signature& signature = SignatureOf(context, *match.function);
  TypeList types = signature.fixed;
  types.push_back(signature.result);
  for (const Type*& type : types) {
    type = context.types.Substitute(type, match.instance_args.types);
  }
  return types;
}

Expr* RefusePort(Body& body, const Type* result, Span span) {
  // The library is built for every target, and only a program's call is wrong.
  if (body.instance.site.IsValid()) {
    span = body.instance.site;
  } else if (body.module().is_library) {
    return result->Is(TypeKind::kVoid) ? body.make.Block({}, nullptr, span)
                                       : body.make.Zero(result, span);
  }
  return body.Fail(span, "`{0}` needs the I/O ports of x86, which `{1}` lacks",
                   body.instance.name, body.context.target.triple);
}

Expr* ApplyBuiltin(Body& body, const Match& match, CallSite& site) {
  const Function& function = *match.function;
  TypeList types = BuiltinTypes(body.context, match);
  if (function.builtin == Builtin::kClosureCode) {
    if (!types.front()->Is(TypeKind::kClosure))
      return body.Fail(site.span, "`{0}` is not a closure", types.front());
    auto* address = body.make.New<AddressExpr>(types.back(), site.span);
    address->function = types.front()->members.call;
    return address;
  }
  if ((function.builtin == Builtin::kPortIn ||
       function.builtin == Builtin::kPortOut) &&
      !llvm::Triple(body.context.target.triple).isX86()) {
    return RefusePort(body, types.back(), site.span);
  }
  Statements args;
  for (auto [arg, type, param] :
       llvm::zip(site.args, types, function.syntax->params)) {
    args.push_back(Pass(body, arg, type, param.mode));
  }
  if (function.builtin == Builtin::kStringData ||
      function.builtin == Builtin::kViewData ||
      function.builtin == Builtin::kStructData) {
    Pin(args.front());
  }
  Expr* call =
      body.make.CallBuiltin(*function.builtin, types.back(), args, site.span);
  if (function.syntax->markers.is_noreturn) call->flow = Flow::kLeaves;
  return call;
}

Expr* ApplyMatch(Body& body, const Match& match, CallSite& site) {
  const Function& function = *match.function;
  if (!CheckCallForm(body, function, site)) return body.make.Error(site.span);
  // No other such module can have been imported.
  if (body.context.target.is_freestanding && !body.module().is_library &&
      NeedsOperatingSystem(function.module->path)) {
    return body.Fail(site.span,
                     "futures, scopes and channels need an operating system, "
                     "and this build is freestanding");
  }
  if (function.builtin) return ApplyBuiltin(body, match, site);
  if (IsQuery(function)) return AnswerQuery(body, match, site);
  if (IsAssembly(function)) return ExpandAssembly(body, match, site);
  Instance* callee =
      Instantiate(body.context, function, match.instance_args, site.span);
  if (!callee) return body.make.Error(site.span);

  Statements args;
  for (auto [arg, param] : llvm::zip(site.args, callee->params)) {
    bool is_copied = IsCopiedMessage(body.context, function, param->type);
    args.push_back(Pass(body, arg, param->type,
                        is_copied ? ast::ParamMode::kBorrow : param->mode));
  }
  if (callee->kind == InstanceKind::kForeign) {
    for (Argument& extra : llvm::drop_begin(site.args, args.size())) {
      args.push_back(ValueOf(body, extra));
    }
    return TimeCall(body, site, /*is_async=*/false, args,
                    [&](Body& caller, llvm::ArrayRef<Expr*> values) {
                      return CallForeign(caller, *callee, values, site.span);
                    });
  }
  CheckUniqueArguments(body, function, args);
  if (site.has_receiver && !callee->result->IsMoveOnly()) {
    ReachInPlace(body, args.front());
  }
  return TimeCall(body, site, callee->markers.is_async, args,
                  [&](Body& caller, llvm::ArrayRef<Expr*> values) {
                    CallExpr* call =
                        caller.make.Call(*callee, values, site.span);
                    call->is_accessor = site.is_property;
                    if (call->flow == Flow::kLeaves) {
                      call->flow = FlowAfterStop(body.context, function);
                    }
                    return call;
                  });
}

bool CheckCount(Body& body, const CallSite& site, size_t count) {
  if (site.args.size() == count) return true;
  body.context.Error(site.span, "`{0}` takes {1} argument{2}, found {3}",
                     site.name.text, count - 1, count == 2 ? "" : "s",
                     site.args.size() - 1);
  return false;
}

}  // namespace

CallSite SiteOf(llvm::StringRef name, llvm::ArrayRef<Expr*> args, Span span) {
  CallSite site = {.name = {name, span}, .span = span};
  for (Expr* arg : args) site.args.emplace_back(arg);
  return site;
}

void ReportCallForm(Body& body, const CallSite& site) {
  body.context.Error(site.name.span,
                     site.is_property
                         ? "`{0}` is a method, so it is called with `()`"
                         : "`{0}` is a property, so it is read without `()`",
                     site.name.text);
}

Expr* CallOneOf(Body& body, const Candidates& candidates, CallSite& site) {
  std::optional<Match> match = ResolveCall(body, candidates, site);
  return match ? ApplyMatch(body, *match, site) : body.make.Error(site.span);
}

Expr* CallLibrary(Body& body, CallSite site) {
  Candidates candidates;
  for (const Function* function :
       Declarations(body.context.function_names, site.name.text)) {
    if (function->module->is_library) candidates.push_back({function});
  }
  return CallOneOf(body, candidates, site);
}

Expr* CallLibrary(Body& body, llvm::StringRef name, llvm::ArrayRef<Expr*> args,
                  Span span) {
  return CallLibrary(body, SiteOf(name, args, span));
}

const Impl* FindSyntaxImpl(Context& context, const Type* type,
                           llvm::StringRef trait) {
  for (bool in_library : {true, false}) {
    for (const Trait* each : Declarations(context.trait_names, trait)) {
      if (each->module->is_library != in_library || !each->params.empty()) {
        continue;
      }
      if (AppliedImpl found = FindImpl(context, type, *each)) return found.impl;
    }
  }
  return nullptr;
}

Expr* CallImpl(Body& body, const Impl& impl, llvm::StringRef method,
               llvm::ArrayRef<Expr*> args, Span span) {
  Candidates candidates;
  for (const Function* function : impl.functions) {
    if (function->name == method) candidates.push_back({function});
  }
  CallSite site = SiteOf(method, args, span);
  return CallOneOf(body, candidates, site);
}

Expr* Pass(Body& body, Argument& arg, const Type* type, ast::ParamMode mode) {
  Expr* value = Coerce(body, ValueOf(body, arg, type), type);
  if (mode == ast::ParamMode::kSink) return Consume(body, value);
  if (mode == ast::ParamMode::kInout) {
    RequireChangeable(body, arg.value);
    ReachInPlace(body, arg.value);
  }
  return value;
}

Expr* CallClosure(Body& body, CallSite& site) {
  Instance& callee = *site.args.front().value->type->members.call;
  if (!CheckCount(body, site, callee.params.size())) {
    return body.make.Error(site.span);
  }
  Statements args;
  for (auto [arg, param] : llvm::zip(site.args, callee.params)) {
    args.push_back(Pass(body, arg, param->type, param->mode));
  }
  return TimeCall(body, site, /*is_async=*/false, args,
                  [&](Body& caller, llvm::ArrayRef<Expr*> values) {
                    return caller.make.Call(callee, values, site.span);
                  });
}

}  // namespace refract::check
