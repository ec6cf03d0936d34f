// Runs LLD. It keeps its state in globals, and its Mach-O driver repeats the
// errors of one link in the next. So a process links at most one program
// itself; when there are several, each gets a child process.

#pragma once

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract::link {

/// The first argument with which `RunLldInChild` starts its executable, whose
/// `main` must then give the other arguments to `ChildMain`.
inline constexpr llvm::StringLiteral kChildCommand = "internal-link";

struct LldResult {
  bool succeeded = false;
  /// LLD's errors and warnings.
  std::string log;
};

/// Links in this process. `command[0]`, such as "ld.lld", chooses the driver.
/// No other thread may use the environment in the meantime.
LldResult RunLld(llvm::ArrayRef<std::string> command);

/// Links in a child process of `executable`, which works in `folder` and writes
/// the file `log_path`. Fails if the child cannot be started, or is killed.
llvm::Expected<LldResult> RunLldInChild(llvm::StringRef executable,
                                        llvm::ArrayRef<std::string> command,
                                        llvm::StringRef folder,
                                        llvm::StringRef log_path);

/// The child's side of `RunLldInChild`. Gives its exit status.
int ChildMain(llvm::ArrayRef<const char*> words);

}  // namespace refract::link
