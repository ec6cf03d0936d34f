// The commands. Each does what the session's request asks, flushes the session,
// and says how the process is to end.

#pragma once

#include "toolchain/driver/sdk.h"
#include "toolchain/driver/session.h"
#include "toolchain/driver/signals.h"

namespace refract::driver {

/// `build` and `check`.
Ending BuildCommand(const Sdk& sdk, Session& session);
Ending RunCommand(const Sdk& sdk, Session& session);
Ending TargetsCommand(const Sdk& sdk, Session& session);
/// Compiles a folder of modules into the standard library's package.
Ending LibraryCommand(const Sdk& sdk, Session& session);

}  // namespace refract::driver
