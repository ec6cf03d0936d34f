#include "packager/release/files.h"

#include <unistd.h>

#include <utility>
#include <vector>

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

namespace refract::packager {

namespace fs = llvm::sys::fs;

llvm::Error CheckFile(std::error_code code, llvm::StringRef verb,
                      const llvm::Twine& path) {
  if (!code) return llvm::Error::success();
  return llvm::createStringError(
      code, "cannot " + verb + " `" + path + "`: " + code.message());
}

llvm::Error StreamDescriptor(int file, const llvm::Twine& name, Sink sink) {
  constexpr size_t kPieceBytes = 64 * 1024;
  std::vector<char> piece(kPieceBytes);
  while (true) {
    llvm::Expected<size_t> size = fs::readNativeFile(file, piece);
    if (!size) {
      return CheckFile(errorToErrorCode(size.takeError()), "read", name);
    }
    if (*size == 0) return llvm::Error::success();
    if (auto error = sink({piece.data(), *size})) return error;
  }
}

llvm::Error StreamFile(const llvm::Twine& path, Sink sink) {
  int file = -1;
  if (auto code = fs::openFileForRead(path, file)) {
    return CheckFile(code, "read", path);
  }
  llvm::Error result = StreamDescriptor(file, path, sink);
  close(file);
  return result;
}

llvm::Expected<std::string> ReadFile(const llvm::Twine& path, uint64_t limit) {
  std::string bytes;
  if (auto error = StreamFile(path, [&](llvm::StringRef piece) {
        bytes += piece;
        std::error_code code;
        if (bytes.size() > limit)
          code = make_error_code(std::errc::file_too_large);
        return CheckFile(code, "read", path);
      })) {
    return error;
  }
  return bytes;
}

llvm::Expected<OutputFile> OutputFile::CreateNew(const llvm::Twine& path,
                                                 unsigned mode) {
  int file = -1;
  if (auto code = fs::openFileForWrite(path, file, fs::CD_CreateNew,
                                       fs::OF_None, mode)) {
    return CheckFile(code, "write", path);
  }
  return OutputFile(file, path.str());
}

llvm::Expected<OutputFile> OutputFile::Append(const llvm::Twine& path) {
  int file = -1;
  if (auto code =
          fs::openFileForWrite(path, file, fs::CD_OpenAlways, fs::OF_Append)) {
    return CheckFile(code, "write", path);
  }
  return OutputFile(file, path.str());
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : file_(std::exchange(other.file_, -1)), path_(std::move(other.path_)) {}

OutputFile::~OutputFile() {
  if (file_ >= 0) close(file_);
}

llvm::Error OutputFile::Write(llvm::StringRef bytes) {
  while (!bytes.empty()) {
    ssize_t written = llvm::sys::RetryAfterSignal(-1, write, file_,
                                                  bytes.data(), bytes.size());
    if (written < 0) return CheckFile(llvm::errnoAsErrorCode(), "write", path_);
    bytes = bytes.drop_front(written);
  }
  return llvm::Error::success();
}

llvm::Error OutputFile::Close() {
  if (close(std::exchange(file_, -1)) == 0) return llvm::Error::success();
  return CheckFile(llvm::errnoAsErrorCode(), "write", path_);
}

llvm::Error WriteNewFile(const llvm::Twine& path, llvm::StringRef bytes,
                         unsigned mode) {
  auto file = OutputFile::CreateNew(path, mode);
  if (!file) return file.takeError();
  if (auto error = file->Write(bytes)) return error;
  return file->Close();
}

}  // namespace refract::packager
