// Source files and positions in them.

#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace refract {

/// Names a file of a `SourceManager`. Zero is no file.
using FileId = uint32_t;

/// A range of bytes in one file. The default span is "no position".
struct Span {
  FileId file = 0;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool IsValid() const { return file != 0; }
  /// From the start of this span to the end of `last`.
  Span To(Span last) const { return {file, begin, last.end}; }
  bool operator==(const Span&) const = default;
};

/// A position as people read it. Both numbers count from 1, columns in bytes.
struct Position {
  llvm::StringRef path;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// Owns the text of every file of a build. Safe to share between threads.
class SourceManager {
 public:
  /// Adds a file, dropping a leading UTF-8 byte-order mark. Diagnostics show
  /// `path`. Generated code holds `stable_path`, which is relative to the
  /// source root so that a build is the same in every folder.
  FileId Add(std::string path, std::string stable_path, std::string text);

  /// Adds the file at `path` for another tool's messages to point into, unless
  /// an earlier call has. Gives zero if it cannot be read.
  FileId AddForeign(llvm::StringRef path);

  llvm::StringRef Path(FileId file) const;
  llvm::StringRef StablePath(FileId file) const;
  llvm::StringRef Text(FileId file) const;

  /// Where `span` starts, under the file's `Path`.
  Position Locate(Span span) const;
  /// The byte at a position, or the nearest one that the file has.
  Span SpanAt(FileId file, uint32_t line, uint32_t column) const;
  /// The line on which `span` starts, without its line ending.
  llvm::StringRef LineText(Span span) const;

 private:
  struct File {
    std::string path;
    std::string stable_path;
    std::string text;
    std::vector<uint32_t> line_starts;
  };

  const File& Get(FileId file) const;

  mutable std::mutex mutex_;
  std::deque<File> files_;
  std::mutex foreign_mutex_;
  llvm::StringMap<FileId> foreign_files_;
};

}  // namespace refract
