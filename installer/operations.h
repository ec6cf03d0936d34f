// What users do to the installed versions. Results go to standard output, and
// progress to standard error.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "installer/home.h"
#include "llvm/ADT/ArrayRef.h"
#include "packager/release/signature.h"

namespace refract::installer {

struct InstallRequest {
  std::string version;
  std::optional<std::string> from;
  std::optional<packager::PublicKey> key;
  /// Names, aliases or `all`. A new version gets the host's too, and one that
  /// is installed keeps those it has.
  std::vector<std::string> targets;
  /// The first version becomes the default anyway.
  bool make_default = false;
};

/// Installs a version, or repairs it. It fetches only what is not there whole.
llvm::Error Install(const InstallRequest& request, const Home& home);

/// They come from where the version did, unless `from` names a mirror.
llvm::Error AddTargets(llvm::StringRef version,
                       llvm::ArrayRef<std::string> targets,
                       const std::optional<std::string>& from,
                       const Home& home);
llvm::Error RemoveTargets(llvm::StringRef version,
                          llvm::ArrayRef<std::string> targets,
                          const Home& home);

llvm::Error Use(llvm::StringRef version, const Home& home);
/// If it is the default, the newest other version takes over.
llvm::Error Remove(llvm::StringRef version, const Home& home);

/// Gives a line for each fault of the version, or of the launcher.
llvm::Expected<std::vector<std::string>> Verify(llvm::StringRef version,
                                                const Home& home);

}  // namespace refract::installer
