// Bounds: which impl gives a type a trait, and what a typelist, a closure bound
// or a `dyn` accepts.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// A trait with its type arguments. `trait` is null after an error.
struct TraitRef {
  Trait* trait = nullptr;
  TypeList args;
};

TraitRef ResolveTrait(Context& context, const TypeScope& scope,
                      const ast::Bound& syntax);

/// The typelist that `syntax` names, or null if it names something else.
const Typelist* FindTypelist(Context& context, const Module& from,
                             const ast::Bound& syntax);

/// Resolves the entries on first use.
llvm::ArrayRef<Typelist::Entry> EntriesOf(Context& context,
                                          const Typelist& list);

/// The scope inside `trait` as `self` implements it with `args`.
TypeScope TraitScope(const Trait& trait, llvm::ArrayRef<const Type*> args,
                     const Type* self);

/// The most specific impl of the trait that applies to `type`.
AppliedImpl FindImpl(Context& context, const Type* type, const Trait& trait,
                     llvm::ArrayRef<const Type*> args = {});

bool Implements(Context& context, const Type* type, const Trait& trait,
                llvm::ArrayRef<const Type*> args = {});

bool Accepts(Context& context, const Typelist::Entry& entry, const Type* type);

struct UnmetBound {
  std::string message;
  /// Where the bound is written.
  Span span;
};

std::optional<UnmetBound> FindUnmetBound(Context& context,
                                         const TypeScope& scope,
                                         const Type* type,
                                         const ast::Bound& bound);

/// The first bound of `params` that their types in `scope` do not meet.
std::optional<UnmetBound> FindUnmetBound(Context& context,
                                         const TypeScope& scope,
                                         llvm::ArrayRef<GenericParam> params);

void ReportUnmetBound(Context& context, Span span, const UnmetBound& unmet);

/// `base.name`, where some trait of `base` declares `type name`.
const Type* ResolveAssociatedType(Context& context, const TypeScope& scope,
                                  const Type* base, const ast::Name& name);

/// Refuses a trait that cannot be called through a table.
const Type* ResolveDyn(Context& context, const TypeScope& scope,
                       const ast::DynType& syntax);

struct DynMethod {
  const Trait* trait = nullptr;
  TypeList trait_args;
  const ast::FunctionDecl* syntax = nullptr;
};

/// The table of a `dyn` type: its trait's methods, then its supertraits'.
std::vector<DynMethod> DynMethodsOf(Context& context, const Type* dyn);

}  // namespace refract::check
