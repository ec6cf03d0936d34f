#include "toolchain/base/scratch_folder.h"

#include <mutex>
#include <set>
#include <system_error>
#include <tuple>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace refract {
namespace {

namespace fs = llvm::sys::fs;

/// What this process must remove before it ends.
struct Litter {
  /// Recursive, since a thread that holds it may crash and then abandon all.
  std::recursive_mutex mutex;
  std::set<std::string> folders;
  /// The folders made on the way to those, each before the ones inside it.
  std::vector<std::string> parents;
};

Litter& GetLitter() {
  static auto& litter = *new Litter;
  return litter;
}

std::error_code CreateParents(llvm::StringRef folder, Litter& litter) {
  if (folder.empty() || fs::exists(folder)) return {};
  if (auto error =
          CreateParents(llvm::sys::path::parent_path(folder), litter)) {
    return error;
  }
  litter.parents.push_back(folder.str());
  return fs::create_directory(folder, /*IgnoreExisting=*/true, fs::all_all);
}

void RemoveFolder(const std::string& folder) {
  // A linker that is still running may add a file while the folder is being
  // emptied. It makes very few, and none once the folder is gone.
  constexpr int kAttempts = 8;
  for (int i = 0; i < kAttempts && fs::exists(folder); ++i) {
    std::ignore = fs::remove_directories(folder);
  }
}

void RemoveEmptyParents(Litter& litter) {
  for (const std::string& parent : llvm::reverse(litter.parents)) {
    if (fs::is_directory(parent)) std::ignore = fs::remove(parent);
  }
  litter.parents.clear();
}

/// Whether `output` is a device or a pipe, which a rename would replace instead
/// of writing to. `/dev/stdout` is one even when it leads to a regular file.
bool IsStream(const llvm::Twine& output) {
  fs::file_status status;
  if (fs::status(output, status)) return false;
  return fs::is_other(status) ||
         llvm::sys::path::parent_path(output.str()) == "/dev";
}

llvm::Error CannotWrite(const llvm::Twine& what, std::error_code error) {
  return llvm::createStringError("cannot write " + what + ": " +
                                 error.message());
}

}  // namespace

llvm::Expected<std::unique_ptr<ScratchFolder>> ScratchFolder::CreateIn(
    llvm::StringRef parent) {
  Litter& litter = GetLitter();
  std::scoped_lock lock(litter.mutex);
  std::unique_ptr<ScratchFolder> folder(new ScratchFolder);

  llvm::SmallString<256> real_parent;
  std::error_code error = CreateParents(parent, litter);
  if (!error) error = fs::real_path(parent, real_parent);
  while (!error && folder->path_.empty()) {
    // Only the name is a pattern: a `%` in the user's path must stay.
    llvm::SmallString<32> name;
    fs::createUniquePath(".refract-tmp-%%%%%%%%%%%%", name,
                         /*MakeAbsolute=*/false);
    llvm::SmallString<256> path = real_parent;
    llvm::sys::path::append(path, name);
    error = fs::create_directory(path, /*IgnoreExisting=*/false, fs::owner_all);
    if (!error) folder->path_ = path.str();
    if (error == std::errc::file_exists) error.clear();
  }
  if (error) return CannotWrite("in the folder `" + parent + "`", error);
  litter.folders.insert(folder->path_);
  return folder;
}

llvm::Expected<std::unique_ptr<ScratchFolder>> ScratchFolder::CreateBeside(
    llvm::StringRef output) {
  if (IsStream(output)) return CreateTemporary();
  llvm::StringRef parent = llvm::sys::path::parent_path(output);
  return CreateIn(parent.empty() ? "." : parent);
}

llvm::Expected<std::unique_ptr<ScratchFolder>>
ScratchFolder::CreateTemporary() {
  llvm::SmallString<256> folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  // A bare root has no such folder, and is not to be given one.
  return CreateIn(fs::is_directory(folder) ? folder.str() : ".");
}

void ScratchFolder::AbandonAll() {
  Litter& litter = GetLitter();
  litter.mutex.lock();
  llvm::for_each(litter.folders, RemoveFolder);
  RemoveEmptyParents(litter);
}

ScratchFolder::~ScratchFolder() {
  Litter& litter = GetLitter();
  std::scoped_lock lock(litter.mutex);
  if (litter.folders.erase(path_) != 0) RemoveFolder(path_);
  if (litter.folders.empty()) RemoveEmptyParents(litter);
}

std::string ScratchFolder::PathOf(const llvm::Twine& name) const {
  llvm::SmallString<256> path(path_);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

llvm::Error ScratchFolder::Write(const llvm::Twine& name,
                                 llvm::StringRef bytes) const {
  std::error_code error;
  llvm::raw_fd_ostream file(PathOf(name), error);
  if (error) return Check(error);
  file << bytes;
  file.close();
  error = file.error();
  file.clear_error();
  return Check(error);
}

llvm::Error ScratchFolder::CreateFolder(const llvm::Twine& name) const {
  return Check(fs::create_directory(PathOf(name)));
}

llvm::Error ScratchFolder::Publish(const llvm::Twine& name,
                                   const llvm::Twine& output) const {
  std::error_code error;
  if (IsStream(output)) {
    // No lock is held, since a pipe may block until Refract is interrupted.
    error = fs::copy_file(PathOf(name), output);
  } else {
    std::scoped_lock lock(GetLitter().mutex);
    error = fs::rename(PathOf(name), output);
  }
  if (error) return CannotWrite("`" + output + "`", error);
  return llvm::Error::success();
}

llvm::Error ScratchFolder::Check(std::error_code error) const {
  if (!error) return llvm::Error::success();
  return CannotWrite(
      "in the folder `" + llvm::sys::path::parent_path(path_) + "`", error);
}

llvm::Error WriteWhole(llvm::StringRef output, llvm::StringRef bytes) {
  auto scratch = ScratchFolder::CreateBeside(output);
  if (!scratch) return scratch.takeError();
  if (auto error = (*scratch)->Write("output", bytes)) return error;
  return (*scratch)->Publish("output", output);
}

}  // namespace refract
