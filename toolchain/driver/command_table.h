// The commands' names, what each takes, and their part of `--help`.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/driver/request.h"

namespace refract::driver {

/// The sets of options, which options.td names. Bit 0 is LLVM's own.
enum CommandBit : uint32_t {
  kForBuild = 1 << 1,
  kForRun = 1 << 2,
  kForCheck = 1 << 3,
  kForProjectBuild = 1 << 4,
  kForProjectRun = 1 << 5,
  kForProjectTest = 1 << 6,
  kForClean = 1 << 7,
  kForPackageCreate = 1 << 8,
  kForLibrary = 1 << 9,
  kForKeygen = 1 << 10,
  kForReleaseCreate = 1 << 11,
  kForSdkInstall = 1 << 12,
  kForTargetAdd = 1 << 13,
  kForReports = 1 << 14,
  kForOthers = 1 << 15,
  kForExplain = 1 << 16,
  kForTest = 1 << 17,
};

struct CommandInfo {
  /// One word, or two with a space between.
  llvm::StringLiteral name;
  Command command;
  CommandBit bit;
  size_t min_operands;
  size_t max_operands;
  /// What follows the name.
  llvm::StringLiteral usage;
  /// Empty for a command that `--help` leaves out.
  llvm::StringLiteral summary;

  bool IsOnSourceFile() const {
    return (bit & (kForBuild | kForRun | kForCheck | kForExplain | kForTest)) !=
           0;
  }
  bool IsOnProject() const {
    return (bit & (kForProjectBuild | kForProjectRun | kForProjectTest)) != 0;
  }
};

inline bool IsSourceFile(llvm::StringRef word) {
  return word.ends_with(".psm");
}

/// Removes the command's name from the start of `words`, which is not empty.
/// Raises an error and gives null if there is no such command.
const CommandInfo* TakeCommand(std::vector<std::string>& words,
                               Diagnostics& diagnostics);

/// Whether `word` starts one of Refract's commands.
bool IsCommand(llvm::StringRef word);

/// Whether `words` start with a command for which `--version` has a value.
bool TakesVersion(llvm::ArrayRef<std::string> words);

/// A line for each command, with its summary.
std::string DescribeCommands();

}  // namespace refract::driver
