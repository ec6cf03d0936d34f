// The options with which builds ask where a compiler's files are. Clang would
// answer with folders that the SDK does not have, and programs from PATH.

#pragma once

#include "llvm/Support/raw_ostream.h"
#include "toolchain/cdriver/command_line.h"
#include "toolchain/cdriver/toolchain.h"

namespace refract::cdriver {

/// Gives false, and prints nothing, if the command is for Clang to answer.
bool AnswerQuery(const CommandLine& command, const Toolchain& toolchain,
                 llvm::raw_ostream& out);

}  // namespace refract::cdriver
