// Decides whether a step of a build can be left out.

#pragma once

#include <string>
#include <utility>

#include "llvm/Support/Error.h"
#include "toolchain/base/input_log.h"

namespace refract::project {

class BuildRecord {
 public:
  /// `key` stands for all that decides the step's result, apart from the files
  /// that it consults.
  BuildRecord(std::string path, std::string key)
      : path_(std::move(path)), key_(std::move(key)) {}

  /// Whether the step was done with this key, and its files are as they were.
  /// A record that is missing or damaged is not current.
  bool IsCurrent() const;
  /// `files` are what the step consulted and what it wrote.
  llvm::Error Save(const InputLog& files) const;

 private:
  std::string path_;
  std::string key_;
};

}  // namespace refract::project
