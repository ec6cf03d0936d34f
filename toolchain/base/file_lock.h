// A lock between processes. The system lifts it however its holder ends.

#pragma once

#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract {

class FileLock {
 public:
  /// Locks the file `path`, which is made if need be, with its folders. If
  /// another process has it, this waits, and on a terminal says that it does so
  /// for `holder`.
  static llvm::Expected<FileLock> Acquire(llvm::StringRef path,
                                          llvm::StringRef holder);

  FileLock(FileLock&& other) noexcept : file_(std::exchange(other.file_, -1)) {}
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

 private:
  explicit FileLock(int file) : file_(file) {}

  int file_;
};

}  // namespace refract
