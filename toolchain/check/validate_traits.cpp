#include "toolchain/check/validate_traits.h"

#include <map>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/traits.h"
#include "toolchain/check/validate.h"

namespace refract::check {
namespace {

/// The scope inside a trait when nothing is known of `Self` or its arguments.
TypeScope OpenScope(Context& context, const Trait& trait) {
  TypeScope scope =
      TraitScope(trait, ParamPatterns(context, trait.params.size()),
                 context.types.Param(trait.params.size()));
  scope.is_pattern = true;
  return scope;
}

bool Requires(Context& context, const Trait& from, const Trait& wanted,
              llvm::SmallPtrSetImpl<const Trait*>& seen) {
  if (!from.syntax) return false;
  TypeScope scope = OpenScope(context, from);
  return llvm::any_of(from.syntax->supertraits, [&](const ast::Bound& bound) {
    const Trait* next = ResolveTrait(context, scope, bound).trait;
    return next == &wanted || (next && seen.insert(next).second &&
                               Requires(context, *next, wanted, seen));
  });
}

bool HasOwnTypeParams(const ast::FunctionDecl& method) {
  return !method.generics.params.empty() ||
         llvm::isa_and_present<ast::ImplType>(method.result) ||
         llvm::any_of(method.params, [](const ast::Param& param) {
           return param.is_pack ||
                  llvm::isa_and_present<ast::ImplType>(param.type);
         });
}

/// The types of a method's parameters and, last, of its result.
TypeList TypesOf(Context& context, const TypeScope& scope,
                 const ast::FunctionDecl& method) {
  TypeList types;
  for (const ast::Param& param : method.params) {
    types.push_back(ResolveParamType(context, scope, param));
  }
  types.push_back(method.result ? ResolveType(context, scope, *method.result)
                                : context.types.Void());
  return types;
}

TypeList HeaderOf(const Impl& impl) {
  TypeList header = impl.trait_args;
  header.push_back(impl.target);
  return header;
}

/// Checks one impl against its trait.
class Conformance {
 public:
  Conformance(Context& context, const Impl& impl)
      : context_(context),
        impl_(impl),
        trait_(*impl.trait),
        span_(impl.syntax->span.To(impl.syntax->target->span)),
        scope_(TraitScope(trait_, impl.trait_args, impl.target)) {
    scope_.impl = &impl;
    scope_.impl_args = ParamPatterns(context, impl.params.size());
    scope_.is_pattern = true;
  }

  void Check() {
    CheckOrphan();
    const ast::Members& wanted = trait_.syntax->members;
    if (CheckTypes()) {
      for (const ast::FunctionDecl* method : wanted.functions) {
        CheckMethod(*method);
      }
    }
    for (const ast::GlobalDecl* constant : wanted.constants) {
      CheckConstant(*constant);
    }
    for (const ast::Bound& bound : trait_.syntax->supertraits) {
      CheckSupertrait(bound);
    }
  }

 private:
  void ReportMissing(llvm::StringRef what, const ast::Name& name) {
    if (context_.gaps.HasDroppedIn(impl_.syntax->span)) return;
    context_
        .Error(span_, "this impl of `{0}` lacks the {1} `{2}`", trait_.name,
               what, name.text)
        .Note(name.span, "the trait declares it here");
  }

  void CheckOrphan() {
    const TypeDecl* decl = impl_.target->WithoutOptional()->decl;
    const Module& home = *impl_.module;
    if (home.is_library || InSamePackage(*trait_.module, home) ||
        (decl && InSamePackage(*decl->module, home))) {
      return;
    }
    context_.Error(span_,
                   "an impl of `{0}` for `{1}` belongs in the package that "
                   "declares one of them",
                   trait_.name, impl_.target);
  }

  bool CheckTypes() {
    auto has = [](const ast::Members& members, const ast::Name& name) {
      return llvm::any_of(members.types, [&](const auto& each) {
        return each.name.text == name.text;
      });
    };
    bool is_complete = true;
    for (const ast::AssociatedBinding& type : trait_.syntax->members.types) {
      if (has(impl_.syntax->members, type.name)) {
        ResolveAssociatedType(context_, scope_, impl_.target, type.name);
      } else {
        ReportMissing("type", type.name);
        is_complete = false;
      }
    }
    for (const ast::AssociatedBinding& type : impl_.syntax->members.types) {
      if (has(trait_.syntax->members, type.name)) continue;
      context_.Error(type.name.span, "`{0}` has no associated type `{1}`",
                     trait_.name, type.name.text);
    }
    return is_complete;
  }

  bool Agrees(const ast::FunctionDecl& method, const Function& function) {
    const ast::FunctionDecl& own = *function.syntax;
    if (!llvm::equal(method.params, own.params,
                     [](const ast::Param& left, const ast::Param& right) {
                       return left.mode == right.mode;
                     })) {
      return false;
    }
    if (HasOwnTypeParams(method)) return true;
    const Signature& signature = SignatureOf(context_, function);
    TypeList types = signature.fixed;
    types.push_back(signature.result);
    return llvm::equal(TypesOf(context_, scope_, method), types,
                       [](const Type* left, const Type* right) {
                         return left == right || left->IsError() ||
                                right->IsError();
                       });
  }

  void CheckMethod(const ast::FunctionDecl& method) {
    const Function* namesake = nullptr;
    for (const Function* function : impl_.functions) {
      if (function->name != method.name.text) continue;
      if (function->syntax == &method || Agrees(method, *function)) return;
      namesake = function;
    }
    if (!namesake) {
      ReportMissing("method", method.name);
      return;
    }
    context_
        .Error(namesake->span,
               "`{0}` does not have the parameters and result that `{1}` "
               "declares",
               namesake->name, trait_.name)
        .Note(method.name.span, "the trait declares it here");
  }

  void CheckConstant(const ast::GlobalDecl& wanted) {
    for (const Global* own :
         Declarations(context_.associated_constants, wanted.name.text)) {
      if (own->impl != &impl_) continue;
      const Type* type =
          wanted.type ? ResolveType(context_, scope_, *wanted.type) : own->type;
      if (type != own->type && !type->IsError() && !own->type->IsError()) {
        context_.Error(own->span, "`{0}` declares `{1}` as `{2}`, not `{3}`",
                       trait_.name, own->name, type, own->type);
      }
      return;
    }
    ReportMissing("constant", wanted.name);
  }

  void CheckSupertrait(const ast::Bound& bound) {
    TraitRef needed = ResolveTrait(context_, scope_, bound);
    if (!needed.trait) return;
    bool holds = false;
    if (impl_.params.empty()) {
      holds = Implements(context_, impl_.target, *needed.trait, needed.args);
    } else {
      holds =
          impl_.target->Is(TypeKind::kParam) ||
          llvm::any_of(needed.trait->impls_by_target.For(impl_.target->decl),
                       [&](const Impl* other) {
                         TypeList args(other->params.size(), nullptr);
                         return Unify(other->target, impl_.target, args);
                       });
    }
    if (holds) return;
    context_.Error(span_,
                   "`{0}` requires `{1}`, which `{2}` does not implement",
                   trait_.name, needed.trait->name, impl_.target);
  }

  Context& context_;
  const Impl& impl_;
  const Trait& trait_;
  Span span_;
  TypeScope scope_;
};

}  // namespace

void ValidateTrait(Context& context, const Trait& trait) {
  TypeScope scope = OpenScope(context, trait);
  ValidateBounds(context, scope, trait.params);
  llvm::SmallPtrSet<const Trait*, 4> seen;
  if (Requires(context, trait, trait, seen)) {
    context.Error(trait.span, "`{0}` is its own supertrait", trait.name);
  }
  for (const ast::FunctionDecl* method : trait.syntax->members.functions) {
    ValidateParamNames(context, *trait.module, method->params);
    if (!HasOwnTypeParams(*method)) TypesOf(context, scope, *method);
  }
}

void ValidateImpl(Context& context, const Impl& impl) {
  if (impl.target->IsError() || (impl.syntax->trait && !impl.trait)) return;
  TypeScope scope = PatternScope(context, *impl.module, impl.params);
  scope.self = impl.target;
  ValidateBounds(context, scope, impl.params);
  for (auto [position, param] : llvm::enumerate(impl.params)) {
    if (llvm::none_of(HeaderOf(impl), [&](const Type* pattern) {
          return Mentions(pattern, position);
        })) {
      context.Error(param.name.span,
                    "the header of this impl does not use `{0}`, so nothing "
                    "could decide it",
                    param.name.text);
    }
  }
  if (impl.trait) {
    Conformance(context, impl).Check();
  } else if (impl.target->Is(TypeKind::kParam) && !impl.module->is_library) {
    context.Error(impl.syntax->target->span,
                  "only the impl of a trait can be for a type parameter");
  }
}

void ValidateCoherence(Context& context, const Trait& trait) {
  std::vector<const Impl*> all;
  std::vector<const Impl*> generic;
  std::map<TypeList, const Impl*> by_header;
  for (const Impl* impl : trait.impls) {
    if (impl->module->is_library) continue;
    TypeList header = HeaderOf(*impl);
    const Impl* rival = by_header.emplace(header, impl).first->second;
    for (const Impl* earlier : impl->params.empty() ? generic : all) {
      if (CanOverlap(HeaderOf(*earlier), header)) rival = earlier;
    }
    if (rival != impl) {
      context
          .Error(impl->syntax->span.To(impl->syntax->target->span),
                 "this impl of `{0}` overlaps another", trait.name)
          .Note(rival->syntax->target->span, "the other is here");
    }
    all.push_back(impl);
    if (!impl->params.empty()) generic.push_back(impl);
  }
}

}  // namespace refract::check
