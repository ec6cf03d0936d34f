#include "packager/release/unpack.h"

#include <archive.h>
#include <archive_entry.h>

#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "packager/release/files.h"

namespace refract::packager {
namespace {

namespace stdfs = std::filesystem;
using Kind = FileState::Kind;

constexpr size_t kPieceBytes = 64 * 1024;

std::string Finish(llvm::BLAKE3& hasher) {
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

std::string Escaped(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printEscapedString(text, out);
  return escaped;
}

class Unpacker {
 public:
  Unpacker(llvm::StringRef name, llvm::StringRef folder, uint64_t size_limit)
      : name_(name), folder_(folder), size_limit_(size_limit) {}

  llvm::Expected<FileStates> Run(llvm::StringRef path);

 private:
  llvm::Error AddEntry(archive_entry* entry);
  llvm::Error AddFolder(llvm::StringRef path);
  llvm::Error AddLink(llvm::StringRef path, llvm::StringRef target);
  llvm::Error AddFile(llvm::StringRef path, archive_entry* entry);

  std::string OnDisk(llvm::StringRef path) const {
    return (folder_ + "/" + path).str();
  }
  llvm::Error Refuse(const llvm::Twine& reason) const {
    return llvm::createStringError("the archive `" + name_ +
                                   "` is refused: " + reason);
  }
  llvm::Error Unreadable() const {
    return Refuse("it cannot be read as a .tar.zst file (" +
                  llvm::StringRef(archive_error_string(archive_.get())) + ")");
  }

  llvm::StringRef name_;
  llvm::StringRef folder_;
  uint64_t size_limit_;
  uint64_t size_ = 0;
  FileStates written_;
  std::vector<char> piece_ = std::vector<char>(kPieceBytes);
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(),
                                                       archive_read_free};
};

llvm::Expected<FileStates> Unpacker::Run(llvm::StringRef path) {
  archive* handle = archive_.get();
  if (archive_read_support_filter_zstd(handle) != ARCHIVE_OK ||
      archive_read_support_format_tar(handle) != ARCHIVE_OK ||
      archive_read_open_filename(handle, path.str().c_str(), kPieceBytes) !=
          ARCHIVE_OK) {
    return Unreadable();
  }
  for (size_t count = 1;; ++count) {
    archive_entry* entry = nullptr;
    int status = archive_read_next_header(handle, &entry);
    if (status == ARCHIVE_EOF) return std::move(written_);
    if (status != ARCHIVE_OK) return Unreadable();
    if (auto error = AddEntry(entry)) return error;
    // An entry may repeat a folder, or imply many.
    if (std::max(count, written_.size()) > kMaxArchiveEntries) {
      return Refuse("it has more than " + llvm::Twine(kMaxArchiveEntries) +
                    " entries");
    }
  }
}

llvm::Error Unpacker::AddEntry(archive_entry* entry) {
  llvm::StringRef path = archive_entry_pathname(entry);
  unsigned type = archive_entry_filetype(entry);
  if (type == AE_IFDIR) path.consume_back("/");
  if (!IsPlainPath(path)) {
    return Refuse("`" + Escaped(path) +
                  "` is not a plain path inside its folder");
  }
  if (type == AE_IFDIR) return AddFolder(path);
  if (archive_entry_hardlink(entry) || (type != AE_IFREG && type != AE_IFLNK)) {
    return Refuse("`" + path + "` is not a file, a folder or a symbolic link");
  }
  if (auto error = AddFolder(llvm::sys::path::parent_path(path))) return error;
  std::error_code ignored;
  if (exists(stdfs::symlink_status(OnDisk(path), ignored))) {
    return Refuse("`" + path + "` would replace another file");
  }
  return type == AE_IFLNK ? AddLink(path, archive_entry_symlink(entry))
                          : AddFile(path, entry);
}

llvm::Error Unpacker::AddFolder(llvm::StringRef path) {
  auto known = written_.find(path.str());
  if (path.empty() ||
      (known != written_.end() && known->second.kind == Kind::kFolder)) {
    return llvm::Error::success();
  }
  if (auto error = AddFolder(llvm::sys::path::parent_path(path))) return error;
  std::error_code code;
  stdfs::file_status status = stdfs::symlink_status(OnDisk(path), code);
  if (!exists(status)) {
    stdfs::create_directory(OnDisk(path), code);
  } else if (!is_directory(status)) {
    return Refuse("it uses the file or link `" + path + "` as a folder");
  }
  written_[path.str()] = {.kind = Kind::kFolder};
  return CheckFile(code, "create", OnDisk(path));
}

llvm::Error Unpacker::AddLink(llvm::StringRef path, llvm::StringRef target) {
  if (!LinkStaysInside(path, target)) {
    return Refuse("the link `" + path + "` to `" + Escaped(target) +
                  "` could lead out of its folder");
  }
  std::error_code code;
  stdfs::create_symlink(target.str(), OnDisk(path), code);
  written_[path.str()] = {Kind::kLink, target.str()};
  return CheckFile(code, "create", OnDisk(path));
}

llvm::Error Unpacker::AddFile(llvm::StringRef path, archive_entry* entry) {
  bool is_program = (archive_entry_perm(entry) & 0100) != 0;
  auto file = OutputFile::CreateNew(OnDisk(path), is_program ? 0777 : 0666);
  if (!file) return file.takeError();
  llvm::BLAKE3 hasher;
  while (la_ssize_t size =
             archive_read_data(archive_.get(), piece_.data(), piece_.size())) {
    if (size < 0) return Unreadable();
    size_ += size;
    if (size_ > size_limit_) {
      return Refuse("it expands past its declared size of " +
                    llvm::Twine(size_limit_) + " bytes");
    }
    llvm::StringRef piece(piece_.data(), size);
    hasher.update(piece);
    if (auto error = file->Write(piece)) return error;
  }
  written_[path.str()] = {is_program ? Kind::kProgram : Kind::kFile,
                          Finish(hasher)};
  return file->Close();
}

}  // namespace

bool LinkStaysInside(llvm::StringRef path, llvm::StringRef target) {
  size_t depth = path.count('/');
  target.consume_front("./");
  while (depth > 0 && target.consume_front("../")) --depth;
  return target == "." || (target == ".." && depth > 0) || IsPlainPath(target);
}

llvm::Expected<FileStates> Unpack(llvm::StringRef path, llvm::StringRef name,
                                  llvm::StringRef folder, uint64_t size_limit) {
  return Unpacker(name, folder, size_limit).Run(path);
}

llvm::Expected<FileState> ReadFileState(const std::string& path) {
  std::error_code code;
  stdfs::file_status status = stdfs::symlink_status(path, code);
  if (is_directory(status)) return FileState{.kind = Kind::kFolder};
  if (is_symlink(status)) {
    FileState link = {Kind::kLink, stdfs::read_symlink(path, code)};
    if (!code) return link;
  }
  // Reading a pipe or a device might never end.
  if (is_other(status)) code = make_error_code(std::errc::not_supported);
  if (code) return CheckFile(code, "read", path);

  llvm::BLAKE3 hasher;
  if (auto error = StreamFile(path, [&](llvm::StringRef piece) {
        hasher.update(piece);
        return llvm::Error::success();
      })) {
    return error;
  }
  bool is_program =
      (status.permissions() & stdfs::perms::owner_exec) != stdfs::perms::none;
  return FileState{is_program ? Kind::kProgram : Kind::kFile, Finish(hasher)};
}

}  // namespace refract::packager
