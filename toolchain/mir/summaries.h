// What a package says of its prebuilt functions, so that their callers count
// and allocate no more than if they saw the bodies.
//
// A line for each function has three fields, with tabs between them:
//
//   its symbol
//   a character for each parameter: `e` if it may escape, and otherwise `-`
//   the locations that it may change, in hexadecimal and with commas between
//   them, or `?` if they are not known

#pragma once

#include <string>

#include "llvm/ADT/StringMap.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// The lines of the functions that `module` offers as a library.
std::string WriteSummaries(const Module& module);

class Summaries {
 public:
  void Add(llvm::StringRef lines);
  /// Tells an imported function what its line says, if it has one.
  void Apply(Function& function) const;

 private:
  /// The last two fields, by symbol.
  llvm::StringMap<std::string> fields_;
};

}  // namespace refract::mir
