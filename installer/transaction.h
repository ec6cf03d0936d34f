// The only way in which the installed versions change. Each step takes effect
// by one rename, so whenever the process dies the home is in a state that
// works.

#pragma once

#include <memory>
#include <string>
#include <utility>

#include "installer/home.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/file_lock.h"

namespace refract::installer {

class Transaction {
 public:
  /// Waits for any other, and clears away what a killed one left.
  static llvm::Expected<std::unique_ptr<Transaction>> Begin(const Home& home);

  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  /// Deletes the generations that no version leads to and no process uses.
  ~Transaction();

  const Home& home() const { return home_; }

  /// Makes an empty folder in the store.
  llvm::Expected<std::string> NewGeneration(llvm::StringRef version) const;
  /// Makes `generation`, which is complete, the SDK of `version`.
  llvm::Error Publish(llvm::StringRef version,
                      llvm::StringRef generation) const;
  llvm::Error Unpublish(llvm::StringRef version) const;
  /// Replaces the file `name` of the home, unless it has these bytes already.
  llvm::Error Replace(const llvm::Twine& name, llvm::StringRef bytes,
                      unsigned mode = 0666) const;

 private:
  Transaction(Home home, FileLock lock)
      : home_(std::move(home)), lock_(std::move(lock)) {}

  /// Where a file or a link is made before it is renamed into place.
  std::string PendingPath() const { return home_.PathOf("pending"); }
  llvm::Error Commit(const std::string& path) const;
  void CollectGarbage() const;

  Home home_;
  FileLock lock_;
};

}  // namespace refract::installer
