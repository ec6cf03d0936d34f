// Loads the descriptors of an SDK and finds targets by name.

#pragma once

#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "targets/target.h"

namespace refract::targets {

class TargetSet {
 public:
  // Reads every <directory>/*.toml with the bases that it inherits. Fails,
  // naming the file and the key, on a key that is unknown, missing or of the
  // wrong type, on values that contradict each other, and on a name that two
  // targets claim.
  static llvm::Expected<TargetSet> Load(llvm::StringRef directory);

  // Every target, sorted by name, whether or not its sysroot is installed.
  llvm::ArrayRef<Target> targets() const { return targets_; }

  // The target with this name or alias. The error for any other text suggests
  // the nearest name, if one is near, and lists them all.
  llvm::Expected<const Target&> Find(llvm::StringRef name) const;

 private:
  explicit TargetSet(std::vector<Target> targets)
      : targets_(std::move(targets)) {}

  std::vector<Target> targets_;
};

}  // namespace refract::targets
