#include "packager/store.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "llvm/Support/FileSystem.h"
#include "packager/names.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::packager {

std::vector<std::string> PackageStore::Names() const {
  std::vector<std::string> names = ListFolder(folder_);
  std::erase_if(names,
                [](const std::string& name) { return !IsValidName(name); });
  return names;
}

std::vector<SemVer> PackageStore::Versions(llvm::StringRef name) const {
  if (folder_.empty()) return {};
  std::vector<SemVer> versions;
  for (llvm::StringRef file : ListFolder(PathFrom(folder_, name))) {
    if (!file.consume_back(kPackageSuffix)) continue;
    if (std::optional<SemVer> version = SemVer::Parse(file))
      versions.push_back(*version);
  }
  std::ranges::stable_sort(versions, std::greater());
  return versions;
}

std::string PackageStore::PathOf(llvm::StringRef name,
                                 llvm::StringRef version) const {
  return (folder_ + "/" + name + "/" + version + kPackageSuffix).str();
}

llvm::Error PackageStore::Install(const PackageReader& package) const {
  const Manifest& manifest = package.manifest();
  if (!IsImportable(manifest.name) || !package.table().section_files.empty()) {
    return llvm::createStringError(
        "the package `" + package.path() +
        "` is a part of an SDK, and cannot be installed apart");
  }
  if (auto error = package.Verify()) return error;
  return WriteWhole(PathOf(manifest.name, manifest.version), package.bytes());
}

llvm::Error PackageStore::Remove(llvm::StringRef name,
                                 const SemVer& version) const {
  const std::string path = PathOf(name, version.ToString());
  if (std::error_code error = llvm::sys::fs::remove(path))
    return llvm::createFileError(path, error);
  // This fails, as it should, while another version is left.
  std::ignore = llvm::sys::fs::remove(PathFrom(folder_, name));
  return llvm::Error::success();
}

}  // namespace refract::packager
