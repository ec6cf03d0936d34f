// The paths that a piece of work consulted, for deciding whether to repeat it.
//
// A path is logged whether it was read, listed or only looked for, since a file
// that appears can change a build as much as one that is edited. It is logged
// before it is used, so a change made during the work shows afterwards.

#pragma once

#include <map>
#include <mutex>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace refract {

/// What was at a path.
struct Fingerprint {
  /// The inode, the size and the times, which spare reading the file. No
  /// program can set the change time, so an edit shows even if the rest is put
  /// back. Empty if the clock may not have ticked since the file was written.
  std::string stamp;
  /// Stands for the contents. Empty for a file that is too big to read on every
  /// build.
  std::string digest;
};

/// By path, which is absolute or relative to the working directory.
using Fingerprints = std::map<std::string, Fingerprint>;

/// Safe to share between threads.
class InputLog {
 public:
  /// Of a folder, this logs only that it is one.
  void Add(const llvm::Twine& path);
  /// Logs the names in `folder`.
  void AddListing(const llvm::Twine& folder);
  void Merge(const Fingerprints& others);

  Fingerprints all() const;

 private:
  mutable std::mutex mutex_;
  Fingerprints all_;
};

bool AreUnchanged(const Fingerprints& fingerprints);

/// A hash of all of `fields` in order, in hexadecimal.
std::string DigestOf(llvm::ArrayRef<std::string> fields);

}  // namespace refract
