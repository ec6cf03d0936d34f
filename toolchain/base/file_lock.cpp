#include "toolchain/base/file_lock.h"

#include <sys/file.h>
#include <unistd.h>

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace refract {

namespace fs = llvm::sys::fs;

llvm::Expected<FileLock> FileLock::Acquire(llvm::StringRef path,
                                           llvm::StringRef holder) {
  FileLock lock(-1);
  std::error_code error = fs::create_directories(
      llvm::sys::path::parent_path(path), /*IgnoreExisting=*/true, fs::all_all);
  if (!error) error = fs::openFileForWrite(path, lock.file_, fs::CD_OpenAlways);
  if (!error && flock(lock.file_, LOCK_EX | LOCK_NB) != 0) {
    // A line that is not JSON would confuse a program that reads diagnostics.
    if (llvm::errs().is_displayed())
      llvm::errs() << "Waiting for " << holder << '\n';
    if (llvm::sys::RetryAfterSignal(-1, flock, lock.file_, LOCK_EX) != 0)
      error = llvm::errnoAsErrorCode();
  }
  if (!error) return lock;
  return llvm::createStringError("cannot lock `" + path +
                                 "`: " + error.message());
}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}

}  // namespace refract
