#include "toolchain/cdriver/file_systems.h"

#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "toolchain/base/paths.h"

namespace refract::cdriver {
namespace {

using llvm::ErrorOr;
using llvm::StringRef;
using llvm::Twine;
using llvm::vfs::File;
using llvm::vfs::Status;

/// The real file system, after a change to each path.
class RenamingFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  RenamingFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  bool exists(const Twine& path) override {
    return ProxyFileSystem::exists(Rename(path.str()));
  }

  ErrorOr<Status> status(const Twine& path) override {
    const std::string real = Rename(path.str());
    ErrorOr<Status> status = ProxyFileSystem::status(real);
    if (status) status->ExposesExternalVFSPath = real != path.str();
    return status;
  }

  ErrorOr<std::unique_ptr<File>> openFileForRead(const Twine& path) override {
    const std::string real = Rename(path.str());
    ErrorOr<std::unique_ptr<File>> file =
        ProxyFileSystem::openFileForRead(real);
    if (!file || real == path.str()) return file;
    return std::make_unique<RenamedFile>(std::move(*file));
  }

 protected:
  virtual std::string Rename(std::string path) = 0;

 private:
  /// Has Clang use the real name in place of the one that it asked for.
  class RenamedFile : public File {
   public:
    explicit RenamedFile(std::unique_ptr<File> file) : file_(std::move(file)) {}

    ErrorOr<Status> status() override {
      ErrorOr<Status> status = file_->status();
      if (status) status->ExposesExternalVFSPath = true;
      return status;
    }
    ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(
        const Twine& name, int64_t size, bool terminate,
        bool is_volatile) override {
      return file_->getBuffer(name, size, terminate, is_volatile);
    }
    std::error_code close() override { return file_->close(); }

   private:
    std::unique_ptr<File> file_;
  };
};

class WithoutDistribution : public RenamingFileSystem {
 protected:
  std::string Rename(std::string path) override {
    const bool tells =
        path == "/usr/lib/os-release" ||
        (path.starts_with("/etc/") &&
         (path.ends_with("-release") || path.ends_with("_version")));
    return tells ? "" : path;
  }
};

class CaseInsensitive : public RenamingFileSystem {
 public:
  explicit CaseInsensitive(StringRef folder) : folder_(folder) {}

 protected:
  std::string Rename(std::string path) override {
    StringRef rest = path;
    if (!rest.consume_front(folder_) || !rest.consume_front("/") ||
        getUnderlyingFS().exists(path))
      return path;
    std::string real = folder_;
    for (StringRef name : llvm::split(rest, '/')) {
      const std::string found = Listing(real).lookup(name.lower());
      real += "/" + (found.empty() ? name.str() : found);
    }
    return real;
  }

 private:
  /// The names in a folder, by their lower-case forms.
  const llvm::StringMap<std::string>& Listing(StringRef folder) {
    auto [entry, is_new] = listings_.try_emplace(folder);
    if (is_new) {
      for (const std::string& name : ListFolder(folder))
        entry->second[StringRef(name).lower()] = name;
    }
    return entry->second;
  }

  std::string folder_;
  llvm::StringMap<llvm::StringMap<std::string>> listings_;
};

}  // namespace

FileSystemPtr HideDistribution() {
  return llvm::makeIntrusiveRefCnt<WithoutDistribution>();
}

FileSystemPtr IgnoreCaseBelow(StringRef folder) {
  return llvm::makeIntrusiveRefCnt<CaseInsensitive>(folder);
}

}  // namespace refract::cdriver
