// Runs the compiler's phases, for `build`, `run` and `check`.

#pragma once

#include <optional>
#include <vector>

#include "toolchain/driver/config.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/driver/session.h"

namespace refract::driver {

/// Makes the product of `config` for each target. One that fails leaves its
/// earlier output alone, and does not stop the others. It says for each whether
/// it succeeded.
std::vector<bool> Build(const BuildConfig& config, const Sdk& sdk,
                        Session& session);

using TestList = std::optional<std::vector<check::TestCase>>;

/// The `test fn`s of the program, for each target. It reports nothing; where it
/// gives no list, a build will say why.
std::vector<TestList> ListTests(const BuildConfig& config, const Sdk& sdk);

}  // namespace refract::driver
