// Works out which files a link depends on, so that a project's build notices
// when one of them changes or appears.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "targets/target.h"
#include "toolchain/base/input_log.h"

namespace refract::link {

/// The files that `-lNAME` can mean to LLD.
std::vector<std::string> LibraryFiles(llvm::StringRef name,
                                      targets::LinkerFlavor flavor);

/// Does nothing if `log` is null.
class LinkInputs {
 public:
  /// Logs what `command` names, apart from the files in `scratch`. If the
  /// linker can also say what it reads, the command is made to ask.
  LinkInputs(std::vector<std::string>& command, targets::LinkerFlavor flavor,
             std::string scratch, InputLog* log);

  /// After the link, logs that answer. It covers what linker scripts name.
  void AddReported() const;

 private:
  void Add(llvm::StringRef path) const;

  std::string scratch_;
  std::string report_ = scratch_ + "/inputs.d";
  InputLog* log_;
};

}  // namespace refract::link
