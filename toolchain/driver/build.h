// Runs the compiler's phases, for `build`, `run` and `check`.

#pragma once

#include "toolchain/driver/config.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/driver/session.h"

namespace refract::driver {

/// Makes the product of `config` for each target. One that fails leaves its
/// earlier output alone, and does not stop the others.
void Build(const BuildConfig& config, const Sdk& sdk, Session& session);

}  // namespace refract::driver
