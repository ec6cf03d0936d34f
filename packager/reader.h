// Reads a `.plib` file. The file is mapped, and a frame is touched, checked and
// decompressed only when it is asked for, so the cost of a build does not grow
// with the number of targets in a package.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "packager/format.h"
#include "packager/package.h"

namespace refract::packager {

/// Safe to share between threads. Every error names the file.
class PackageReader {
 public:
  /// Checks the header, the table and the file's length.
  static llvm::Expected<PackageReader> Open(llvm::StringRef path);
  static llvm::Expected<PackageReader> Open(
      std::unique_ptr<llvm::MemoryBuffer> file);

  const Manifest& manifest() const { return table_.manifest; }
  /// Identifies all that the package holds, in hexadecimal.
  const std::string& content_hash() const { return content_hash_; }

  /// The targets that have a code section, sorted.
  std::vector<std::string> Targets() const;
  bool HasTarget(llvm::StringRef target) const;
  /// Fails, listing the targets that there are, unless `HasTarget`.
  llvm::Error RequireTarget(llvm::StringRef target) const;

  /// The text of every module, by its path.
  llvm::Expected<NamedBytes> ReadSources() const;
  /// One part of the code section of exactly `target`.
  llvm::Expected<std::string> ReadPart(llvm::StringRef target,
                                       llvm::StringRef part) const;

 private:
  explicit PackageReader(std::unique_ptr<llvm::MemoryBuffer> file)
      : file_(std::move(file)) {}

  llvm::Error ReadTable();
  /// `what` is the frame's name in an error.
  llvm::Expected<std::string> ReadFrame(const Frame& frame,
                                        const llvm::Twine& what) const;
  /// An error that reads "the package `PATH` `predicate`".
  llvm::Error Fail(const llvm::Twine& predicate) const;

  std::unique_ptr<llvm::MemoryBuffer> file_;
  Table table_;
  std::string content_hash_;
  llvm::StringRef frames_;
};

}  // namespace refract::packager
