#include "toolchain/driver/sdk.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace refract::driver {

llvm::StringRef Version() { return REFRACT_VERSION; }

llvm::Expected<Sdk> Sdk::Locate(const char* argv0) {
  std::string executable = llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void*>(&Version));
  if (executable.empty()) {
    return llvm::createStringError(
        "cannot tell where `refract` lies; start it by its full path");
  }
  std::string root =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(executable))
          .str();
  if (root == "/") root.clear();
  if (!llvm::sys::fs::is_directory(root + "/targets")) {
    return llvm::createStringError(
        "`" + executable + "` is not inside an SDK: there is no folder `" +
        root + "/targets`; link to the executable instead of copying it");
  }
  auto targets = targets::TargetSet::Load(root + "/targets");
  if (!targets) return targets.takeError();
  return Sdk(std::move(executable), std::move(root), std::move(*targets));
}

llvm::StringRef Sdk::DefaultTarget() { return REFRACT_DEFAULT_TARGET; }

std::string Sdk::Sysroot(const targets::Target& target) const {
  return root_ + "/sysroots/" + target.sysroot;
}

std::string Sdk::RuntimeArchive(const targets::Target& target,
                                bool verify) const {
  return root_ + "/lib/" + target.name +
         (verify ? "/librefract-verify.a" : "/librefract.a");
}

llvm::Expected<packager::PackageReader> Sdk::OpenLibrary() const {
  std::string path = root_ + "/lib/std.plib";
  auto library = packager::PackageReader::Open(path);
  if (!library) return library.takeError();
  const packager::Manifest& found = library->manifest();
  if (found.name != kLibraryName || found.version != Version() ||
      found.abi_version != kAbiVersion) {
    return llvm::createStringError(llvm::formatv(
        "`{0}` holds {1} {2} (ABI {3}), and this compiler needs {4} {5} (ABI "
        "{6})",
        path, found.name, found.version, found.abi_version, kLibraryName,
        Version(), kAbiVersion));
  }
  return library;
}

llvm::Error Sdk::RequireInstalled(
    const targets::Target& target,
    const packager::PackageReader& library) const {
  for (const std::string& path :
       {Sysroot(target), RuntimeArchive(target, /*verify=*/false),
        RuntimeArchive(target, /*verify=*/true)}) {
    if (!llvm::sys::fs::exists(path)) {
      return llvm::createStringError("the target `" + target.name +
                                     "` is not installed: `" + path +
                                     "` is missing");
    }
  }
  return library.RequireTarget(target.name);
}

}  // namespace refract::driver
