// The files that a compilation may import, each read and parsed once however
// many targets ask for it. Safe to share between threads.

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/input_log.h"
#include "toolchain/base/source.h"
#include "toolchain/parse/ast.h"

namespace refract::check {

/// The text of modules, by their whole paths ("std.io").
using LibrarySources = std::map<std::string, std::string, std::less<>>;
using NameSet = std::set<std::string, std::less<>>;

/// The root of the standard library's modules.
inline constexpr llvm::StringLiteral kStandardRoot = "std";
/// The module that is made from a manifest.
inline constexpr llvm::StringLiteral kBuildModule = "build";

/// The modules of a dependency, or of the package that is being made.
struct PackageSources {
  /// The first word of their paths.
  std::string root;
  LibrarySources modules;
  /// The text of its own `build`, or empty.
  std::string build_module;
  /// The folder that holds them, or empty if they come from a `.plib`.
  std::string folder;
  /// The paths of those whose `unsafe module` is honoured already.
  NameSet unsafe_modules;
  /// The roots of the packages that it may import, and of all that it depends
  /// on, directly or not.
  NameSet imports;
  NameSet dependencies;
  bool is_prebuilt = false;
};

/// Text that stands in for a file, as an editor's unsaved buffer does.
struct Overlay {
  std::string path;
  std::string text;
};

struct SourceRoots {
  /// A program's entry file, beside which its imports are found.
  std::string entry_path;
  /// If not empty, the entry file is the module with this path, and imports are
  /// found from that path's root.
  std::string entry_module;
  /// If not empty, an import may also reach the program's own modules by this
  /// root, as it may in the package that is made of the same files.
  std::string own_root;
  /// Or else the root of the library to compile: `std`, or one of `packages`.
  std::string library_name;
  LibrarySources standard_library;
  bool is_standard_prebuilt = true;
  /// By root.
  std::map<std::string, PackageSources, std::less<>> packages;
  /// The roots of those that the program may import.
  NameSet imports;
  /// Gives the text of the program's `build`. It is called only on an import.
  std::function<llvm::Expected<std::string>()> build_module;
  /// If not null, it gains every path that is consulted.
  InputLog* inputs = nullptr;
  std::vector<Overlay> overlays;
};

struct ParsedFile {
  /// What `syntax` lacks because of errors.
  std::vector<Span> dropped;
  std::unique_ptr<ast::File> syntax;
  /// Its syntax errors, which every check that loads it repeats.
  Diagnostics diagnostics;
};

class SourceTree {
 public:
  SourceTree(SourceManager& sources, SourceRoots roots)
      : sources_(sources), roots_(std::move(roots)) {}

  /// Makes the entry file a module of `std`, all of which is then compiled.
  /// Call it before anything is loaded.
  llvm::Error PutEntryInLibrary();

  const SourceManager& sources() const { return sources_; }
  const SourceRoots& roots() const { return roots_; }
  const LibrarySources& library() const { return roots_.standard_library; }

  /// The entry file's path from the source root.
  std::string EntryName() const;
  /// Whether `relative`, a path from the source root, is a file or a folder.
  bool IsFile(llvm::StringRef relative) const;
  bool IsFolder(llvm::StringRef relative) const;
  /// The stems of the `.psm` files directly in a folder, sorted.
  std::vector<std::string> ListModules(llvm::StringRef relative) const;

  /// Fails if the file cannot be read or is over the size limit.
  llvm::Expected<const ParsedFile&> LoadFile(llvm::StringRef relative);
  /// `module` is a key of `library()`.
  const ParsedFile& LoadLibraryModule(llvm::StringRef module);
  /// `module` is a key of `package.modules`.
  const ParsedFile& LoadPackageModule(const PackageSources& package,
                                      llvm::StringRef module);
  /// The `build` of `package`, or with null that of the program.
  llvm::Expected<const ParsedFile&> LoadBuild(const PackageSources* package);
  /// Whether a module of `package` has imported its `build`.
  bool UsesBuild(const PackageSources& package);
  /// The paths of the overlays that nothing has read.
  std::vector<std::string> UnusedOverlays() const;
  /// The signatures of builtins.def, as a file.
  const ParsedFile& LoadBuiltins();

 private:
  /// The last that was given for the file at `full`, or null.
  const Overlay* OverlayOf(llvm::StringRef full) const;
  /// The file's text, or that of its overlay.
  llvm::Expected<std::string> Read(llvm::StringRef full);
  /// Logs the path too.
  std::string Consult(llvm::StringRef relative) const;
  /// The file is known by `stable_path`, and is parsed only the first time.
  const ParsedFile& ParseOnce(std::string path, const std::string& stable_path,
                              llvm::StringRef text);
  const ParsedFile& Parse(const std::string& key, std::string path,
                          std::string stable_path, std::string text);

  SourceManager& sources_;
  SourceRoots roots_;
  std::mutex mutex_;
  std::map<std::string, ParsedFile> files_;
  std::set<const Overlay*> used_overlays_;
};

/// The text of a source file, which must be a regular one within the limit.
llvm::Expected<std::string> ReadSourceFile(llvm::StringRef path);

/// A module's path with `/` for each `.`.
std::string Slashed(llvm::StringRef module);

}  // namespace refract::check
