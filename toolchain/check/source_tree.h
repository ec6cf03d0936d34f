// The files that a compilation may import, each read and parsed once however
// many targets ask for it. Safe to share between threads.

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/parse/ast.h"

namespace refract::check {

/// The text of each module of the standard library, by its path ("std.io").
using LibrarySources = std::map<std::string, llvm::StringRef, std::less<>>;

struct ParsedFile {
  std::unique_ptr<ast::File> syntax;
  /// Its syntax errors, which every check that loads it repeats.
  Diagnostics diagnostics;
};

class SourceTree {
 public:
  /// Imports are found beside `entry_path`, which is empty when the library
  /// itself is being compiled.
  SourceTree(SourceManager& sources, std::string entry_path,
             LibrarySources library);

  const SourceManager& sources() const { return sources_; }
  const std::string& entry_path() const { return entry_path_; }
  const LibrarySources& library() const { return library_; }

  /// The entry file's path from the source root.
  llvm::StringRef EntryName() const;
  /// Whether `relative`, a path from the source root, is a file or a folder.
  bool IsFile(llvm::StringRef relative) const;
  bool IsFolder(llvm::StringRef relative) const;
  /// The stems of the `.psm` files directly in a folder, sorted.
  std::vector<std::string> ListModules(llvm::StringRef relative) const;

  /// Fails if the file cannot be read or is over the size limit.
  llvm::Expected<const ParsedFile&> LoadFile(llvm::StringRef relative);
  /// `module` is a key of `library()`.
  const ParsedFile& LoadLibraryModule(llvm::StringRef module);
  /// The signatures of builtins.def, as a file.
  const ParsedFile& LoadBuiltins();

 private:
  std::string FullPath(llvm::StringRef relative) const;
  const ParsedFile& Parse(const std::string& key, std::string path,
                          std::string stable_path, std::string text);

  SourceManager& sources_;
  std::string entry_path_;
  LibrarySources library_;
  std::mutex mutex_;
  std::map<std::string, ParsedFile> files_;
};

}  // namespace refract::check
