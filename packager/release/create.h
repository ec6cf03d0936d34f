// Packs an SDK into the files of a release. Equal SDKs and keys give equal
// bytes.

#pragma once

#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "packager/release/signature.h"
#include "targets/target.h"

namespace refract::packager {

struct ReleaseConfig {
  std::string sdk_root;
  std::string version;
  /// As in `Release`.
  std::string host;
  /// Those that get a component. The SDK must hold them.
  std::vector<const targets::Target*> targets;
  /// zstd's.
  int level = 0;
  /// The releases that are there already stay, apart from this version.
  std::string folder;
};

/// Gives the paths that it wrote. It replaces none of them unless all could be
/// made, and the index only after what that lists.
llvm::Expected<std::vector<std::string>> CreateRelease(
    const ReleaseConfig& config, const SecretKey& key);

}  // namespace refract::packager
