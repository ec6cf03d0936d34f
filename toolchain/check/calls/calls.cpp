#include "toolchain/check/calls/calls.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/aggregates.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/paths.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/dyn.h"
#include "toolchain/check/calls/intrinsics.h"
#include "toolchain/check/calls/pointer_members.h"
#include "toolchain/check/calls/printing.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"

namespace refract::check {
namespace {

/// Those of the impls' `functions` that belong to the type `path`.
Candidates FindOnType(Body& body, const ByTarget<Function>& functions,
                      const Path& path) {
  return FindQualified(body, functions.For(path.decl),
                       [&](const Function& each) {
                         return each.impl && IsImplOf(*each.impl, path);
                       });
}

bool IsCallable(Body& body, const Type* type) {
  return type->Is(TypeKind::kClosure) || type->IsError() ||
         !FindOnType(body, body.context.methods["call"],
                     {.type = type, .decl = type->decl})
              .empty();
}

/// Calls that the first argument's type answers by itself. Null for any other.
Expr* CallOnValue(Body& body, CallSite& site) {
  const Expr* first = site.args.empty() ? nullptr : site.args.front().value;
  if (!first || site.is_property) return nullptr;
  if (first->type->Is(TypeKind::kClosure) && site.name.text == "call") {
    return CallClosure(body, site);
  }
  return first->type->Is(TypeKind::kDyn) ? CallDyn(body, site) : nullptr;
}

/// A closure or a `dyn` value is nearly always a name, which no hint changes.
void CheckFirstIfName(Body& body, CallSite& site) {
  if (!site.args.empty() &&
      llvm::isa_and_present<ast::NameExpr, ast::ClosureExpr>(
          site.args.front().syntax)) {
    ValueOf(body, site.args.front());
  }
}

Expr* CallValue(Body& body, Expr* callee, CallSite& site) {
  if (!IsCallable(body, callee->type)) {
    return body.Fail(callee->span, "`{0}` cannot be called", callee->type);
  }
  site.args.insert(site.args.begin(), Argument(callee));
  if (callee->type->Is(TypeKind::kClosure)) return CallClosure(body, site);
  site.name.text = "call";
  site.has_receiver = true;
  return CallMethod(body, site);
}

Expr* CallOnType(Body& body, const Path& path, CallSite& site) {
  if (path.IsError()) return body.make.Error(site.span);
  if (path.type && path.type->IsTypedPointer()) {
    if (Expr* made = MakePointer(body, path.type, site)) return made;
  }
  Context& context = body.context;
  Candidates candidates =
      FindOnType(body, context.type_functions[site.name.text], path);
  if (candidates.empty() && HasVariant(path, site.name.text)) {
    return MakeVariant(body, path, site.name, site.args, site.hint, site.span);
  }
  if (candidates.empty()) {
    candidates = FindOnType(body, context.methods[site.name.text], path);
  }
  if (candidates.empty()) return ReportNoMember(body, path, site.name);
  site.self = path.type;
  return CallOneOf(body, candidates, site);
}

Expr* CallOnTrait(Body& body, const Trait& trait, CallSite& site) {
  bool is_declared =
      trait.syntax &&
      llvm::any_of(trait.syntax->members.functions, [&](auto* method) {
        return method->name.text == site.name.text;
      });
  if (!is_declared) {
    return body.Fail(site.name.span, "the trait `{0}` has no method `{1}`",
                     trait.name, site.name.text);
  }
  CheckFirstIfName(body, site);
  if (Expr* call = CallOnValue(body, site)) return call;

  if (!site.args.empty() && trait.params.empty() && !site.args[0].IsOpen()) {
    const Type* type = ValueOf(body, site.args[0])->type;
    if (type->IsError()) return body.make.Error(site.span);
    AppliedImpl applied = FindImpl(body.context, type, trait);
    if (!applied) {
      return body.Fail(site.args[0].span, "`{0}` does not implement `{1}`",
                       type, trait.name);
    }
    Candidates own;
    for (const Function* function : applied.impl->functions) {
      if (function->name == site.name.text) own.push_back({function});
    }
    return CallOneOf(body, own, site);
  }
  return CallOneOf(
      body,
      FindQualified(
          body, Declarations(body.context.function_names, site.name.text),
          [&](const Function& function) { return function.trait() == &trait; }),
      site);
}

Expr* CallInModules(Body& body, const Path& path, const ast::Expr& callee,
                    CallSite& site) {
  Candidates candidates = FindQualified(
      body, Declarations(body.context.function_names, site.name.text),
      [&](const Function& function) {
        return llvm::is_contained(path.modules, function.module->whole);
      });
  if (!candidates.empty()) return CallOneOf(body, candidates, site);
  if (std::optional<Path> type = ResolvePath(body, callee);
      type && type->IsType()) {
    site.name.text = "new";
    site.type_args.clear();
    return CallOnType(body, *type, site);
  }
  body.context.Missing(site.name, "the module `{0}` has no function `{1}`",
                       path.Name(), site.name.text);
  return body.make.Error(site.span);
}

/// Whether the call means `Type.new`: no function of that name takes it.
bool MeansNew(Body& body, const Candidates& candidates, CallSite& site) {
  if (!AnyInReach(candidates)) return true;
  return HasVisible(body.context.type_names, body.module(), site.name.text) &&
         CheckArguments(body, candidates, site) &&
         FindBestMatches(body, candidates, site).empty();
}

Expr* CallName(Body& body, const ast::NameExpr& callee, CallSite& site) {
  site.name = {callee.name, callee.span};
  Candidates candidates = FindCandidates(body, callee.name);
  if (const Local* local = body.Find(callee.name);
      local && local->variable &&
      (IsCallable(body, local->variable->type) ||
       (candidates.empty() && !IsIntrinsic(callee.name)))) {
    return CallValue(body, body.Read(local->variable, callee.span), site);
  }
  if (MeansNew(body, candidates, site)) {
    if (std::optional<Path> path = ResolvePath(body, callee);
        path && path->IsType()) {
      site.name.text = "new";
      return CallOnType(body, *path, site);
    }
  }
  site.type_args = ResolveTypeArgs(body, callee.type_args);
  if (Expr* call = CallIntrinsic(body, candidates, site)) return call;
  if (Expr* call = CallPrint(body, candidates, site)) return call;
  CheckFirstIfName(body, site);
  if (Expr* call = CallOnValue(body, site)) return call;
  return CallOneOf(body, candidates, site);
}

Expr* CallMember(Body& body, const ast::MemberExpr& callee, CallSite& site) {
  site.name = callee.name;
  site.type_args = ResolveTypeArgs(body, callee.type_args);
  std::optional<Path> path = ResolvePath(body, *callee.base);
  if (!path) {
    site.args.insert(site.args.begin(), Argument(body.context, *callee.base));
    site.has_receiver = true;
    return CallMethod(body, site);
  }
  if (path->trait) return CallOnTrait(body, *path->trait, site);
  if (!path->IsType()) return CallInModules(body, *path, callee, site);
  if (path->decl && FindNested(*path->decl, callee.name.text)) {
    path = ResolvePath(body, callee);
    site.name.text = "new";
  }
  return path ? CallOnType(body, *path, site) : body.make.Error(site.span);
}

/// Puts first the operations that are part of `Vec`, `Slice` and `Channel`.
void PreferBuiltIn(Candidates& candidates, const CallSite& site) {
  for (auto& [function, reach] : candidates) {
    const Impl* impl = function->impl;
    if (reach != Reach::kNone && impl && !impl->trait &&
        function->module->is_library &&
        function->syntax->is_property == site.is_property &&
        (impl->target->Is(TypeKind::kVec) ||
         impl->target->Is(TypeKind::kSlice) ||
         IsLibraryType(impl->target, "Channel"))) {
      reach = Reach::kNested;
    }
  }
}

/// Whether `array.m(args)` means the library's `m(array, length, args)`.
bool WantsLength(Body& body, const Candidates& candidates,
                 const CallSite& site) {
  bool wants = false;
  for (const auto& [function, reach] : candidates) {
    if (reach == Reach::kNone || function->syntax->params.empty()) continue;
    if (function->module->is_library) {
      wants |= TakesCount(*function, site.args.size() + 1) &&
               llvm::isa_and_present<ast::ViewType>(
                   function->syntax->params[0].type);
    } else if (!TakesCount(*function, site.args.size())) {
      continue;
    } else if (const Signature& own = SignatureOf(body.context, *function);
               !own.fixed.empty() && own.fixed[0]->IsArrayOrView()) {
      return false;
    }
  }
  return wants;
}

Expr* CallWithLength(Body& body, const Candidates& candidates, CallSite& site) {
  Statements before;
  Expr*& array = site.args.front().value;
  if (array->type->Is(TypeKind::kView)) array = body.Hold(array, before);
  Argument length(LengthOfArray(body, array));
  site.args.insert(site.args.begin() + 1, length);
  return body.make.After(before, CallOneOf(body, candidates, site));
}

}  // namespace

Expr* CheckCall(Body& body, const ast::CallExpr& syntax, const Type* hint) {
  CallSite site = {.hint = hint};
  return CheckCall(body, syntax, site);
}

Expr* CheckCall(Body& body, const ast::CallExpr& syntax, CallSite& site) {
  site.name = {"call", syntax.callee->span};
  site.span = syntax.span;
  AddArguments(body, syntax.args, site.args);
  if (const auto* name = llvm::dyn_cast<ast::NameExpr>(syntax.callee)) {
    return CallName(body, *name, site);
  }
  if (const auto* member = llvm::dyn_cast<ast::MemberExpr>(syntax.callee)) {
    return CallMember(body, *member, site);
  }
  return CallValue(body, CheckValue(body, *syntax.callee), site);
}

Expr* CallMethod(Body& body, CallSite& site) {
  Argument& receiver = site.args.front();
  if (receiver.IsOpen()) {
    return CallOneOf(body, FindMethods(body, site.name.text, nullptr), site);
  }

  Expr* value = ValueOf(body, receiver);
  const Type* type = value->type;
  if (Expr* call = CallOnValue(body, site)) return call;
  if (type->IsTypedPointer()) {
    if (Expr* call = CallPointerMember(body, site)) return call;
  }
  if (auto field = FindField(body.context, type, site.name.text);
      field && !site.is_property &&
      type->members.fields[*field].type->Is(TypeKind::kClosure)) {
    receiver = Argument(ReadField(body, value, *field, site.span));
    return CallClosure(body, site);
  }
  Candidates candidates = FindMethods(body, site.name.text, type->decl);
  if (site.name.text == "expect" && !site.is_property) {
    if (Expr* call = CallIntrinsic(body, candidates, site)) return call;
  }
  if (type->IsArrayOrView() && WantsLength(body, candidates, site)) {
    return CallWithLength(body, candidates, site);
  }
  PreferBuiltIn(candidates, site);
  return CallOneOf(body, candidates, site);
}

}  // namespace refract::check
