#include "installer/home.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "installer/layout.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "packager/release/files.h"
#include "packager/semver.h"
#include "toolchain/base/paths.h"

namespace refract::installer {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;
using packager::SemVer;

static std::string Variable(llvm::StringRef name) {
  return llvm::sys::Process::GetEnv(name).value_or("");
}

std::optional<Home> Home::Find(llvm::StringRef sdk_root) {
  llvm::SmallString<256> path(Variable(layout::kHomeVariable));
  if (path.empty() && IsInstalledSdk(sdk_root))
    path = parent_path(parent_path(sdk_root));
  if (path.empty() && !Variable("HOME").empty())
    path = PathFrom(Variable("HOME"), ".refract");
  if (path.empty() || fs::make_absolute(path)) return std::nullopt;
  return Home(path.str().str());
}

std::vector<std::string> Home::Versions() const {
  std::vector<std::string> versions = ListFolder(PathOf(layout::kVersions));
  std::erase_if(versions, [&](const std::string& version) {
    return GenerationOf(version).empty();
  });
  std::ranges::stable_sort(versions, {}, [](const std::string& version) {
    return *SemVer::Parse(version);
  });
  return versions;
}

std::string Home::GenerationOf(llvm::StringRef version) const {
  llvm::SmallString<256> real;
  if (!SemVer::Parse(version) ||
      fs::real_path(PathOf(layout::kVersions) + "/" + version, real))
    return "";
  return real.str().str();
}

std::string Home::DefaultVersion() const {
  std::string text;
  llvm::consumeError(packager::ReadFile(PathOf(layout::kDefault),
                                        2 * packager::kMaxVersionBytes)
                         .moveInto(text));
  const llvm::StringRef version = llvm::StringRef(text).trim();
  return GenerationOf(version).empty() ? "" : version.str();
}

llvm::Error NoHomeError() {
  return llvm::createStringError(
      llvm::Twine("there is no place to install in; set `") +
      layout::kHomeVariable + "` or `HOME`");
}

bool IsInstalledSdk(llvm::StringRef sdk_root) {
  return llvm::sys::path::filename(parent_path(sdk_root)) == layout::kStore &&
         fs::is_directory(
             PathFrom(parent_path(parent_path(sdk_root)), layout::kVersions));
}

void KeepWhileRunning(llvm::StringRef sdk_root) {
  if (int file = -1;
      !fs::openFileForRead(PathFrom(sdk_root, layout::kInUse), file))
    flock(file, LOCK_SH);
}

void ReleaseLauncherLock() {
  if (int file = -1; !llvm::StringRef(Variable(layout::kLockVariable))
                          .getAsInteger(10, file)) {
    close(file);
    unsetenv(layout::kLockVariable);
  }
}

}  // namespace refract::installer
