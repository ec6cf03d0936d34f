// How this machine runs a program: directly or, if it cannot, through the
// runner that the target's descriptor names.

#pragma once

#include <string>
#include <vector>

#include "toolchain/base/diagnostics.h"
#include "toolchain/driver/config.h"
#include "toolchain/driver/sdk.h"

namespace refract::driver {

/// Whether there is any way, though its runner may not be installed.
bool CanRun(const targets::Target& target);

/// Whether there is a way, and its runner is installed.
bool CanRunNow(const targets::Target& target);

/// The command that runs the output of `config`, without the program's own
/// arguments. Raises an error if this machine has no way to.
std::vector<std::string> RunningCommand(const TargetConfig& config,
                                        const Sdk& sdk,
                                        Diagnostics& diagnostics);
/// The same for a program that has been built, by any means.
std::vector<std::string> RunningCommand(llvm::StringRef program,
                                        const targets::Target& target,
                                        const Sdk& sdk,
                                        Diagnostics& diagnostics);

}  // namespace refract::driver
