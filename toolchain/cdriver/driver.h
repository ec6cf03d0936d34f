// `refract cc` and `refract c++`: Clang's own driver, told where the SDK keeps
// a target's files. Its compiler, assembler and linker are in this executable.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "targets/target_set.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

struct Invocation {
  /// "cc" or "c++".
  llvm::StringRef tool;
  llvm::ArrayRef<const char*> words;
  /// For the target that applies unless the words name another.
  Toolchain toolchain;
  /// Whether that is a launcher's own target, and not merely the default.
  bool is_launcher = false;
  const targets::TargetSet& targets;
  /// Fails unless the SDK has a target's sysroot.
  llvm::function_ref<llvm::Error(const targets::Target&)> require_sysroot;
};

/// Gives the exit status, unless the command is refused before Clang runs it.
/// The process must have no other thread.
llvm::Expected<int> RunDriver(const Invocation& invocation);

}  // namespace refract::cdriver
