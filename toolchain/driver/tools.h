// The tools for C and C++ projects. They read the command lines of the programs
// that they stand for, not Refract's. `refract TOOL` runs one, and so does a
// launcher: a link to the executable that is named TARGET-TOOL.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/driver/sdk.h"

namespace refract::driver {

struct ToolCall {
  llvm::StringRef tool;
  llvm::ArrayRef<const char*> words;
  const Sdk& sdk;
  /// The SDK's folder, by the name that builds may record.
  llvm::StringRef root;
  /// The launcher's target, or the default one.
  const targets::Target& target;
  bool is_launcher = false;
};

struct Tool {
  /// The others need a launcher.
  bool IsCommand() const { return !summary.empty(); }

  llvm::StringLiteral name;
  /// Gives the exit status, or an error that has not been printed.
  llvm::Expected<int> (*run)(const ToolCall& call);
  /// For `--help`: what follows the name, and what it does.
  llvm::StringLiteral usage = "";
  llvm::StringLiteral summary = "";
};

llvm::ArrayRef<Tool> Tools();

/// The tool that `refract WORD` runs, or null.
const Tool* FindToolCommand(llvm::StringRef word);

struct Launcher {
  const Tool* tool = nullptr;
  /// Empty for the default target.
  std::string target;
};

/// Follows the links from `argv0` to the executable, and reads the last name on
/// the way that is a launcher's or a tool's.
std::optional<Launcher> FindLauncher(const char* argv0);

/// Gives the exit status.
int RunTool(const Launcher& launcher, const char* argv0,
            llvm::ArrayRef<const char*> words);

/// `refract env`.
llvm::Expected<int> EnvTool(const ToolCall& call);

}  // namespace refract::driver
