#include "toolchain/check/lookup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "toolchain/base/suggest.h"
#include "toolchain/check/library_names.h"

namespace refract::check {
namespace {

/// The groups in which a name is sought, nearest first.
enum class Group : uint8_t {
  kOwnFile,
  kImportedProgram,
  kImportedLibrary,
  kOwnPackage,
  kProgram,
  kLibrary,
  kPrelude,
  /// All of a package is loaded once any of it is imported, so the rest must
  /// hide nothing.
  kDependency,
};

/// Whether `from` was written with `owner` in view. What it was not cannot
/// change the meaning of its names, or prebuilt code would not fit its source.
bool Knows(const Module& from, const Module& owner) {
  if (owner.is_library || from.is_library) return owner.is_library;
  if (owner.origin == from.origin) return true;
  return owner.origin && !owner.is_build &&
         (!from.origin ||
          from.origin->dependencies.contains(owner.origin->root));
}

/// Whether generic code reaches a `function` that it does not know: one of the
/// methods that come with its type arguments.
bool ComesWithArgument(const Function& function, const Module& from) {
  if (function.trait() && Knows(from, *function.trait()->module)) return true;
  const TypeDecl* target =
      function.impl ? function.impl->target->decl : nullptr;
  return !from.is_library && target && !Knows(from, *target->module) &&
         function.visibility == ast::Visibility::kPublic;
}

bool IsWeakFor(const Module& module, const Module& from) {
  return from.is_library ? module.is_extension && !from.is_extension
                         : module.is_weak;
}

/// Whether `entity` is weak, and its name means something else to `from`.
bool Yields(const Entity& entity, const Module& from) {
  return IsWeakFor(*entity.module, from) &&
         (from.qualifiers.contains(entity.name.str()) ||
          llvm::any_of(entity.rivals, [&](const Entity* rival) {
            return IsVisible(rival->visibility, *rival->module, from);
          }));
}

const Import* FindImport(const Module& from, const Module& module) {
  auto it = from.imports.find(module.whole);
  return it == from.imports.end() ? nullptr : &it->second;
}

bool Gives(const Import& import, llvm::StringRef name) {
  return import.is_whole ||
         llvm::any_of(import.names, [&](const ast::Name& selected) {
           return selected.text == name;
         });
}

Group GroupOf(const Entity& entity, const Module& from) {
  const Module& module = *entity.module;
  if (&module == &from) return Group::kOwnFile;
  if (const Import* import = FindImport(from, module);
      import && Gives(*import, entity.name)) {
    return module.is_library ? Group::kImportedLibrary
                             : Group::kImportedProgram;
  }
  if (module.is_library) {
    return module.is_prelude ? Group::kPrelude : Group::kLibrary;
  }
  if (module.origin != from.origin) return Group::kDependency;
  return InSamePackage(module, from) ? Group::kOwnPackage : Group::kProgram;
}

/// "struct " or "enum " for a type, as messages about visibility name them.
llvm::StringRef KindPrefix(const Context& context, const Entity& entity) {
  for (const TypeDecl* type : Declarations(context.type_names, entity.name)) {
    if (type != &entity) continue;
    if (type->struct_syntax) return "struct ";
    return type->IsCodeset() ? "codeset " : "enum ";
  }
  return "";
}

}  // namespace

bool InSamePackage(const Module& left, const Module& right) {
  return left.is_library == right.is_library && left.origin == right.origin &&
         left.package == right.package;
}

bool IsVisible(ast::Visibility visibility, const Module& owner,
               const Module& from) {
  return Knows(from, owner) && Permits(visibility, owner, from);
}

bool IsInView(const Entity& entity, const Module& from) {
  return IsVisible(entity.visibility, *entity.module, from) &&
         !Yields(entity, from);
}

bool Permits(ast::Visibility visibility, const Module& owner,
             const Module& from) {
  switch (visibility) {
    case ast::Visibility::kPublic:
      return true;
    case ast::Visibility::kInternal:
      return InSamePackage(owner, from);
    default:
      return &owner == &from;
  }
}

llvm::StringRef DescribeHidden(ast::Visibility visibility) {
  return visibility == ast::Visibility::kInternal
             ? "internal to the package that declares it"
             : "private to the file that declares it";
}

Qualifier FindQualifier(const Context& context, const Module& from,
                        llvm::ArrayRef<ast::Name> path) {
  std::string dotted = llvm::join(
      llvm::map_range(path, [](const ast::Name& name) { return name.text; }),
      ".");
  if (auto it = from.qualifiers.find(dotted); it != from.qualifiers.end()) {
    return it->second;
  }
  std::vector<std::string> paths = LibraryModulesNamed(context, dotted);
  if (paths.empty()) {
    std::string own = from.origin ? from.origin->root + "." + dotted : dotted;
    paths.push_back(context.modules.contains(own) ? own : dotted);
  }
  Qualifier modules;
  for (const std::string& each : paths) {
    auto it = context.modules.find(each);
    if (it != context.modules.end() && Knows(from, *it->second)) {
      modules.push_back(it->second->whole);
    }
  }
  return modules;
}

const Entity* ChooseEntity(Context& context, const Module& from,
                           const ast::Name& name, const Qualifier& qualifier,
                           llvm::ArrayRef<const Entity*> declarations) {
  const Entity* best = nullptr;
  const Entity* rival = nullptr;
  const Entity* hidden = nullptr;
  for (const Entity* entity : declarations) {
    const Module& module = *entity->module;
    if (qualifier.empty() ? Yields(*entity, from)
                          : !llvm::is_contained(qualifier, module.whole)) {
      continue;
    }
    if (!IsVisible(entity->visibility, module, from)) {
      // The standard library's hidden names do not exist for other code.
      if (Knows(from, module) && module.is_library == from.is_library)
        hidden = entity;
    } else if (!best || GroupOf(*entity, from) < GroupOf(*best, from)) {
      best = entity;
      rival = nullptr;
    } else if (GroupOf(*entity, from) == GroupOf(*best, from)) {
      rival = entity;
    }
  }
  if (rival) {
    context
        .Error(name.span, "`{0}` is ambiguous: both `{1}` and `{2}` declare it",
               name.text, best->module->path, rival->module->path)
        .Note({}, "write `{0}.{1}` to choose", best->module->path, name.text);
  }
  if (best || !hidden) return best;
  context
      .Error(name.span, "{0}`{1}` is {2}", KindPrefix(context, *hidden),
             name.text, DescribeHidden(hidden->visibility))
      .Note(hidden->span, "mark it `public` to use it here");
  return hidden;
}

bool IsLibraryType(const Type* type, llvm::StringRef name) {
  return type->decl && type->decl->module->is_library &&
         type->decl->name == name;
}

const TypeDecl* FindNested(const TypeDecl& owner, llvm::StringRef name) {
  auto it = llvm::find_if(
      owner.nested, [&](const TypeDecl* type) { return type->name == name; });
  return it == owner.nested.end() ? nullptr : *it;
}

Reach ReachOf(const Function& function, const Module& from) {
  const Module& module = *function.module;
  if (function.builtin) {
    return from.may_use_builtins ? Reach::kOrdinary : Reach::kNone;
  }
  if (!Knows(from, module)) {
    return ComesWithArgument(function, from) ? Reach::kOrdinary : Reach::kNone;
  }
  if (!IsVisible(function.visibility, module, from)) return Reach::kNone;
  if (&module == &from) return Reach::kOrdinary;

  Reach fallback = module.is_prelude ? Reach::kPrelude : Reach::kNone;
  if (const Import* import = FindImport(from, module)) {
    return Gives(*import, function.name) ? Reach::kOrdinary : fallback;
  }
  if (InSamePackage(module, from)) return Reach::kOrdinary;
  if (function.impl && (!module.is_prelude || module.whole->is_imported)) {
    return Reach::kOrdinary;
  }
  return fallback;
}

Reach Weakened(Reach reach, const Function& function, const Module& from) {
  return reach != Reach::kNone && IsWeakFor(*function.module, from)
             ? Reach::kLastResort
             : reach;
}

bool RefuseReservedName(Context& context, const Module& from,
                        const ast::Name& name) {
  if (from.may_use_builtins || !name.text.starts_with("__builtin_")) {
    return false;
  }
  context.Error(name.span,
                "names that start with `__builtin_` are reserved for a file "
                "that starts with `unsafe module`");
  return true;
}

void SuggestName(Diagnostic& diagnostic, llvm::StringRef name,
                 llvm::ArrayRef<llvm::StringRef> known) {
  llvm::StringRef near = NearestName(name, known);
  if (!near.empty() && near != name) {
    diagnostic.Note({}, "did you mean `{0}`?", near);
  }
}

void SuggestImport(Diagnostic& diagnostic, const std::string& module) {
  diagnostic.Note({}, "add `import {0}`", module);
  diagnostic.notes.back().add_import = module;
}

void ReportUnimported(Context& context, const ast::Name& name,
                      const std::string& module) {
  SuggestImport(
      context.Missing(name,
                      "`{0}` is declared in `{1}`, which this file does not "
                      "import",
                      name.text, module),
      module);
}

void ReportUnknown(Context& context, llvm::StringRef what,
                   const ast::Name& name,
                   llvm::function_ref<std::vector<llvm::StringRef>()> known) {
  if (context.diagnostics.error_count() >= kErrorsWithSuggestions) {
    context.Missing(name, "unknown {0} `{1}`", what, name.text);
    return;
  }
  std::string module = FindInUnloadedLibrary(context, name.text);
  if (module.empty()) {
    SuggestName(context.Missing(name, "unknown {0} `{1}`", what, name.text),
                name.text, known());
    return;
  }
  ReportUnimported(context, name, module);
}

}  // namespace refract::check
