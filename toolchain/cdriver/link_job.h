// Fits the link line that Clang's driver made to the SDK's files.

#pragma once

#include "clang/Driver/Compilation.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"
#include "toolchain/cdriver/command_line.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

/// Gives the linker's words in place of `planned`, or says what the user asked
/// for that the SDK cannot link. `plan` owns the new words.
llvm::Expected<llvm::opt::ArgStringList> FitLinkLine(
    llvm::ArrayRef<const char*> planned, const clang::driver::Compilation& plan,
    const CommandLine& command, const Toolchain& toolchain);

}  // namespace refract::cdriver
