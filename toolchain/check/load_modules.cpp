#include "toolchain/check/load_modules.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/suggest.h"

namespace refract::check {
namespace {

constexpr auto kPrelude = std::to_array<llvm::StringLiteral>(
    {"std.copy", "std.default", "std.display", "std.eq", "std.iter", "std.key",
     "std.map", "std.number_text", "std.option", "std.ord", "std.pointer",
     "std.string", "std.tuple", "std.unicode", "std.vec"});

/// Modules written as several files: `std.vec_sort` is a part of `std.vec`.
constexpr auto kSplitModules = std::to_array<llvm::StringLiteral>(
    {"std.map", "std.mem", "std.raw", "std.string", "std.unicode", "std.vec"});

/// Prismio's modules that this library lacks.
constexpr auto kAbsentModules = std::to_array<llvm::StringLiteral>(
    {"std.asm", "std.fs", "std.input", "std.json", "std.poll", "std.port",
     "std.process", "std.syscall", "std.term", "std.time"});

/// An import path without its "std.", and the modules that it gives. Printing
/// lives in `io`, and comes with every module that Prismio gives it with.
struct Alias {
  llvm::StringLiteral path;
  llvm::StringLiteral modules;
};

constexpr auto kAliases = std::to_array<Alias>({
    {"collections", "vec map"},
    {"collections.map", "map"},
    {"collections.vec", "vec"},
    {"core",
     "vec map option tuple copy eq ord default key iter display number_text "
     "io"},
    {"core.copy", "copy"},
    {"core.default", "default"},
    {"core.display", "display io"},
    {"core.eq", "eq"},
    {"core.iter", "iter"},
    {"core.key", "key"},
    {"core.map", "map"},
    {"core.number", "number_text io"},
    {"core.option", "option"},
    {"core.ord", "ord"},
    {"core.tuple", "tuple"},
    {"core.vec", "vec"},
    {"display", "display io"},
    {"encoding.json", "json"},
    {"fmt", "display number_text io"},
    {"fmt.display", "display io"},
    {"fmt.number", "number_text io"},
    {"io.input", "input"},
    {"io.poll", "poll"},
    {"number_text", "number_text io"},
    {"sys", "raw asm port syscall errno"},
    {"sys.asm", "asm"},
    {"sys.errno", "errno"},
    {"sys.port", "port"},
    {"sys.raw", "raw"},
    {"sys.syscall", "syscall"},
    {"task.poll", "poll"},
});

/// The module that the library file `path` is a part of.
llvm::StringRef WholeOf(llvm::StringRef path) {
  llvm::StringRef stem = path.split('_').first;
  return llvm::is_contained(kSplitModules, stem) ? stem : path;
}

std::string Dotted(llvm::ArrayRef<ast::Name> path) {
  return llvm::join(
      llvm::map_range(path, [](const ast::Name& name) { return name.text; }),
      ".");
}

std::string Slashed(std::string path) {
  std::ranges::replace(path, '.', '/');
  return path;
}

/// Whether a program could mean a member of `impl` without loading its module.
bool IsForKnownType(const Context& context, const ast::ImplDecl& impl) {
  const auto* target = llvm::dyn_cast<ast::NamedType>(impl.target);
  if (!target || !impl.generics.params.empty()) return true;
  llvm::StringRef name = target->path.back().text;
  return context.types.FindBuiltin(name) ||
         llvm::any_of(
             Declarations(context.type_names, name),
             [](const TypeDecl* type) { return type->module->is_library; });
}

class Loader {
 public:
  explicit Loader(Context& context) : context_(context), tree_(context.tree) {}

  bool Run() {
    Module& builtins = Add("<builtins>", tree_.LoadBuiltins());
    builtins.is_library = true;
    if (tree_.entry_path().empty()) {
      for (const auto& [path, text] : tree_.library()) LoadLibrary(path);
    } else {
      llvm::StringRef name = tree_.EntryName();
      context_.program.entry =
          LoadFile(llvm::sys::path::stem(name).str(), name, Span());
    }
    for (llvm::StringRef path : kPrelude) {
      if (tree_.library().contains(path)) LoadLibrary(path);
    }
    // Following imports adds modules, so this cannot use an iterator.
    std::deque<Module>& modules = context_.program.modules;
    for (size_t next = 0; next < modules.size();) {
      FollowImports(modules[next++]);
    }
    CheckAliases();
    return !context_.diagnostics.HasErrors();
  }

 private:
  Module& Add(const std::string& path, const ParsedFile& file) {
    for (const Diagnostic& diagnostic : file.diagnostics.all()) {
      context_.diagnostics.Add(diagnostic);
    }
    Module& module = context_.program.modules.emplace_back();
    module.path = path;
    module.file = file.syntax.get();
    OpenPlatformBlocks(module, module.file->decls);
    context_.modules[path] = &module;
    return module;
  }

  void OpenPlatformBlocks(Module& module, ast::List<const ast::Decl*> decls) {
    for (const ast::Decl* decl : decls) {
      const auto* block = llvm::dyn_cast<ast::PlatformDecl>(decl);
      if (!block) {
        module.decls.push_back(decl);
      } else if (block->system == context_.target.system) {
        OpenPlatformBlocks(module, block->decls);
      }
    }
  }

  Module* Find(llvm::StringRef path) const {
    auto it = context_.modules.find(path);
    return it == context_.modules.end() ? nullptr : it->second;
  }

  /// Loads a module with all its parts, and answers the main one.
  Module* LoadLibrary(llvm::StringRef part) {
    llvm::StringRef path = WholeOf(part);
    if (Module* loaded = Find(path)) return loaded;
    Module* whole = nullptr;
    for (auto it = tree_.library().find(path);
         it != tree_.library().end() && WholeOf(it->first) == path; ++it) {
      Module& module = Add(it->first, tree_.LoadLibraryModule(it->first));
      if (!whole) whole = &module;
      module.whole = whole;
      module.package = "std";
      module.is_library = true;
      module.is_prelude = llvm::is_contained(kPrelude, path);
      module.may_use_builtins = module.file->unsafe_marker.IsValid();
    }
    return whole;
  }

  Module* LoadFile(const std::string& path, llvm::StringRef relative,
                   Span span) {
    if (Module* loaded = Find(path)) return loaded;
    llvm::Expected<const ParsedFile&> file = tree_.LoadFile(relative);
    if (!file) {
      context_.diagnostics.Error(
          kUnreadableCode, span, "cannot read `{0}`: {1}",
          span.IsValid() ? relative.str() : tree_.entry_path(),
          llvm::toString(file.takeError()));
      return nullptr;
    }
    Module& module = Add(path, *file);
    module.package = llvm::sys::path::parent_path(relative);
    if (Span marker = module.file->unsafe_marker; marker.IsValid()) {
      module.may_use_builtins = true;
      if (!context_.options.allow_unsafe_modules) {
        context_.Error(marker, "`unsafe module` is not allowed in this build")
            .Note({}, "pass `--allow-unsafe-modules` to trust this file");
      }
    }
    return &module;
  }

  Module* LoadFile(const std::string& path, Span span) {
    return LoadFile(path, Slashed(path) + ".psm", span);
  }

  void FollowImports(Module& module) {
    std::set<llvm::StringRef> aliases;
    for (const ast::Decl* decl : module.decls) {
      const auto* import = llvm::dyn_cast<ast::ImportDecl>(decl);
      if (!import || import->path.empty()) continue;
      if (const ast::Name& alias = import->alias; !alias.text.empty()) {
        if (!aliases.insert(alias.text).second) {
          context_.Error(alias.span, "the alias `{0}` is used twice",
                         alias.text);
        }
        aliases_.push_back(import);
      }
      if (import->path[0].text == "std") {
        ImportFromLibrary(module, *import);
      } else {
        ImportFromProgram(module, *import);
      }
    }
  }

  void ImportFromLibrary(Module& module, const ast::ImportDecl& import) {
    std::string path = Dotted(import.path);
    if (path == "std") {
      RefuseAlias(import, "a folder");
      for (const auto& [name, text] : tree_.library()) {
        Connect(module, import, name, LoadLibrary(name), nullptr);
      }
      return;
    }
    const ast::Name* selected = nullptr;
    std::vector<std::string> names = LibraryModulesNamed(context_, path);
    if (names.empty() && !import.is_wildcard) {
      selected = &import.path.back();
      names = LibraryModulesNamed(context_, Dotted(import.path.drop_back()));
    }
    if (names.empty()) {
      ReportMissing(import, path,
                    llvm::to_vector_of<std::string>(
                        llvm::make_first_range(tree_.library())));
      return;
    }
    if (selected) path = Dotted(import.path.drop_back());
    // A group gives those of its modules that the library has.
    std::string first = names.front();
    std::erase_if(names, [&](const std::string& name) {
      return !tree_.library().contains(name);
    });
    if (names.empty())
      context_.Refuse(import.span, "the module `" + first + "`");
    for (const std::string& name : names) {
      Connect(module, import, path, LoadLibrary(name), selected);
    }
  }

  void ImportFromProgram(Module& module, const ast::ImportDecl& import) {
    std::string path = Dotted(import.path);
    std::string parent = Dotted(import.path.drop_back());
    if (!import.is_wildcard && tree_.IsFile(Slashed(path) + ".psm")) {
      Connect(module, import, path, LoadFile(path, import.span), nullptr);
    } else if (tree_.IsFolder(Slashed(path))) {
      RefuseAlias(import, "a folder");
      for (const std::string& stem : tree_.ListModules(Slashed(path))) {
        std::string child = llvm::formatv("{0}.{1}", path, stem);
        std::string file = llvm::formatv("{0}/{1}.psm", Slashed(path), stem);
        Connect(module, import, child, LoadFile(child, file, import.span),
                nullptr);
      }
    } else if (!import.is_wildcard && !parent.empty() &&
               tree_.IsFile(Slashed(parent) + ".psm")) {
      Connect(module, import, parent, LoadFile(parent, import.span),
              &import.path.back());
    } else if (path == "build") {
      context_.Refuse(import.span, "`import build`");
    } else {
      llvm::SmallVector<std::string> siblings;
      for (const std::string& stem : tree_.ListModules(Slashed(parent))) {
        siblings.push_back(
            llvm::join_items(parent.empty() ? "" : ".", parent, stem));
      }
      ReportMissing(import, path, siblings);
    }
  }

  /// Records that `module` imports `imported` under the qualifier `path`.
  void Connect(Module& module, const ast::ImportDecl& import,
               const std::string& path, Module* imported,
               const ast::Name* selected) {
    if (!imported) return;
    imported->is_imported |= !module.is_library;
    Import& record = module.imports[imported];
    module.qualifiers[path].push_back(imported);
    if (!selected) {
      record.is_whole = true;
      if (!import.alias.text.empty()) {
        module.qualifiers[import.alias.text.str()].push_back(imported);
      }
      return;
    }
    RefuseAlias(import, "one declaration");
    if (import.from_group) {
      context_
          .Error(selected->span, "`{0}` is not a module in `{1}`",
                 selected->text, path)
          .Note({},
                "a group lists files; for a declaration write "
                "`import {0}.{1}`",
                path, selected->text);
    }
    record.names.push_back(*selected);
  }

  void RefuseAlias(const ast::ImportDecl& import, llvm::StringRef what) {
    if (import.alias.text.empty()) return;
    context_.Error(import.alias.span,
                   "`as` renames a module, and this import names {0}", what);
  }

  void ReportMissing(const ast::ImportDecl& import, const std::string& path,
                     llvm::ArrayRef<std::string> known) {
    Diagnostic& error = context_.diagnostics.Error(
        kMissingModuleCode,
        import.path.front().span.To(import.path.back().span),
        "cannot find the module `{0}`", path);
    llvm::StringRef near =
        NearestName(path, llvm::to_vector_of<llvm::StringRef>(known));
    if (!near.empty() && near != path) {
      error.Note({}, "did you mean `{0}`?", near);
    } else if (import.path[0].text != "std") {
      error.Note({}, "there is no {0} `{1}{2}` beside the entry file",
                 import.is_wildcard ? "folder" : "file", Slashed(path),
                 import.is_wildcard ? "/" : ".psm");
    }
  }

  void CheckAliases() {
    for (const ast::ImportDecl* import : aliases_) {
      const ast::Name& alias = import->alias;
      const Module* module = Find(alias.text);
      if (module && module != context_.program.entry) {
        context_.Error(alias.span,
                       "the alias `{0}` is also the path of a module",
                       alias.text);
      }
    }
  }

  Context& context_;
  SourceTree& tree_;
  std::vector<const ast::ImportDecl*> aliases_;
};

}  // namespace

bool LoadModules(Context& context) { return Loader(context).Run(); }

std::vector<std::string> LibraryModulesNamed(const Context& context,
                                             llvm::StringRef path) {
  llvm::StringRef rest = path;
  if (!rest.consume_front("std.")) return {};
  std::vector<std::string> names;
  for (const Alias& alias : kAliases) {
    if (alias.path != rest) continue;
    for (llvm::StringRef name : llvm::split(alias.modules, ' ')) {
      names.push_back("std." + name.str());
    }
  }
  if (names.empty() && (context.tree.library().contains(path) ||
                        llvm::is_contained(kAbsentModules, path))) {
    names.push_back(path.str());
  }
  return names;
}

std::string FindInUnloadedLibrary(Context& context, llvm::StringRef name) {
  for (const auto& [path, text] : context.tree.library()) {
    if (context.modules.contains(path) || !text.contains(name)) continue;
    auto is_named = [&](const ast::Decl* decl) {
      return decl->name.text == name &&
             decl->visibility == ast::Visibility::kPublic;
    };
    for (const ast::Decl* decl :
         context.tree.LoadLibraryModule(path).syntax->decls) {
      const auto* impl = llvm::dyn_cast<ast::ImplDecl>(decl);
      if (is_named(decl) || (impl && IsForKnownType(context, *impl) &&
                             (llvm::any_of(impl->members.functions, is_named) ||
                              llvm::any_of(impl->members.constants,
                                           [&](const ast::Decl* constant) {
                                             return constant->name.text == name;
                                           })))) {
        return WholeOf(path).str();
      }
    }
  }
  return {};
}

}  // namespace refract::check
