// What `--archive` writes: an archive for each target, and their sums.

#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/Error.h"
#include "packager/release/archive.h"
#include "targets/target.h"

namespace refract::driver {

class Archives {
 public:
  /// Their names start with `stem`.
  Archives(std::string folder, std::string stem)
      : folder_(std::move(folder)), stem_(std::move(stem)) {}

  /// Puts the file `path` at the top of the archive for `target`.
  void Add(const targets::Target& target, const std::string& path);

  std::vector<std::string> Inputs() const;
  /// The last is that of the sums.
  std::vector<std::string> Outputs() const;
  /// Replaces no file unless all could be made.
  llvm::Error Write() const;

 private:
  struct Archive {
    packager::ArchiveFormat format = packager::ArchiveFormat::kTarGz;
    std::vector<std::string> files;
  };

  std::string folder_;
  std::string stem_;
  /// By file name.
  std::map<std::string, Archive> archives_;
};

}  // namespace refract::driver
