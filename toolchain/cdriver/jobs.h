// Makes the jobs that Clang's driver planned run on the SDK's own tools.

#pragma once

#include "clang/Driver/Compilation.h"
#include "llvm/Support/Error.h"
#include "toolchain/cdriver/command_line.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

/// Fails, before anything has run, if a job needs what the SDK does not have.
/// `toolchain` must outlive `plan`.
llvm::Error AdoptJobs(clang::driver::Compilation& plan,
                      const CommandLine& command, const Toolchain& toolchain);

}  // namespace refract::cdriver
