#include "toolchain/binutils/files.h"

#include <system_error>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/TargetSelect.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/binutils/command_line.h"

namespace refract::binutils {
namespace {

namespace fs = llvm::sys::fs;

/// `set_access` gets the file, open, before it is published.
llvm::Error Write(llvm::StringRef path, llvm::StringRef bytes,
                  std::optional<llvm::sys::TimePoint<>> modified,
                  llvm::function_ref<std::error_code(int)> set_access) {
  auto scratch = ScratchFolder::CreateBeside(path);
  if (!scratch) return scratch.takeError();
  if (auto error = (*scratch)->Write("output", bytes)) return error;

  int file = -1;
  std::error_code error = fs::openFileForWrite((*scratch)->PathOf("output"),
                                               file, fs::CD_OpenExisting);
  if (!error) {
    error = set_access(file);
    if (!error && modified) {
      error = fs::setLastAccessAndModificationTime(file, *modified);
    }
    fs::file_t handle = fs::convertFDToNativeFile(file);
    std::ignore = fs::closeFile(handle);
  }
  if (error) return Failure("cannot write `" + path + "`: " + error.message());
  return (*scratch)->Publish("output", path);
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(
    llvm::StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (file) return std::move(*file);
  return Failure("cannot read `" + path + "`: " + file.getError().message());
}

llvm::Error WriteFile(llvm::StringRef path, llvm::StringRef bytes,
                      const Attributes& attributes) {
  return Write(path, bytes, attributes.modified, [&](int file) {
    if (!attributes.mode) return std::error_code();
    auto umask = static_cast<fs::perms>(fs::getUmask());
    return fs::setPermissions(file, *attributes.mode & fs::all_all & ~umask);
  });
}

llvm::Error UpdateFile(llvm::StringRef path, llvm::StringRef bytes,
                       std::optional<llvm::sys::TimePoint<>> modified) {
  llvm::SmallString<256> real_path;
  fs::file_status old;
  if (fs::real_path(path, real_path) || fs::status(real_path, old)) {
    return WriteFile(path, bytes, {.modified = modified});
  }
  return Write(real_path, bytes, modified, [&](int file) {
    fs::perms mode = old.permissions();
    // The set-ID bits must not pass to another owner.
    if (fs::changeFileOwnership(file, old.getUser(), old.getGroup())) {
      mode &= fs::all_all;
    }
    return fs::setPermissions(file, mode);
  });
}

void PrepareToReadSymbols(llvm::StringRef contents) {
  if (llvm::identify_magic(contents) != llvm::file_magic::bitcode) return;
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmParsers();
}

llvm::Error SurviveDamage(llvm::function_ref<llvm::Error()> parse) {
  llvm::CrashRecoveryContext::Enable();
  std::optional<llvm::Error> outcome;
  llvm::CrashRecoveryContext().RunSafely([&] { outcome.emplace(parse()); });
  llvm::CrashRecoveryContext::Disable();
  if (outcome) return std::move(*outcome);
  return Failure("LLVM crashed while reading an object, which may be damaged");
}

}  // namespace refract::binutils
