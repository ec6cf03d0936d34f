#include "toolchain/check/traits.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

template <typename T>
T* LookupPath(Context& context, const NameTable<T>& table, const Module& from,
              ast::List<ast::Name> path) {
  Qualifier qualifier;
  if (path.size() > 1) {
    qualifier = FindQualifier(context, from, path.drop_back());
    if (qualifier.empty()) return nullptr;
  }
  return Lookup(context, table, from, path.back(), qualifier);
}

bool InClass(const Type* type, TypeClass type_class) {
  switch (type_class) {
    case TypeClass::kInteger:
      return type->Is(TypeKind::kInt);
    case TypeClass::kFloat:
      return type->Is(TypeKind::kFloat);
    case TypeClass::kPlainEnum:
      return type->IsPlainEnum();
    case TypeClass::kScalar:
      return type->IsScalar();
    case TypeClass::kNone:
      return false;
  }
  llvm_unreachable("unknown type class");
}

std::string ListNames(llvm::ArrayRef<const Type*> types) {
  return llvm::join(
      llvm::map_range(types, [](const Type* type) { return NameOf(type); }),
      ", ");
}

/// Adds the trait of `ref` and, once each, its supertraits.
void AddWithSupertraits(Context& context, const Trait& trait,
                        const TypeList& args, const Type* self,
                        std::vector<std::pair<const Trait*, TypeList>>& found) {
  if (!trait.syntax || llvm::is_contained(found, std::pair(&trait, args)) ||
      found.size() > limits::kGenericDepth) {
    return;
  }
  found.emplace_back(&trait, args);
  for (const ast::Bound& bound : trait.syntax->supertraits) {
    TraitRef super =
        ResolveTrait(context, TraitScope(trait, args, self), bound);
    if (super.trait) {
      AddWithSupertraits(context, *super.trait, super.args, self, found);
    }
  }
}

const Type* AssociatedTypeIn(Context& context, const Impl& impl,
                             llvm::ArrayRef<const Type*> args,
                             llvm::StringRef name) {
  for (const ast::AssociatedBinding& member : impl.syntax->members.types) {
    if (member.name.text != name || !member.type) continue;
    if (context.impl_search_depth > limits::kGenericDepth) {
      context.Error(member.name.span, "the type `{0}` depends on itself", name);
      return context.types.Error();
    }
    llvm::SaveAndRestore depth(context.impl_search_depth,
                               context.impl_search_depth + 1);
    return ResolveType(context, ImplScope(context, impl, args), *member.type);
  }
  return nullptr;
}

/// Whether `impl` is for `type`, with the arguments left in `args`.
bool Applies(Context& context, const Impl& impl, const Type* type,
             llvm::ArrayRef<const Type*> trait_args, TypeList& args) {
  args.assign(impl.params.size(), nullptr);
  if (!Unify(impl.target, type, args)) return false;
  for (auto [pattern, arg] : llvm::zip(impl.trait_args, trait_args)) {
    if (!Unify(pattern, arg, args)) return false;
  }
  return !llvm::is_contained(args, nullptr) &&
         !FindUnmetBound(context, ImplScope(context, impl, args), impl.params);
}

Typelist::Entry ResolveEntry(Context& context, const Typelist& list,
                             const ast::Field& syntax) {
  const Module& from = *list.module;
  Typelist::Entry entry = {.name = syntax.name.text};
  const auto* optional = llvm::dyn_cast<ast::OptionalType>(syntax.type);
  const auto* named =
      llvm::dyn_cast<ast::NamedType>(optional ? optional->value : syntax.type);
  if (named && named->args.empty() &&
      !HasVisible(context.type_names, from, named->path.back().text)) {
    entry.set = LookupPath(context, context.typelist_names, from, named->path);
    if (!entry.set) {
      entry.trait = LookupPath(context, context.trait_names, from, named->path);
    }
  }
  if (!entry.set && !entry.trait) {
    entry.type = ResolveType(context, {.module = &from}, *syntax.type);
    return entry;
  }

  Span span = syntax.type->span;
  if (optional) {
    context.Error(span, "only a type can be optional in a typelist");
  } else if (entry.set && entry.set->progress == Progress::kStarted) {
    context.Error(span, "typelist `{0}` contains itself", entry.set->name);
  } else if (entry.set && entry.set->syntax->is_sequence) {
    context.Error(span, "the sequence `{0}` cannot be an entry of a typelist",
                  entry.set->name);
  } else {
    if (entry.set) std::ignore = EntriesOf(context, *entry.set);
    return entry;
  }
  return {.name = entry.name, .type = context.types.Error()};
}

std::optional<std::string> CheckClosureBound(Context& context,
                                             const TypeScope& scope,
                                             const Type* type,
                                             const ast::Bound& bound) {
  TypeList wanted;
  for (const ast::Type* param : bound.args) {
    wanted.push_back(ResolveParamType(context, scope, {.type = param}));
  }
  wanted.push_back(ResolveType(context, scope, *bound.result));
  auto spell = [](llvm::ArrayRef<const Type*> types) {
    return "Fn(" + ListNames(types.drop_back()) + ") -> " +
           NameOf(types.back());
  };
  if (!type->Is(TypeKind::kClosure)) {
    return llvm::formatv("expected a closure `{0}`, found `{1}`", spell(wanted),
                         NameOf(type));
  }
  const Instance& call = *type->members.call;
  TypeList found;
  for (const Variable* param : llvm::drop_begin(call.params)) {
    found.push_back(param->type);
  }
  found.push_back(call.result);
  const Type* error = context.types.Error();
  if (found == wanted || llvm::is_contained(found, error) ||
      llvm::is_contained(wanted, error)) {
    return std::nullopt;
  }
  return llvm::formatv("expected a closure `{0}`, found `{1}`", spell(wanted),
                       spell(found));
}

std::optional<std::string> CheckTraitBound(Context& context,
                                           const TypeScope& scope,
                                           const Type* type,
                                           const ast::Bound& bound) {
  TraitRef ref = ResolveTrait(context, scope, bound);
  if (!ref.trait) return std::nullopt;
  if (!Implements(context, type, *ref.trait, ref.args)) {
    return llvm::formatv(
        "`{0}` does not implement `{1}{2}`", NameOf(type), ref.trait->name,
        ref.args.empty() ? "" : "<" + ListNames(ref.args) + ">");
  }
  AppliedImpl applied = FindImpl(context, type, *ref.trait, ref.args);
  for (const ast::AssociatedBinding& binding : bound.bindings) {
    const Type* wanted = ResolveType(context, scope, *binding.type);
    const Type* found = applied
                            ? AssociatedTypeIn(context, *applied.impl,
                                               applied.args, binding.name.text)
                            : nullptr;
    if (found && found != wanted && !found->IsError() && !wanted->IsError()) {
      return llvm::formatv("`{0}.{1}` is `{2}`, where `{3}` is needed",
                           NameOf(type), binding.name.text, NameOf(found),
                           NameOf(wanted));
    }
  }
  return std::nullopt;
}

bool MentionsSelf(const ast::Type* syntax) {
  if (!syntax) return false;
  if (const auto* named = llvm::dyn_cast<ast::NamedType>(syntax)) {
    return named->path[0].text == "Self" ||
           llvm::any_of(named->args, MentionsSelf);
  }
  if (const auto* optional = llvm::dyn_cast<ast::OptionalType>(syntax)) {
    return MentionsSelf(optional->value);
  }
  if (const auto* view = llvm::dyn_cast<ast::ViewType>(syntax)) {
    return MentionsSelf(view->element);
  }
  const auto* tuple = llvm::dyn_cast<ast::TupleType>(syntax);
  return tuple && llvm::any_of(tuple->elements, MentionsSelf);
}

/// Why `trait` cannot be called through a table, or an empty string.
std::string DescribeDynObstacle(const Trait& trait) {
  const ast::Members& members = trait.syntax->members;
  if (!members.types.empty()) {
    return llvm::formatv("it has the associated type `{0}`",
                         members.types[0].name.text);
  }
  for (const ast::FunctionDecl* method : members.functions) {
    llvm::StringRef name = method->name.text;
    bool mentions_self = MentionsSelf(method->result);
    bool is_generic = !method->generics.params.empty() ||
                      llvm::isa_and_present<ast::ImplType>(method->result);
    for (const ast::Param& param : method->params) {
      mentions_self |= param.name.text != "self" && MentionsSelf(param.type);
      is_generic |=
          param.is_pack || llvm::isa_and_present<ast::ImplType>(param.type);
    }
    if (mentions_self) {
      return llvm::formatv("`{0}` mentions `Self` other than as its receiver",
                           name);
    }
    if (is_generic) return llvm::formatv("`{0}` is generic", name);
  }
  return {};
}

}  // namespace

TraitRef ResolveTrait(Context& context, const TypeScope& scope,
                      const ast::Bound& syntax) {
  const Module& from = *scope.module;
  if (syntax.result || syntax.path.empty()) {
    context.Error(syntax.span, "a closure bound cannot stand here");
    return {};
  }
  const ast::Name& name = syntax.path.back();
  if (RefuseReservedName(context, from, name)) return {};
  TraitRef ref = {LookupPath(context, context.trait_names, from, syntax.path),
                  {}};
  if (!ref.trait) {
    ReportUnknown(context, "trait", name, [&] {
      std::vector<llvm::StringRef> known;
      AddVisibleNames(context.trait_names, from, known);
      return known;
    });
    return {};
  }
  if (size_t count = ref.trait->params.size(); syntax.args.size() != count) {
    context.Error(syntax.span, "`{0}` takes {1} type argument{2}, found {3}",
                  name.text, count, count == 1 ? "" : "s", syntax.args.size());
    return {};
  }
  for (const ast::Type* arg : syntax.args) {
    ref.args.push_back(ResolveType(context, scope, *arg));
    if (ref.args.back()->IsError()) return {};
  }
  for (const ast::AssociatedBinding& binding : syntax.bindings) {
    if (!ref.trait->syntax ||
        llvm::none_of(ref.trait->syntax->members.types,
                      [&](const ast::AssociatedBinding& member) {
                        return member.name.text == binding.name.text;
                      })) {
      context.Error(binding.name.span, "`{0}` has no associated type `{1}`",
                    name.text, binding.name.text);
    }
  }
  return ref;
}

const Typelist* FindTypelist(Context& context, const Module& from,
                             const ast::Bound& syntax) {
  if (syntax.result || syntax.path.empty()) return nullptr;
  const Typelist* list =
      LookupPath(context, context.typelist_names, from, syntax.path);
  // A program's trait shadows a typelist of the library.
  if (list && list->module->is_library && !from.is_library &&
      HasVisible(context.trait_names, from, list->name)) {
    return nullptr;
  }
  return list;
}

llvm::ArrayRef<Typelist::Entry> EntriesOf(Context& context,
                                          const Typelist& list) {
  if (list.progress != Progress::kNotStarted) return list.entries;
  list.progress = Progress::kStarted;
  if (list.syntax->entries.empty()) {
    context.Error(list.span, "typelist `{0}` is empty", list.name);
    list.entries.push_back({.type = context.types.Error()});
  }
  for (const ast::Field& syntax : list.syntax->entries) {
    Typelist::Entry entry = ResolveEntry(context, list, syntax);
    for (const Typelist::Entry& earlier : list.entries) {
      if (!list.syntax->is_sequence && entry.type && !entry.type->IsError() &&
          earlier.type == entry.type) {
        context.Error(syntax.type->span, "`{0}` is already in this set",
                      entry.type);
      } else if (!entry.name.empty() && earlier.name == entry.name) {
        context.Error(syntax.name.span, "`{0}` is declared twice", entry.name);
      }
    }
    list.entries.push_back(entry);
  }
  list.progress = Progress::kDone;
  return list.entries;
}

TypeScope TraitScope(const Trait& trait, llvm::ArrayRef<const Type*> args,
                     const Type* self) {
  TypeScope scope = BindScope(*trait.module, trait.params, args);
  scope.self = self;
  scope.is_pattern |= self->is_pattern;
  return scope;
}

AppliedImpl FindImpl(Context& context, const Type* type, const Trait& trait,
                     llvm::ArrayRef<const Type*> args) {
  if (context.impl_search_depth > limits::kGenericDepth) return {};
  // The empty entry answers a search that comes back to itself.
  auto [cached, is_new] =
      context.impl_cache.try_emplace({type, &trait, TypeList(args)});
  if (!is_new) return cached->second;
  llvm::SaveAndRestore depth(context.impl_search_depth,
                             context.impl_search_depth + 1);

  auto rank = [](const Impl& impl) {
    return std::tuple(!impl.module->is_library, !impl.target->is_pattern,
                      impl.target->weight);
  };
  AppliedImpl best;
  for (const Impl* impl : trait.impls_by_target.For(type->decl)) {
    TypeList impl_args;
    if ((!best || rank(*impl) > rank(*best.impl)) &&
        Applies(context, *impl, type, args, impl_args)) {
      best = {impl, impl_args};
    }
  }
  return cached->second = best;
}

bool Implements(Context& context, const Type* type, const Trait& trait,
                llvm::ArrayRef<const Type*> args) {
  if (type->IsError() || InClass(type, trait.type_class)) return true;
  if (type->Is(TypeKind::kDyn)) {
    std::vector<std::pair<const Trait*, TypeList>> traits;
    AddWithSupertraits(context, *type->trait, type->args, type, traits);
    return llvm::is_contained(traits, std::pair(&trait, TypeList(args)));
  }
  return static_cast<bool>(FindImpl(context, type, trait, args));
}

bool Accepts(Context& context, const Typelist::Entry& entry, const Type* type) {
  if (entry.trait) return Implements(context, type, *entry.trait);
  if (entry.set) {
    return llvm::any_of(EntriesOf(context, *entry.set),
                        [&](const Typelist::Entry& inner) {
                          return Accepts(context, inner, type);
                        });
  }
  if (entry.type == context.types.Ptr() && type->IsTypedPointer()) return true;
  return entry.type == type || entry.type->IsError() || type->IsError();
}

std::optional<UnmetBound> FindUnmetBound(Context& context,
                                         const TypeScope& scope,
                                         const Type* type,
                                         const ast::Bound& bound) {
  if (type->IsError()) return std::nullopt;
  std::optional<std::string> message;
  if (bound.result) {
    message = CheckClosureBound(context, scope, type, bound);
  } else if (const Typelist* list =
                 FindTypelist(context, *scope.module, bound)) {
    if (!Accepts(context, {.set = list}, type)) {
      message = llvm::formatv("`{0}` is not in the typelist `{1}`",
                              NameOf(type), list->name);
    }
  } else {
    message = CheckTraitBound(context, scope, type, bound);
  }
  if (!message) return std::nullopt;
  return UnmetBound{std::move(*message), bound.span};
}

std::optional<UnmetBound> FindUnmetBound(Context& context,
                                         const TypeScope& scope,
                                         llvm::ArrayRef<GenericParam> params) {
  for (const TypeScope::Binding& binding : scope.bindings) {
    if (!llvm::is_contained(llvm::make_pointer_range(params), binding.param)) {
      continue;
    }
    for (const ast::Bound* bound : binding.param->bounds) {
      if (auto unmet = FindUnmetBound(context, scope, binding.type, *bound)) {
        return unmet;
      }
    }
  }
  return std::nullopt;
}

void ReportUnmetBound(Context& context, Span span, const UnmetBound& unmet) {
  context.Error(span, "{0}", unmet.message)
      .Note(unmet.span, "this bound needs it");
}

const Type* ResolveAssociatedType(Context& context, const TypeScope& scope,
                                  const Type* base, const ast::Name& name) {
  if (scope.impl && base == scope.self) {
    if (const Type* type = AssociatedTypeIn(context, *scope.impl,
                                            scope.impl_args, name.text)) {
      return type;
    }
  }
  if (base->is_pattern) return context.types.Projection();
  for (const Impl& impl : context.program.impls) {
    TypeList args;
    if (impl.syntax->members.types.empty() || !impl.target ||
        !Applies(context, impl, base, {}, args)) {
      continue;
    }
    if (const Type* type = AssociatedTypeIn(context, impl, args, name.text)) {
      return type;
    }
  }
  context.Error(name.span, "`{0}` has no associated type `{1}`", base,
                name.text);
  return context.types.Error();
}

const Type* ResolveDyn(Context& context, const TypeScope& scope,
                       const ast::DynType& syntax) {
  TraitRef ref = ResolveTrait(context, scope, syntax.bound);
  if (!ref.trait) return context.types.Error();
  const Type* dyn = context.types.Dyn(*ref.trait, ref.args);
  std::vector<std::pair<const Trait*, TypeList>> traits;
  AddWithSupertraits(context, *ref.trait, ref.args, dyn, traits);
  std::string obstacle =
      traits.empty() ? "it has no methods" : DescribeDynObstacle(*ref.trait);
  if (obstacle.empty()) return dyn;
  context
      .Error(syntax.span, "`{0}` cannot be used with `dyn`: {1}",
             ref.trait->name, obstacle)
      .Note({}, "`impl {0}` takes any type that implements it",
            ref.trait->name);
  return context.types.Error();
}

std::vector<DynMethod> DynMethodsOf(Context& context, const Type* dyn) {
  std::vector<std::pair<const Trait*, TypeList>> traits;
  AddWithSupertraits(context, *dyn->trait, dyn->args, dyn, traits);
  std::vector<DynMethod> methods;
  for (const auto& [trait, args] : traits) {
    if (!DescribeDynObstacle(*trait).empty()) continue;
    for (const ast::FunctionDecl* method : trait->syntax->members.functions) {
      if (!method->params.empty() && method->params[0].name.text == "self") {
        methods.push_back({trait, args, method});
      }
    }
  }
  return methods;
}

}  // namespace refract::check
