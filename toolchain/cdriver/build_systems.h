// What Make, Autoconf, CMake and Meson must be told to build for a target.

#pragma once

#include <string>

#include "llvm/Support/Error.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

/// The path of the SDK's toolchain file.
std::string CMakeToolchainFile(const Toolchain& toolchain);

/// Lines for a POSIX shell.
std::string ShellExports(const Toolchain& toolchain);

/// The text of a cross file. Fails if the SDK's path cannot be written in one.
/// Meson refuses a compiler whose programs fail under the runner, so that is
/// named only if this machine `can_run` them.
llvm::Expected<std::string> MesonCrossFile(const Toolchain& toolchain,
                                           bool can_run);

}  // namespace refract::cdriver
