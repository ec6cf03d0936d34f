// Which of the SDK's targets a command line of Clang's means.

#pragma once

#include <string>

#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"
#include "toolchain/cdriver/driver.h"

namespace refract::cdriver {

struct ChosenTarget {
  const targets::Target* target = nullptr;
  /// What Clang is told. It keeps a version of macOS that the user wrote.
  std::string triple;
};

/// Reads `--target` and `-arch`. The first takes a target's name, an alias, or
/// any triple for the same processor, system and C library.
llvm::Expected<ChosenTarget> ChooseTarget(const Invocation& invocation,
                                          const llvm::opt::ArgList& arguments);

}  // namespace refract::cdriver
