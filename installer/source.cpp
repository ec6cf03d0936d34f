#include "installer/source.h"

#include <unistd.h>

#include "installer/curl.h"
#include "llvm/Support/FileSystem.h"

namespace refract::installer {

namespace fs = llvm::sys::fs;
using packager::CheckFile;

llvm::Expected<Source> Source::Parse(llvm::StringRef text) {
  if (text.starts_with_insensitive("http://") ||
      text.starts_with_insensitive("https://")) {
    return Source(text.rtrim('/').str());
  }
  llvm::SmallString<256> real;
  if (fs::real_path(text, real) || !fs::is_directory(real)) {
    return llvm::createStringError(
        "the source `" + text +
        "` is not a folder, or a URL that starts with `http://` or `https://`");
  }
  return Source(real.str().str());
}

llvm::Error Source::Fetch(llvm::StringRef name, uint64_t offset,
                          packager::Sink sink) const {
  const std::string path = (location_ + "/" + name).str();
  if (!location_.starts_with('/')) return RunCurl(path, offset, sink);

  int file = -1;
  if (auto code = fs::openFileForRead(path, file))
    return CheckFile(code, "read", path);
  llvm::Error result = lseek(file, static_cast<off_t>(offset), SEEK_SET) < 0
                           ? CheckFile(llvm::errnoAsErrorCode(), "read", path)
                           : packager::StreamDescriptor(file, path, sink);
  close(file);
  return result;
}

llvm::Expected<std::string> Source::Read(llvm::StringRef name,
                                         uint64_t limit) const {
  std::string bytes;
  if (auto error =
          Fetch(name, /*offset=*/0, [&](llvm::StringRef piece) -> llvm::Error {
            bytes += piece;
            if (bytes.size() <= limit) return llvm::Error::success();
            return llvm::createStringError("`" + location_ + "/" + name +
                                           "` is over the limit of " +
                                           llvm::Twine(limit) + " bytes");
          })) {
    return error;
  }
  return bytes;
}

bool HasCode(llvm::Error& error, std::errc code) {
  bool has_code = false;
  error = llvm::handleErrors(
      std::move(error),
      [&](std::unique_ptr<llvm::StringError> found) -> llvm::Error {
        has_code = found->convertToErrorCode() == code;
        return llvm::Error(std::move(found));
      });
  return has_code;
}

}  // namespace refract::installer
