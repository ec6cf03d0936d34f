// The user's words for Clang, and the SDK's additions to them.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Option/ArgList.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

class CommandLine {
 public:
  /// `words` have no response files, and must outlive this. Errors in them are
  /// left for Clang to report.
  explicit CommandLine(llvm::ArrayRef<const char*> words);

  const llvm::opt::InputArgList& arguments() const { return arguments_; }

  /// Whether the user supplies the C library.
  bool HasOwnSysroot(const Toolchain& toolchain) const;
  /// Whether the user supplies the linker.
  bool HasOwnLinker() const;
  /// Whether a link gets the C library and the compiler's runtimes.
  bool WantsDefaultLibraries() const;

  /// Every word for Clang's driver, after the program's name.
  std::vector<std::string> Complete(const Toolchain& toolchain,
                                    llvm::StringRef triple) const;

 private:
  using Words = std::vector<std::string>;

  bool LinksStaticallyUnasked(const Toolchain& toolchain) const;
  /// Options that the user's can override.
  Words Defaults(const Toolchain& toolchain, llvm::StringRef triple) const;
  /// Folders that are searched after the user's.
  Words SearchPaths(const Toolchain& toolchain) const;

  llvm::ArrayRef<const char*> words_;
  unsigned missing_index_ = 0;
  unsigned missing_count_ = 0;
  llvm::opt::InputArgList arguments_;
};

}  // namespace refract::cdriver
