// Compiles a folder of modules into a package. `std` is made this way too.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "packager/package.h"
#include "toolchain/driver/libraries.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/driver/session.h"

namespace refract::driver {

struct PackageConfig {
  std::string name;
  std::string version;
  project::PackageFolder folder;
  /// Unless `check_only`, none of them is a folder.
  Dependencies dependencies;
  std::vector<const targets::Target*> targets;
  bool allow_unsafe_modules = false;
  /// The result then has no code.
  bool check_only = false;
  /// Temporary files go beside this one.
  std::string output;
  /// As in `cc::Options`; `inputs` gains the sources too.
  std::string cache_folder;
  InputLog* inputs = nullptr;
};

/// Gives nothing if it raises an error.
std::optional<packager::Package> CompilePackage(const PackageConfig& config,
                                                const Sdk& sdk,
                                                Session& session);

}  // namespace refract::driver
