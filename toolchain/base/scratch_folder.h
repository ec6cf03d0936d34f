// Temporary files. They lie in a hidden folder beside the output, so a build
// needs no other writable place, and a rename can publish a finished file:
// whoever reads the output sees all of the old file or all of the new one.

#pragma once

#include <memory>
#include <string>
#include <system_error>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract {

/// A folder that is removed, with all it holds, when this object is destroyed
/// or `AbandonAll` is called.
class ScratchFolder {
 public:
  /// Makes one inside `parent`. Folders that are missing on the way are made
  /// too, and removed again if they stay empty.
  static llvm::Expected<std::unique_ptr<ScratchFolder>> CreateIn(
      llvm::StringRef parent);
  /// Makes one in the system's temporary folder.
  static llvm::Expected<std::unique_ptr<ScratchFolder>> CreateTemporary();
  /// Makes one in the folder of the file `output`, or for a device or a pipe a
  /// temporary one.
  static llvm::Expected<std::unique_ptr<ScratchFolder>> CreateBeside(
      llvm::StringRef output);

  /// Removes every scratch folder, for a process that is about to die. Any
  /// thread that then creates, publishes or destroys waits forever.
  static void AbandonAll();

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Absolute and free of symbolic links, so no tool takes it for an option.
  const std::string& path() const { return path_; }
  /// The path of `name`, which is relative to this folder.
  std::string PathOf(const llvm::Twine& name) const;

  llvm::Error Write(const llvm::Twine& name, llvm::StringRef bytes) const;
  llvm::Error CreateFolder(const llvm::Twine& name) const;
  /// Renames the file `name` to the `output` that this folder was made beside,
  /// or copies it into a device or a pipe.
  llvm::Error Publish(const llvm::Twine& name, const llvm::Twine& output) const;

 private:
  ScratchFolder() = default;

  /// Success, or `error` as a failure to write in the user's folder.
  llvm::Error Check(std::error_code error) const;

  std::string path_;
};

/// Replaces the file `output` with `bytes`, or leaves it as it was.
llvm::Error WriteWhole(llvm::StringRef output, llvm::StringRef bytes);

}  // namespace refract
