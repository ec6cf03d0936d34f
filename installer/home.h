// Reads the installed state. transaction.h changes it.

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract::installer {

class Home {
 public:
  explicit Home(std::string path) : path_(std::move(path)) {}

  /// `$REFRACT_HOME`, or else the home that the SDK is installed in, or else
  /// `~/.refract`.
  static std::optional<Home> Find(llvm::StringRef sdk_root);

  const std::string& path() const { return path_; }
  std::string PathOf(const llvm::Twine& name) const {
    return (path_ + "/" + name).str();
  }

  /// The oldest first. One whose files are gone is not among them.
  std::vector<std::string> Versions() const;
  /// The real path of a version's SDK, or empty if it is not installed.
  std::string GenerationOf(llvm::StringRef version) const;
  /// Empty unless it is installed.
  std::string DefaultVersion() const;

 private:
  std::string path_;
};

/// Says what to do when `Home::Find` gives nothing.
llvm::Error NoHomeError();

/// Whether the SDK is a generation of some home.
bool IsInstalledSdk(llvm::StringRef sdk_root);

/// If so, keeps it from being deleted until this process ends.
void KeepWhileRunning(llvm::StringRef sdk_root);
/// Lifts the lock that the launcher took for this process, which would
/// otherwise pass on to the user's programs.
void ReleaseLauncherLock();

}  // namespace refract::installer
