// The SDK that this executable belongs to, and the layout of its folder.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "installer/home.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "packager/reader.h"
#include "packager/store.h"
#include "targets/target_set.h"

namespace refract::driver {

/// The version of the sources that Refract was built from, such as "0.1.0".
llvm::StringRef Version();

/// Changes whenever prebuilt code stops fitting newly compiled code.
inline constexpr uint32_t kAbiVersion = 1;

/// The builds of the runtime; runtime/CMakeLists.txt describes them.
enum class Runtime : uint8_t { kPlain, kThreads, kVerify, kLibrary };

/// Every path that it gives is absolute.
class Sdk {
 public:
  /// Finds the folder above the executable's own, following symbolic links, and
  /// loads its descriptors. `argv0` serves where the system cannot say which
  /// file is running. An installed SDK then stays until the process ends.
  static llvm::Expected<Sdk> Locate(const char* argv0);
  /// The first two steps of that. The executable is empty if it cannot be
  /// found.
  static std::string FindExecutable(const char* argv0);
  static std::string RootOf(llvm::StringRef executable);

  const std::string& executable() const { return executable_; }
  const std::string& root() const { return root_; }
  const targets::TargetSet& targets() const { return targets_; }

  /// That of the release which it came from, or else `Version()`.
  std::string ReleaseVersion() const;
  /// Nothing if neither the environment nor the SDK's place tells.
  std::optional<installer::Home> FindHome() const {
    return installer::Home::Find(root_);
  }

  packager::PackageStore InstalledPackages() const;

  /// The name of the target to build when none is named.
  static llvm::StringRef DefaultTarget();

  std::string Sysroot(const targets::Target& target) const;
  std::string RuntimeArchive(const targets::Target& target,
                             Runtime runtime) const;

  std::string LibraryPath() const { return root_ + "/lib/std.plib"; }
  /// Opens `std.plib`, which must have been made by this version.
  llvm::Expected<packager::PackageReader> OpenLibrary() const;
  /// Fails, saying how to add it, unless the SDK has the sysroot of `target`.
  llvm::Error RequireSysroot(const targets::Target& target) const;
  /// Fails, naming what is missing, unless the SDK has all that it takes to
  /// link for `target`.
  llvm::Error RequireInstalled(const targets::Target& target,
                               const packager::PackageReader& library) const;

 private:
  Sdk(std::string executable, std::string root, targets::TargetSet targets)
      : executable_(std::move(executable)),
        root_(std::move(root)),
        targets_(std::move(targets)) {}

  std::string executable_;
  std::string root_;
  targets::TargetSet targets_;
};

}  // namespace refract::driver
