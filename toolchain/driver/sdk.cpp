#include "toolchain/driver/sdk.h"

#include <array>

#include "installer/layout.h"
#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "packager/release/index.h"
#include "toolchain/check/source_tree.h"

namespace refract::driver {

static llvm::Error Damaged(const llvm::Twine& cause) {
  return llvm::createStringError(
      cause + "; this SDK is damaged, so install or build it again");
}

/// The target whose component has the files that `target` is linked with.
static const std::string& ProviderOf(const targets::Target& target) {
  return target.is_freestanding && !target.freestanding_twin.empty()
             ? target.freestanding_twin
             : target.name;
}

static std::string HowToAdd(llvm::StringRef root, const std::string& target) {
  if (!installer::IsInstalledSdk(root)) return "";
  // The launcher sets it for `+V`, which the next command would not inherit.
  std::string chosen =
      llvm::sys::Process::GetEnv(installer::layout::kVersionVariable)
          .value_or("");
  return "; run `refract " + (chosen.empty() ? "" : "+" + chosen + " ") +
         "target add " + target + "`";
}

static llvm::Error RequirePart(const std::string& path, llvm::StringRef root,
                               const std::string& target) {
  if (llvm::sys::fs::exists(path)) return llvm::Error::success();
  return llvm::createStringError(
      llvm::formatv("the target `{0}` is not installed: `{1}` is missing{2}",
                    target, path, HowToAdd(root, target)));
}

llvm::StringRef Version() { return REFRACT_VERSION; }

std::string Sdk::FindExecutable(const char* argv0) {
  return llvm::sys::fs::getMainExecutable(argv0,
                                          reinterpret_cast<void*>(&Version));
}

std::string Sdk::RootOf(llvm::StringRef executable) {
  using llvm::sys::path::parent_path;
  return parent_path(parent_path(executable)).rtrim('/').str();
}

llvm::Expected<Sdk> Sdk::Locate(const char* argv0) {
  std::string executable = FindExecutable(argv0);
  if (executable.empty()) {
    return llvm::createStringError(
        "cannot tell where `refract` lies; start it by its full path");
  }
  std::string root = RootOf(executable);
  if (!llvm::sys::fs::is_directory(root + "/targets")) {
    return llvm::createStringError(
        "`" + executable + "` is not inside an SDK: there is no folder `" +
        root + "/targets`; link to the executable instead of copying it");
  }
  installer::KeepWhileRunning(root);
  installer::ReleaseLauncherLock();
  auto targets = targets::TargetSet::Load(root + "/targets");
  if (!targets) return targets.takeError();
  return Sdk(std::move(executable), std::move(root), std::move(*targets));
}

std::string Sdk::ReleaseVersion() const {
  auto stamp =
      llvm::MemoryBuffer::getFile(root_ + "/" + packager::kVersionFile);
  return (stamp ? (*stamp)->getBuffer().trim() : Version()).str();
}

packager::PackageStore Sdk::InstalledPackages() const {
  std::optional<installer::Home> home = FindHome();
  return packager::PackageStore(
      home ? home->PathOf(installer::layout::kPackages) : "");
}

llvm::StringRef Sdk::DefaultTarget() { return REFRACT_DEFAULT_TARGET; }

std::string Sdk::Sysroot(const targets::Target& target) const {
  return root_ + "/sysroots/" + target.sysroot;
}

std::string Sdk::RuntimeArchive(const targets::Target& target,
                                Runtime runtime) const {
  constexpr std::array kSuffixes = {"", "-threads", "-verify", "-library"};
  return root_ + "/lib/" + ProviderOf(target) + "/librefract" +
         kSuffixes[llvm::to_underlying(runtime)] + ".a";
}

llvm::Expected<packager::PackageReader> Sdk::OpenLibrary() const {
  std::string path = LibraryPath();
  auto library = packager::PackageReader::Open(path);
  if (!library) return Damaged(toString(library.takeError()));
  const packager::Manifest& found = library->manifest();
  if (found.name != check::kStandardRoot || found.version != Version() ||
      found.abi_version != kAbiVersion) {
    return Damaged(llvm::formatv(
        "`{0}` holds {1} {2} (ABI {3}), and this compiler needs {4} {5} (ABI "
        "{6})",
        path, found.name, found.version, found.abi_version,
        check::kStandardRoot, Version(), kAbiVersion));
  }
  return library;
}

llvm::Error Sdk::RequireSysroot(const targets::Target& target) const {
  return RequirePart(Sysroot(target), root_, ProviderOf(target));
}

llvm::Error Sdk::RequireInstalled(
    const targets::Target& target,
    const packager::PackageReader& library) const {
  std::vector<std::string> paths = {Sysroot(target),
                                    RuntimeArchive(target, Runtime::kPlain)};
  if (!target.is_freestanding)
    paths.push_back(RuntimeArchive(target, Runtime::kVerify));
  if (target.Has(targets::kThreads))
    paths.push_back(RuntimeArchive(target, Runtime::kThreads));
  const std::string& name = ProviderOf(target);
  for (const std::string& path : paths) {
    if (auto error = RequirePart(path, root_, name)) return error;
  }
  return library.RequireTarget(name);
}

}  // namespace refract::driver
