// A place that offers releases: a folder, or an HTTP(S) URL.

#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "llvm/Support/Error.h"
#include "packager/release/files.h"

namespace refract::installer {

class Source {
 public:
  /// Gives one spelling to each place. A folder must exist.
  static llvm::Expected<Source> Parse(llvm::StringRef text);

  const std::string& location() const { return location_; }

  /// Gives `sink` the file `name` from byte `offset` on. The error's code is
  /// `no_such_file_or_directory` if the source lacks the file, and
  /// `invalid_seek` if it cannot start there.
  llvm::Error Fetch(llvm::StringRef name, uint64_t offset,
                    packager::Sink sink) const;
  /// The whole file, which is refused if it has more than `limit` bytes.
  llvm::Expected<std::string> Read(llvm::StringRef name, uint64_t limit) const;

 private:
  explicit Source(std::string location) : location_(std::move(location)) {}

  std::string location_;
};

/// Whether `error` has this code. It is left as it is.
bool HasCode(llvm::Error& error, std::errc code);

}  // namespace refract::installer
