#include "toolchain/driver/archives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::driver {
namespace {

constexpr llvm::StringLiteral kSumsFile = "SHA256SUMS";

/// A line as `sha256sum` writes it, which marks an escaped name with `\`.
std::string SumLine(const std::string& sum, llvm::StringRef name) {
  std::string escaped;
  for (const char c : name) {
    escaped += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : std::string(1, c);
  }
  return (escaped == name ? "" : "\\") + sum + "  " + escaped + "\n";
}

}  // namespace

void Archives::Add(const targets::Target& target, const std::string& path) {
  // Windows opens a zip file with no other program.
  const auto format = target.object_format == targets::ObjectFormat::kCoff
                          ? packager::ArchiveFormat::kZip
                          : packager::ArchiveFormat::kTarGz;
  Archive& archive = archives_[stem_ + "-" + target.name +
                               packager::ArchiveSuffix(format).str()];
  archive.format = format;
  if (!llvm::is_contained(archive.files, path)) archive.files.push_back(path);
}

std::vector<std::string> Archives::Inputs() const {
  std::vector<std::string> paths;
  for (const auto& [name, archive] : archives_)
    llvm::append_range(paths, archive.files);
  return paths;
}

std::vector<std::string> Archives::Outputs() const {
  std::vector<std::string> paths;
  paths.reserve(archives_.size() + 1);
  for (const auto& [name, archive] : archives_)
    paths.push_back(PathFrom(folder_, name));
  paths.push_back(PathFrom(folder_, kSumsFile));
  return paths;
}

llvm::Error Archives::Write() const {
  auto scratch = ScratchFolder::CreateIn(folder_);
  if (!scratch) return scratch.takeError();
  std::string sums;
  for (const auto& [name, archive] : archives_) {
    std::vector<packager::ArchiveEntry> entries;
    for (const std::string& file : archive.files) {
      llvm::SmallString<256> real;
      if (std::error_code error = llvm::sys::fs::real_path(file, real))
        return llvm::createFileError(file, error);
      entries.push_back(
          {llvm::sys::path::filename(file).str(), real.str().str()});
    }
    const std::string path = (*scratch)->PathOf(name);
    if (auto error = packager::WriteArchive(path, archive.format, entries))
      return error;
    llvm::Expected<std::string> sum = packager::Sha256OfFile(path);
    if (!sum) return sum.takeError();
    sums += SumLine(*sum, name);
  }
  if (auto error = (*scratch)->Write(kSumsFile, sums)) return error;
  for (const std::string& output : Outputs()) {
    if (auto error =
            (*scratch)->Publish(llvm::sys::path::filename(output), output))
      return error;
  }
  return llvm::Error::success();
}

}  // namespace refract::driver
