// Reading and writing files in pieces, with errors that name the file.

#pragma once

#include <cstdint>
#include <string>
#include <system_error>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace refract::packager {

/// Takes the next piece of a stream. A failure stops the stream.
using Sink = llvm::function_ref<llvm::Error(llvm::StringRef)>;

/// Success, or `code` as "cannot `verb` `path`: reason". The failure keeps the
/// code.
llvm::Error CheckFile(std::error_code code, llvm::StringRef verb,
                      const llvm::Twine& path);

/// Gives `sink` all that is left to read from the descriptor `file`.
llvm::Error StreamDescriptor(int file, const llvm::Twine& name, Sink sink);
/// Gives `sink` the whole file, in constant memory.
llvm::Error StreamFile(const llvm::Twine& path, Sink sink);
/// The whole of a file, which is refused if it has more than `limit` bytes.
llvm::Expected<std::string> ReadFile(const llvm::Twine& path, uint64_t limit);

/// A file that is open for writing. Nothing is buffered.
class OutputFile {
 public:
  /// Fails if anything is at `path`, even a dangling link. The umask applies to
  /// `mode`.
  static llvm::Expected<OutputFile> CreateNew(const llvm::Twine& path,
                                              unsigned mode = 0666);
  /// Creates the file if it is missing.
  static llvm::Expected<OutputFile> Append(const llvm::Twine& path);

  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  llvm::Error Write(llvm::StringRef bytes);
  /// Some file systems report a full disk only here.
  llvm::Error Close();

 private:
  OutputFile(int file, std::string path)
      : file_(file), path_(std::move(path)) {}

  int file_;
  std::string path_;
};

/// Writes a file that must not exist yet.
llvm::Error WriteNewFile(const llvm::Twine& path, llvm::StringRef bytes,
                         unsigned mode = 0666);

}  // namespace refract::packager
