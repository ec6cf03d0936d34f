#include "toolchain/check/load_modules.h"

#include <set>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/suggest.h"
#include "toolchain/check/library_names.h"

namespace refract::check {
namespace {

std::string Dotted(llvm::ArrayRef<ast::Name> path) {
  return llvm::join(
      llvm::map_range(path, [](const ast::Name& name) { return name.text; }),
      ".");
}

/// The path of `child` below `parent`, either of which may be empty.
std::string Below(llvm::StringRef parent, llvm::StringRef child) {
  return llvm::join_items(parent.empty() || child.empty() ? "" : ".", parent,
                          child);
}

/// Where modules are sought: in a package, or if that is null among the
/// program's files. Paths start at its root.
class Home {
 public:
  Home(const SourceTree& tree, const PackageSources* package)
      : tree_(tree), package_(package) {}

  const PackageSources* package() const { return package_; }
  std::string WholePath(llvm::StringRef path) const {
    return Below(package_ ? package_->root : "", path);
  }

  bool HasModule(llvm::StringRef path) const {
    if (path.empty()) return false;
    return package_ ? package_->modules.contains(WholePath(path))
                    : tree_.IsFile(Slashed(path) + ".psm");
  }

  /// The last words of the modules directly in a folder, sorted.
  std::vector<std::string> List(llvm::StringRef folder) const {
    if (!package_) return tree_.ListModules(Slashed(folder));
    std::vector<std::string> stems;
    std::string prefix = WholePath(folder) + ".";
    for (auto it = package_->modules.lower_bound(prefix);
         it != package_->modules.end() && it->first.starts_with(prefix); ++it) {
      std::string stem = it->first.substr(prefix.size());
      if (!llvm::is_contained(stem, '.')) stems.push_back(std::move(stem));
    }
    return stems;
  }

 private:
  const SourceTree& tree_;
  const PackageSources* package_;
};

class Loader {
 public:
  explicit Loader(Context& context)
      : context_(context), tree_(context.tree), roots_(tree_.roots()) {}

  bool Run() {
    Module& builtins = Add("<builtins>", tree_.LoadBuiltins());
    builtins.is_library = true;
    builtins.code = CodeOf(kStandardRoot, roots_.is_standard_prebuilt);
    context_.program.library_name = roots_.library_name;
    if (roots_.library_name == kStandardRoot) {
      for (const auto& [path, text] : tree_.library()) LoadLibrary(path);
    } else if (!roots_.library_name.empty()) {
      LoadPackage(roots_.packages.at(roots_.library_name), Span());
    } else {
      std::string name = tree_.EntryName();
      std::string path = roots_.entry_module.empty()
                             ? llvm::sys::path::stem(name).str()
                             : roots_.entry_module;
      context_.program.entry = LoadFile(path, name, Span());
    }
    for (llvm::StringRef path : PreludeModules()) {
      if (tree_.library().contains(path)) LoadLibrary(path);
    }
    if (context_.options.is_test_build) LoadLibrary("std.test_entry");
    // Following imports adds modules, so these cannot use an iterator.
    std::deque<Module>& modules = context_.program.modules;
    for (size_t next = 0; next < modules.size(); ++next) {
      if (!modules[next].is_extension) FollowImports(modules[next]);
    }
    const size_t first_weak = modules.size();
    for (size_t next = 0; next < modules.size(); ++next) {
      Module& module = modules[next];
      module.is_weak = module.is_extension || next >= first_weak;
      if (module.is_weak) FollowImports(module);
    }
    CheckAliases();
    return !context_.diagnostics.HasErrors();
  }

 private:
  Code CodeOf(llvm::StringRef root, bool is_prebuilt) const {
    if (root == roots_.library_name) return Code::kLibrary;
    // A kernel's features and code model must hold for all of its code.
    return is_prebuilt && !context_.target.is_freestanding ? Code::kPrebuilt
                                                           : Code::kOwn;
  }

  Module& Add(const std::string& path, const ParsedFile& file) {
    context_.diagnostics.Append(file.diagnostics);
    for (Span span : file.dropped) {
      context_.gaps.AddDropped(
          span, tree_.sources().Text(span.file).slice(span.begin, span.end));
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
      module.package = kStandardRoot;
      module.code = CodeOf(kStandardRoot, roots_.is_standard_prebuilt);
      module.is_library = true;
      module.is_extension = IsExtension(it->first);
      module.is_prelude = llvm::is_contained(PreludeModules(), path);
      module.may_use_builtins = module.file->unsafe_marker.IsValid();
    }
    return whole;
  }

  Module* LoadFile(const std::string& path, llvm::StringRef relative,
                   Span span) {
    if (Module* loaded = Find(path)) {
      if (loaded->origin) ReportClash(path, *loaded->origin, span);
      return loaded;
    }
    llvm::Expected<const ParsedFile&> file = tree_.LoadFile(relative);
    if (!file) {
      context_.diagnostics.Error(
          kUnreadableCode, span, "cannot read `{0}`: {1}",
          span.IsValid() ? relative.str() : roots_.entry_path,
          llvm::toString(file.takeError()));
      context_.gaps.AddUnreadModule();
      return nullptr;
    }
    Module& module = Add(path, *file);
    module.package = llvm::sys::path::parent_path(relative);
    CheckUnsafeMarker(module);
    return &module;
  }

  /// Loads every module of a package and of those that it depends on. Its
  /// prebuilt code was compiled with all their types and impls in view.
  void LoadPackage(const PackageSources& package, Span span) {
    if (!loaded_packages_.insert(package.root).second) return;
    Code code = CodeOf(package.root, package.is_prebuilt);
    context_.program.packages.push_back(package.root);
    if (code == Code::kPrebuilt)
      context_.program.prebuilt_packages.push_back(package.root);
    for (const auto& [path, text] : package.modules) {
      if (Find(path)) ReportClash(path, package, span);
      Module& module = Add(path, tree_.LoadPackageModule(package, path));
      module.package = llvm::StringRef(path).rsplit('.').first;
      module.origin = &package;
      module.code = code;
      CheckUnsafeMarker(module);
    }
    for (const std::string& root : package.dependencies) {
      LoadPackage(roots_.packages.at(root), span);
    }
  }

  void ReportClash(llvm::StringRef path, const PackageSources& package,
                   Span span) {
    context_
        .Error(span,
               "`{0}` is the path of a file of the program, and of a module in "
               "the package `{1}`",
               path, package.root)
        .Note({}, "rename the program's folder");
  }

  void CheckUnsafeMarker(Module& module) {
    Span marker = module.file->unsafe_marker;
    if (!marker.IsValid()) return;
    module.may_use_builtins = true;
    const PackageSources* origin = module.origin;
    auto is_this_file = [&](const std::string& file) {
      return (!origin || !origin->folder.empty()) &&
             llvm::sys::fs::equivalent(file, tree_.sources().Path(marker.file));
    };
    if (context_.options.allow_unsafe_modules ||
        (origin && origin->unsafe_modules.contains(module.path)) ||
        llvm::any_of(context_.options.unsafe_files, is_this_file)) {
      return;
    }
    context_.Error(marker, "`unsafe module` is not allowed in this build")
        .Note({},
              "to trust this file, pass `--allow-unsafe-modules`, or list it "
              "in the target's `unsafeModules`");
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
        aliases_.emplace_back(&module, alias);
      }
      llvm::StringRef root = import->path[0].text;
      if (root == kStandardRoot) {
        ImportFromLibrary(module, *import);
      } else if (root != kBuildModule || !ImportBuild(module, *import)) {
        ImportFromSources(module, *import);
      }
    }
  }

  bool IsWithheld(const Module& importer, llvm::StringRef path) const {
    return context_.target.is_freestanding && !importer.is_library &&
           NeedsOperatingSystem(path);
  }

  void ImportFromLibrary(Module& module, const ast::ImportDecl& import) {
    std::string path = Dotted(import.path);
    if (path == kStandardRoot) {
      RefuseAlias(import, "a folder");
      for (const auto& [name, text] : tree_.library()) {
        if (IsWithheld(module, name)) continue;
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
      ReportMissing(import,
                    llvm::to_vector_of<std::string>(
                        llvm::make_first_range(tree_.library())),
                    "");
      return;
    }
    if (selected) path = Dotted(import.path.drop_back());
    // A group gives those of its modules that the target can have.
    std::erase_if(names, [&](const std::string& name) {
      return IsWithheld(module, name);
    });
    if (names.empty()) {
      context_.diagnostics.Error(
          kHostedModuleCode, import.span,
          "`{0}` needs an operating system, and this build is freestanding",
          path);
    }
    for (const std::string& name : names) {
      Connect(module, import, path, LoadLibrary(name), selected);
    }
  }

  /// False if the import means something in a folder called `build`.
  bool ImportBuild(Module& module, const ast::ImportDecl& import) {
    Home home(tree_, module.origin);
    if (import.is_wildcard || import.path.size() > 2 ||
        (import.path.size() == 2 && home.HasModule(Dotted(import.path)))) {
      return false;
    }
    if (home.HasModule(kBuildModule)) {
      context_.diagnostics
          .Error(kOwnBuildCode, import.span,
                 "`build` is the module that is made from the manifest")
          .Note({}, "rename the file `build.psm`");
      context_.gaps.AddUnreadModule();
      return true;
    }
    llvm::Expected<const ParsedFile&> file = tree_.LoadBuild(module.origin);
    if (!file) {
      context_.diagnostics.Error(
          kNoManifestCode, import.span,
          "`import build` needs a valid `build.ums`, and {0}",
          toString(file.takeError()));
      context_.gaps.AddUnreadModule();
      return true;
    }
    std::string path = home.WholePath(kBuildModule);
    Module* build = Find(path);
    if (!build) {
      build = &Add(path, *file);
      build->origin = module.origin;
      build->code = module.code;
      build->is_build = true;
    }
    Connect(module, import, kBuildModule.str(), build,
            import.path.size() == 2 ? &import.path.back() : nullptr);
    return true;
  }

  /// The package called `root`, if `module` may import it.
  const PackageSources* FindImportable(const Module& module,
                                       llvm::StringRef root) const {
    const PackageSources* origin = module.origin;
    if (origin && origin->root == root) return origin;
    const NameSet& imports = origin ? origin->imports : roots_.imports;
    return imports.contains(root) ? &roots_.packages.find(root)->second
                                  : nullptr;
  }

  // A `.plib` wins over a file, since the folder that it was made from often
  // lies beside the program. A file wins over a folder that is a dependency,
  // since to Prismio that is not importable at all.
  void ImportFromSources(Module& module, const ast::ImportDecl& import) {
    const Home own(tree_, module.origin);
    const PackageSources* package = FindImportable(module, import.path[0].text);
    auto from_package = [&] {
      return package && ImportFrom(Home(tree_, package),
                                   import.path.drop_front(), module, import);
    };
    bool is_package_first =
        package && !module.origin && package->folder.empty();
    bool has_own_root =
        !module.origin && import.path[0].text == roots_.own_root;
    if ((is_package_first && from_package()) ||
        ImportFrom(own, import.path, module, import) || from_package() ||
        (has_own_root &&
         ImportFrom(own, import.path.drop_front(), module, import))) {
      return;
    }
    if (!module.origin && !package &&
        tree_.IsFolder(Slashed(Dotted(import.path)))) {
      // The folder has no modules, and so gives none.
      return RefuseAlias(import, "a folder");
    }
    ExplainMissing(module, import, package);
  }

  /// `within` is the part of the import's path that starts at `home`. False if
  /// it names nothing there.
  bool ImportFrom(const Home& home, llvm::ArrayRef<ast::Name> within,
                  Module& module, const ast::ImportDecl& import) {
    auto load = [&](const std::string& path, const std::string& file) {
      if (!home.package()) return LoadFile(path, file + ".psm", import.span);
      LoadPackage(*home.package(), import.span);
      return Find(home.WholePath(path));
    };
    std::string written = Dotted(import.path);
    std::string path = Dotted(within);
    if (!import.is_wildcard && home.HasModule(path)) {
      Connect(module, import, written, load(path, Slashed(path)), nullptr);
      return true;
    }
    if (std::vector<std::string> stems = home.List(path); !stems.empty()) {
      RefuseAlias(import, "a folder");
      for (const std::string& stem : stems) {
        Connect(module, import, Below(written, stem),
                load(Below(path, stem), Slashed(path) + "/" + stem), nullptr);
      }
      return true;
    }
    if (import.is_wildcard || within.empty()) return false;
    std::string parent = Dotted(within.drop_back());
    if (!home.HasModule(parent)) return false;
    Connect(module, import, Dotted(import.path.drop_back()),
            load(parent, Slashed(parent)), &import.path.back());
    return true;
  }

  /// `package` is the one that the import names, if any.
  void ExplainMissing(const Module& module, const ast::ImportDecl& import,
                      const PackageSources* package) {
    llvm::StringRef root = import.path[0].text;
    if (package) {
      auto modules = llvm::to_vector_of<std::string>(
          llvm::make_first_range(package->modules));
      return ReportMissing(import, modules,
                           "the package has " + llvm::join(modules, ", "));
    }
    if (roots_.packages.contains(root)) {
      return ReportMissing(
          import, {},
          llvm::formatv("`{0}` is in this build, but is not a dependency of "
                        "this code; declare it as one",
                        root));
    }
    std::string parent = Dotted(import.path.drop_back());
    llvm::SmallVector<std::string> siblings;
    for (const std::string& stem : Home(tree_, module.origin).List(parent)) {
      siblings.push_back(Below(parent, stem));
    }
    ReportMissing(
        import, siblings,
        llvm::formatv(
            "there is no {0} `{1}{2}` {3}",
            import.is_wildcard ? "folder" : "file",
            Slashed(Dotted(import.path)), import.is_wildcard ? "/" : ".psm",
            module.origin ? "in the package" : "beside the entry file"));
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

  /// Suggests the nearest of `known`, or else adds `note` unless it is empty.
  void ReportMissing(const ast::ImportDecl& import,
                     llvm::ArrayRef<std::string> known,
                     const std::string& note) {
    context_.gaps.AddUnreadModule();
    std::string path = Dotted(import.path);
    Diagnostic& error = context_.diagnostics.Error(
        kMissingModuleCode,
        import.path.front().span.To(import.path.back().span),
        "cannot find the module `{0}`", path);
    llvm::StringRef near =
        NearestName(path, llvm::to_vector_of<llvm::StringRef>(known));
    if (!near.empty() && near != path) {
      error.Note({}, "did you mean `{0}`?", near);
    } else if (!note.empty()) {
      error.Note({}, "{0}", note);
    }
  }

  void CheckAliases() {
    for (const auto& [importer, alias] : aliases_) {
      const Module* module =
          Find(Home(tree_, importer->origin).WholePath(alias.text));
      if (module && module != context_.program.entry) {
        context_.Error(alias.span,
                       "the alias `{0}` is also the path of a module",
                       alias.text);
      }
    }
  }

  Context& context_;
  SourceTree& tree_;
  const SourceRoots& roots_;
  NameSet loaded_packages_;
  std::vector<std::pair<const Module*, ast::Name>> aliases_;
};

}  // namespace

bool LoadModules(Context& context) { return Loader(context).Run(); }

}  // namespace refract::check
