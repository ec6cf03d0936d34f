// The programs that Clang's driver plans to run. Each takes the words after the
// program's name and gives an exit status. They keep state in globals, and may
// end the process instead of returning, so a process runs one of them.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

using Step = int (*)(const Toolchain& toolchain,
                     llvm::ArrayRef<const char*> words);

/// The first word is `-cc1`.
int RunFrontEnd(const Toolchain& toolchain, llvm::ArrayRef<const char*> words);

/// The first word is `-cc1as`.
int RunAssembler(const Toolchain& toolchain, llvm::ArrayRef<const char*> words);

/// LLD, in the target's flavour.
int RunLinker(const Toolchain& toolchain, llvm::ArrayRef<const char*> words);

/// The one of the first two that `words` ask for, or null.
inline Step FindCompilerStep(llvm::ArrayRef<const char*> words) {
  const llvm::StringRef first = words.empty() ? "" : words.front();
  if (first == "-cc1") return RunFrontEnd;
  return first == "-cc1as" ? RunAssembler : nullptr;
}

}  // namespace refract::cdriver
