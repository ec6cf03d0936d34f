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

  llvm::StringRef path() const { return file_->getBufferIdentifier(); }
  llvm::StringRef bytes() const { return file_->getBuffer(); }
  const Table& table() const { return table_; }
  const Manifest& manifest() const { return table_.manifest; }
  /// Identifies all that the package holds, in hexadecimal.
  const std::string& content_hash() const { return content_hash_; }

  /// Those for which `HasTarget`, sorted.
  std::vector<std::string> Targets() const;
  /// False too for a section whose own file is absent.
  bool HasTarget(llvm::StringRef target) const;
  /// Fails, listing the targets that there are, unless `HasTarget`.
  llvm::Error RequireTarget(llvm::StringRef target) const;

  /// The text of every module, by its path.
  llvm::Expected<NamedBytes> ReadSources() const;
  bool HasPart(llvm::StringRef target, llvm::StringRef part) const;
  /// One part of the code section of exactly `target`.
  llvm::Expected<std::string> ReadPart(llvm::StringRef target,
                                       llvm::StringRef part) const;
  /// The parts of that section that were not Prismio, in order.
  llvm::Expected<std::vector<std::string>> ReadNativeParts(
      llvm::StringRef target) const;

  /// Checks every byte of the file, and of those sections' files that are
  /// there.
  llvm::Error Verify() const;

 private:
  explicit PackageReader(std::unique_ptr<llvm::MemoryBuffer> file)
      : file_(std::move(file)) {}

  llvm::Error ReadTable();
  /// Empty if the section is inside the package.
  std::string SectionPath(llvm::StringRef target) const;
  /// The bytes that the offsets of a section count from.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> OpenSection(
      llvm::StringRef target) const;
  /// Fails unless `frames` fill `size` bytes with no gap or overlap.
  llvm::Error CheckFilled(std::vector<Frame> frames, uint64_t size) const;
  /// `what` is the frame's name in an error.
  llvm::Expected<std::string> ReadFrame(llvm::StringRef bytes,
                                        const Frame& frame,
                                        const llvm::Twine& what) const;
  /// An error that reads "the package `PATH` `predicate`".
  llvm::Error Fail(const llvm::Twine& predicate) const;

  std::unique_ptr<llvm::MemoryBuffer> file_;
  Table table_;
  std::string content_hash_;
  llvm::StringRef frames_;
};

}  // namespace refract::packager
