#include "installer/transaction.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <set>
#include <tuple>

#include "installer/layout.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "packager/release/files.h"
#include "toolchain/base/paths.h"

namespace refract::installer {
namespace {

namespace fs = llvm::sys::fs;
namespace stdfs = std::filesystem;
using packager::CheckFile;

/// Calls `fsync` or `syncfs` for `path`, so that a power cut cannot leave a
/// name that leads to data which was never written.
llvm::Error Flush(const std::string& path, int (*flush)(int)) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  std::error_code code;
  if (file < 0 || flush(file) != 0) code = llvm::errnoAsErrorCode();
  close(file);
  return CheckFile(code, "write", path);
}

void RemoveUnlessInUse(const std::string& generation) {
  const int lock =
      open(PathFrom(generation, layout::kInUse).c_str(), O_RDWR | O_CLOEXEC);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) {
    // What cannot be removed now is tried again by the next transaction.
    std::error_code ignored;
    stdfs::remove_all(generation, ignored);
  }
  close(lock);
}

}  // namespace

llvm::Expected<std::unique_ptr<Transaction>> Transaction::Begin(
    const Home& home) {
  auto lock =
      FileLock::Acquire(home.PathOf(layout::kLock), "another installation");
  if (!lock) return lock.takeError();
  std::unique_ptr<Transaction> transaction(
      new Transaction(home, std::move(*lock)));
  transaction->CollectGarbage();
  return transaction;
}

Transaction::~Transaction() { CollectGarbage(); }

void Transaction::CollectGarbage() const {
  std::ignore = fs::remove(PendingPath());
  // By the links' text: a folder that cannot be looked at now is not garbage.
  std::set<std::string> published;
  std::error_code code;
  for (stdfs::directory_iterator at(home_.PathOf(layout::kVersions), code), end;
       !code && at != end; at.increment(code)) {
    if (at->is_symlink(code))
      published.insert(stdfs::read_symlink(*at, code).filename());
    if (code) return;
  }
  if (code && code != std::errc::no_such_file_or_directory) return;
  const std::string store = home_.PathOf(layout::kStore);
  for (const std::string& name : ListFolder(store)) {
    if (!published.contains(name)) RemoveUnlessInUse(PathFrom(store, name));
  }
}

llvm::Expected<std::string> Transaction::NewGeneration(
    llvm::StringRef version) const {
  // A name is never used again, which the launcher relies on.
  llvm::SmallString<128> name;
  fs::createUniquePath(version + "-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  const std::string path = PathFrom(home_.PathOf(layout::kStore), name);
  std::error_code code;
  stdfs::create_directories(path, code);
  if (code) return CheckFile(code, "create", path);
  return path;
}

llvm::Error Transaction::Publish(llvm::StringRef version,
                                 llvm::StringRef generation) const {
  if (auto error = Flush(generation.str(), syncfs)) return error;
  // It is relative, so that the home can be moved.
  const stdfs::path text = stdfs::path("..") / layout::kStore /
                           llvm::sys::path::filename(generation).str();
  std::error_code code;
  stdfs::create_symlink(text, PendingPath(), code);
  if (code) return CheckFile(code, "create", PendingPath());
  return Commit(PathFrom(home_.PathOf(layout::kVersions), version));
}

llvm::Error Transaction::Unpublish(llvm::StringRef version) const {
  const std::string link = PathFrom(home_.PathOf(layout::kVersions), version);
  return CheckFile(fs::remove(link), "remove", link);
}

llvm::Error Transaction::Replace(const llvm::Twine& name, llvm::StringRef bytes,
                                 unsigned mode) const {
  const std::string path = home_.PathOf(name);
  const bool is_program = (mode & fs::owner_exe) != 0;
  std::string old_bytes;
  if (!llvm::errorToBool(
          packager::ReadFile(path, bytes.size()).moveInto(old_bytes)) &&
      old_bytes == bytes && fs::can_execute(path) == is_program) {
    return llvm::Error::success();
  }
  if (auto error = packager::WriteNewFile(PendingPath(), bytes, mode))
    return error;
  if (auto error = Flush(PendingPath(), fsync)) return error;
  return Commit(path);
}

llvm::Error Transaction::Commit(const std::string& path) const {
  std::error_code code;
  stdfs::create_directories(llvm::sys::path::parent_path(path).str(), code);
  if (!code) code = fs::rename(PendingPath(), path);
  return CheckFile(code, "write", path);
}

}  // namespace refract::installer
