#include "toolchain/check/validate.h"

#include <map>
#include <tuple>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "toolchain/check/calls/foreign.h"
#include "toolchain/check/globals.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/traits.h"
#include "toolchain/check/validate_traits.h"

namespace refract::check {
namespace {

void ValidateBound(Context& context, const TypeScope& scope,
                   const ast::Bound& bound) {
  if (bound.result) {
    for (const ast::Type* param : bound.args)
      ResolveType(context, scope, *param);
  } else if (!FindTypelist(context, *scope.module, bound)) {
    ResolveTrait(context, scope, bound);
  }
}

void ValidateProperty(Context& context, const Function& function) {
  const ast::FunctionDecl& syntax = *function.syntax;
  const Type* result = SignatureOf(context, function).result;
  if (result->IsMoveOnly()) {
    context
        .Error(syntax.result->span, "a property cannot give an owned `{0}`",
               result)
        .Note({}, "make it an `fn`");
  }
}

void ValidateMarkers(Context& context, const Function& function) {
  const ast::Markers& markers = function.syntax->markers;
  const ast::Placement& placement = markers.placement;
  if (markers.is_test &&
      (!function.syntax->params.empty() || function.syntax->result ||
       IsTemplate(context, function))) {
    context.Error(function.span, "a `test fn` has no parameters and no result");
  }
  if (placement.is_export &&
      (function.block || IsTemplate(context, function))) {
    context.Error(function.span,
                  "a generic or nested function has no one symbol to `export`");
  }
}

void ValidateFunction(Context& context, const Function& function) {
  const ast::FunctionDecl& syntax = *function.syntax;
  const Signature& signature = SignatureOf(context, function);
  ValidateParamNames(context, *function.module, syntax.params);
  ValidateMarkers(context, function);
  TypeScope scope = FunctionScope(
      context, function, ParamPatterns(context, signature.params.size()));
  scope.is_pattern = true;
  ValidateBounds(context, scope, signature.params);
  for (const PackParam& pack : signature.packs) {
    for (const ast::Bound* bound : pack.bounds) {
      ValidateBound(context, scope, *bound);
    }
  }
  if (syntax.is_property) ValidateProperty(context, function);
  if (syntax.is_extern) ValidateForeign(context, function);
}

bool HasBounds(llvm::ArrayRef<GenericParam> params) {
  return llvm::any_of(
      params, [](const GenericParam& param) { return !param.bounds.empty(); });
}

/// Whether bounds or packs may tell it apart from one with the same types.
bool IsConditional(const Function& function, const Signature& signature) {
  return !signature.packs.empty() || HasBounds(signature.params) ||
         (function.impl && HasBounds(function.impl->params));
}

template <typename T>
bool DeclaredIn(const NameTable<T>& table, const Module& module,
                llvm::StringRef name) {
  return llvm::any_of(Declarations(table, name), [&](const T* entity) {
    return entity->module->whole == &module;
  });
}

void ValidateImports(Context& context, const Module& importer) {
  // A library path may stand for several modules, and one of them is enough.
  std::map<uint32_t, std::pair<ast::Name, bool>> found;
  for (const auto& [module, import] : importer.imports) {
    for (const ast::Name& name : import.names) {
      auto& [selected, exists] = found[name.span.begin];
      selected = name;
      exists |= DeclaredIn(context.function_names, *module, name.text) ||
                DeclaredIn(context.type_names, *module, name.text) ||
                DeclaredIn(context.trait_names, *module, name.text) ||
                DeclaredIn(context.typelist_names, *module, name.text) ||
                DeclaredIn(context.global_names, *module, name.text);
    }
  }
  for (const auto& [name, exists] : llvm::make_second_range(found)) {
    if (exists) continue;
    context.Error(name.span, "`{0}` is neither a module nor declared in one",
                  name.text);
  }
}

/// Every `extern let` of one name is one symbol.
void ValidateForeignGlobal(Context& context, const Global& global) {
  for (const Global* other : Declarations(context.global_names, global.name)) {
    // A package's own names are no concern of the program's.
    if (other->module->is_library || other == &global ||
        (other->module->origin != global.module->origin &&
         !other->syntax->is_extern)) {
      continue;
    }
    ResolveGlobal(context, *other);
    if (!other->syntax->is_extern || other->type != global.type) {
      context
          .Error(global.span, "`{0}` does not agree with its other declaration",
                 global.name)
          .Note(other->span, "that is here");
    }
  }
}

/// An exported name is a symbol of the whole program.
void ValidateExports(Context& context) {
  llvm::StringMap<Span> exported;
  auto add = [&](const Entity& entity) {
    if (auto [first, is_new] = exported.try_emplace(entity.name, entity.span);
        !is_new) {
      context.Error(entity.span, "`{0}` is exported twice", entity.name)
          .Note(first->second, "the other is here");
    }
  };
  for (const Function& function : context.program.functions) {
    if (function.syntax->markers.placement.is_export) add(function);
  }
  for (const Global& global : context.program.globals) {
    if (global.syntax->placement.is_export) add(global);
  }
}

/// Calls `visit` for those of `all` that this compilation answers for.
template <typename T, typename Visit>
void ForEachOwn(Context& context, const std::deque<T>& all,
                const Visit& visit) {
  // Visiting may add more, which answer for themselves.
  for (size_t i = 0, count = all.size(); i < count; ++i) {
    if (IsUnderCheck(context, *all[i].module)) visit(all[i]);
  }
}

}  // namespace

bool IsUnderCheck(const Context& context, const Module& module) {
  return &module != &context.program.modules.front() &&
         (module.is_library ? module.code == Code::kLibrary
                            : module.code != Code::kPrebuilt);
}

void ValidateDeclarations(Context& context) {
  Program& program = context.program;
  std::vector<const Function*> functions;
  ForEachOwn(context, program.functions, [&](const Function& function) {
    if (!function.is_inherited) functions.push_back(&function);
  });
  for (const Module& module : program.modules) {
    if (IsUnderCheck(context, module)) ValidateImports(context, module);
  }
  ForEachOwn(context, program.typelists, [&](const Typelist& list) {
    std::ignore = EntriesOf(context, list);
  });
  ForEachOwn(context, program.traits,
             [&](const Trait& trait) { ValidateTrait(context, trait); });
  ForEachOwn(context, program.type_decls, [&](const TypeDecl& decl) {
    if (decl.params.empty()) MembersOf(context, context.types.Named(decl, {}));
    ValidateBounds(context, PatternScope(context, *decl.module, decl.params),
                   decl.params);
  });
  ForEachOwn(context, program.globals, [&](const Global& global) {
    ResolveGlobal(context, global);
    if (global.syntax->is_extern) ValidateForeignGlobal(context, global);
  });
  ForEachOwn(context, program.impls,
             [&](const Impl& impl) { ValidateImpl(context, impl); });
  for (const Trait& trait : program.traits) ValidateCoherence(context, trait);
  ValidateFunctions(context, functions);
  ValidateExports(context);
}

void ValidateFunctions(Context& context,
                       llvm::ArrayRef<const Function*> functions) {
  // Methods of different trait impls never clash, nor does a C function with a
  // Prismio one.
  using Key = std::tuple<const Module*, llvm::StringRef, const Impl*,
                         const Type*, size_t, TypeList, bool>;
  std::map<Key, const Function*> seen;
  for (const Function* function : functions) {
    ValidateFunction(context, *function);
    const Signature& signature = SignatureOf(context, *function);
    if (function->syntax->is_extern || IsConditional(*function, signature) ||
        llvm::is_contained(signature.fixed, context.types.Error())) {
      continue;
    }
    Key key = {function->module,
               function->name,
               function->trait() ? function->impl : nullptr,
               function->IsTypeLevel() ? function->impl->target : nullptr,
               signature.params.size(),
               signature.fixed,
               function->syntax->markers.is_test};
    if (auto [first, is_new] = seen.emplace(key, function); !is_new) {
      context
          .Error(function->span, "`{0}` is declared twice",
                 DescribeSignature(context, *function))
          .Note(first->second->span, "the first declaration is here");
    }
  }
}

void ValidateParamNames(Context& context, const Module& module,
                        ast::List<ast::Param> params) {
  llvm::StringSet<> names;
  for (const ast::Param& param : params) {
    const ast::Name& name = param.name;
    RefuseReservedName(context, module, name);
    if (!names.insert(name.text).second && name.text != "_") {
      context.Error(name.span, "the parameter `{0}` is declared twice",
                    name.text);
    }
  }
}

void ValidateBounds(Context& context, const TypeScope& scope,
                    llvm::ArrayRef<GenericParam> params) {
  for (const GenericParam& param : params) {
    for (const ast::Bound* bound : param.bounds) {
      ValidateBound(context, scope, *bound);
    }
  }
}

}  // namespace refract::check
