#include "installer/download.h"

#include <filesystem>
#include <tuple>

#include "installer/layout.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include "packager/release/archive.h"
#include "toolchain/base/paths.h"

namespace refract::installer {
namespace {

namespace fs = llvm::sys::fs;
using packager::ReleaseFile;

/// One line for a file, which on a terminal is redrawn with a bar.
class Progress {
 public:
  Progress(const ReleaseFile& file, uint64_t done) : size_(file.size) {
    llvm::raw_string_ostream(title_)
        << (done == 0 ? "Fetching " : "Resuming ") << file.name
        << llvm::formatv(" ({0:F1} MB)", static_cast<double>(size_) / 1e6);
    llvm::errs() << title_ + (has_bar_ ? "" : "\n");
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (has_bar_) llvm::errs() << '\n';
  }

  void Show(uint64_t done) {
    constexpr uint64_t kWidth = 10;
    const uint64_t percent = done * 100 / size_;
    if (!has_bar_ || std::exchange(shown_, percent) == percent) return;
    llvm::errs() << llvm::formatv("\r{0} [{1,-10}] {2,3}%", title_,
                                  std::string(percent * kWidth / 100, '#'),
                                  percent)
                        .str();
  }

 private:
  uint64_t size_;
  std::string title_;
  bool has_bar_ = llvm::errs().is_displayed();
  uint64_t shown_ = UINT64_MAX;
};

class Attempt {
 public:
  Attempt(const ReleaseFile& file, const Source& source,
          const std::string& path)
      : file_(file), source_(source), path_(path) {
    if (fs::file_size(path_, start_)) start_ = 0;
  }

  llvm::Error Run();
  /// Whether it failed in a way that starting afresh may mend.
  bool deserves_another() const { return start_ != 0 && is_discarded_; }

 private:
  llvm::Error FetchTheRest();
  /// Deletes the copy, and gives `error`.
  llvm::Error Discard(llvm::Error error);
  llvm::Error Refuse(const llvm::Twine& reason) {
    return Discard(llvm::createStringError(
        "`" + source_.location() + "/" + file_.name +
        "` is not the file that the index lists: " + reason));
  }

  const ReleaseFile& file_;
  const Source& source_;
  const std::string& path_;
  uint64_t start_ = 0;
  bool is_discarded_ = false;
};

llvm::Error Attempt::Run() {
  if (start_ < file_.size) {
    llvm::Error error = FetchTheRest();
    if (HasCode(error, std::errc::invalid_seek))
      return Discard(std::move(error));
    if (HasCode(error, std::errc::no_such_file_or_directory)) {
      return llvm::createStringError(
          "the index is stale, since it lists a file that the source lacks: " +
          toString(std::move(error)));
    }
    if (error && is_discarded_) return error;
    if (error)
      return llvm::createStringError(toString(std::move(error)) +
                                     "; the same command goes on from there");
  }
  llvm::Expected<std::string> sum = packager::Sha256OfFile(path_);
  if (!sum) return sum.takeError();
  if (*sum == file_.sha256) return llvm::Error::success();
  return Refuse("its SHA-256 sum should be " + file_.sha256 + ", and is " +
                *sum);
}

llvm::Error Attempt::FetchTheRest() {
  auto copy = packager::OutputFile::Append(path_);
  if (!copy) return copy.takeError();
  Progress progress(file_, start_);
  uint64_t done = start_;
  if (auto error =
          source_.Fetch(file_.name, start_, [&](llvm::StringRef piece) {
            done += piece.size();
            if (done > file_.size)
              return Refuse("it should have " + llvm::Twine(file_.size) +
                            " bytes and the SHA-256 sum " + file_.sha256 +
                            ", and has more bytes");
            progress.Show(done);
            return copy->Write(piece);
          })) {
    return error;
  }
  return copy->Close();
}

llvm::Error Attempt::Discard(llvm::Error error) {
  is_discarded_ = true;
  std::ignore = fs::remove(path_);
  return error;
}

}  // namespace

llvm::Expected<std::string> Download(const ReleaseFile& file,
                                     const Source& source,
                                     const Transaction& transaction) {
  const std::string folder = transaction.home().PathOf(layout::kDownloads);
  if (auto code = fs::create_directory(folder))
    return packager::CheckFile(code, "create", folder);
  const std::string path = PathFrom(folder, file.sha256);
  Attempt first(file, source, path);
  llvm::Error error = first.Run();
  if (error && first.deserves_another()) {
    llvm::consumeError(std::move(error));
    error = Attempt(file, source, path).Run();
  }
  if (error) return error;
  return path;
}

void ClearDownloads(const Transaction& transaction) {
  std::error_code ignored;
  std::filesystem::remove_all(transaction.home().PathOf(layout::kDownloads),
                              ignored);
}

}  // namespace refract::installer
