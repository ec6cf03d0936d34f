// Runs LLVM's ObjCopy library on a file, for `objcopy`, `strip` and
// `install_name_tool`.
//
// The library does most for ELF, and for other formats passes over some of its
// settings in silence. So each option says which formats it works for, and a
// file of another is refused in that option's name.

#pragma once

#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/Support/Error.h"

namespace refract::binutils {

/// A set of object formats.
using Formats = unsigned;
inline constexpr Formats kElf = 1;
inline constexpr Formats kCoff = 2;
inline constexpr Formats kMachO = 4;
inline constexpr Formats kWasm = 8;
inline constexpr Formats kAllFormats = kElf | kCoff | kMachO | kWasm;

struct Rewrite {
  struct Use {
    llvm::StringRef option;
    Formats formats = kAllFormats;
  };

  llvm::objcopy::ConfigManager config;
  std::vector<Use> uses;
  bool keeps_date = false;
  /// Whether an archive's members that are no objects, such as bitcode and
  /// imports, stay as they are. If not, they are errors.
  bool skips_other_members = false;
};

/// Writes `output` with the mode of `input`. If `output` is empty, the result
/// replaces `input`.
llvm::Error RewriteFile(const Rewrite& rewrite, llvm::StringRef input,
                        llvm::StringRef output);

}  // namespace refract::binutils
