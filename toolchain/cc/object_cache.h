// Keeps objects from one build to the next. An entry is found by the compiler
// and its command, and serves only while every path that the compilation
// consulted is as it was.
//
// The cache is bounded and safe to delete or share. One that cannot be written
// costs time, and is no error.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/cc/outcome.h"

namespace refract::cc {

class CacheEntry {
 public:
  /// `command` starts with the path of the compiler. With no `folder`, nothing
  /// is ever stored or found.
  CacheEntry(llvm::StringRef folder, llvm::ArrayRef<std::string> command);

  std::optional<Outcome> Load() const;
  void Store(Outcome outcome) const;

 private:
  std::string path_;
  InputLog compiler_;
};

}  // namespace refract::cc
