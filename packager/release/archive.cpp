#include "packager/release/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <filesystem>
#include <memory>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SHA256.h"
#include "packager/release/files.h"

namespace refract::packager {
namespace {

namespace stdfs = std::filesystem;

class Writer {
 public:
  Writer(llvm::StringRef path, OutputFile file)
      : path_(path), file_(std::move(file)) {}

  llvm::Error Open(ArchiveFormat format, std::optional<int> level);
  llvm::Error Add(const ArchiveEntry& entry);
  llvm::Error Close();

 private:
  static la_ssize_t Write(archive* handle, void* self, const void* bytes,
                          size_t size);
  bool Configure(ArchiveFormat format, std::optional<int> level);
  llvm::Error Check(bool succeeded);

  llvm::StringRef path_;
  OutputFile file_;
  /// Why the file could not be written. libarchive's filters lose the reason.
  std::string write_failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_write_new(),
                                                       archive_write_free};
};

la_ssize_t Writer::Write(archive* /*handle*/, void* self, const void* bytes,
                         size_t size) {
  auto& writer = *static_cast<Writer*>(self);
  if (auto error =
          writer.file_.Write({static_cast<const char*>(bytes), size})) {
    writer.write_failure_ = toString(std::move(error));
    return -1;
  }
  return static_cast<la_ssize_t>(size);
}

llvm::Error Writer::Check(bool succeeded) {
  if (!write_failure_.empty()) return llvm::createStringError(write_failure_);
  if (succeeded) return llvm::Error::success();
  return llvm::createStringError(
      "cannot write `" + path_ +
      "`: " + llvm::StringRef(archive_error_string(archive_.get())));
}

bool Writer::Configure(ArchiveFormat format, std::optional<int> level) {
  archive* handle = archive_.get();
  // GNU's tar format stores a name's bytes as they are, where pax would convert
  // them by the locale.
  int (*set_format)(archive*) = format == ArchiveFormat::kZip
                                    ? archive_write_set_format_zip
                                    : archive_write_set_format_gnutar;
  if (set_format(handle) != ARCHIVE_OK) return false;
  if (format == ArchiveFormat::kTarZst &&
      archive_write_add_filter_zstd(handle) != ARCHIVE_OK) {
    return false;
  }
  if (format == ArchiveFormat::kTarGz &&
      (archive_write_add_filter_gzip(handle) != ARCHIVE_OK ||
       archive_write_set_options(handle, "!timestamp") != ARCHIVE_OK)) {
    return false;
  }
  if (level &&
      archive_write_set_option(handle, nullptr, "compression-level",
                               std::to_string(*level).c_str()) != ARCHIVE_OK) {
    return false;
  }
  // No padding after the last byte.
  return archive_write_set_bytes_in_last_block(handle, 1) == ARCHIVE_OK;
}

llvm::Error Writer::Open(ArchiveFormat format, std::optional<int> level) {
  return Check(Configure(format, level) &&
               archive_write_open(archive_.get(), this, nullptr, Write,
                                  nullptr) == ARCHIVE_OK);
}

llvm::Error Writer::Add(const ArchiveEntry& entry) {
  std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(
      archive_entry_new(), archive_entry_free);
  archive_entry_set_pathname(header.get(), entry.name.c_str());

  std::error_code code;
  stdfs::file_status status = stdfs::symlink_status(entry.source, code);
  uint64_t size = 0;
  if (is_directory(status)) {
    archive_entry_set_mode(header.get(), AE_IFDIR | 0755);
  } else if (is_symlink(status)) {
    archive_entry_set_mode(header.get(), AE_IFLNK | 0777);
    archive_entry_set_symlink(header.get(),
                              stdfs::read_symlink(entry.source, code).c_str());
  } else {
    bool is_executable =
        (status.permissions() & stdfs::perms::owner_exec) != stdfs::perms::none;
    archive_entry_set_mode(header.get(),
                           AE_IFREG | (is_executable ? 0755 : 0644));
    size = stdfs::file_size(entry.source, code);
  }
  if (code) return CheckFile(code, "read", entry.source);
  archive_entry_set_size(header.get(), static_cast<la_int64_t>(size));
  if (auto error = Check(archive_write_header(archive_.get(), header.get()) ==
                         ARCHIVE_OK)) {
    return error;
  }
  if (!is_regular_file(status)) return llvm::Error::success();

  uint64_t read = 0;
  if (auto error = StreamFile(entry.source, [&](llvm::StringRef piece) {
        read += piece.size();
        return Check(archive_write_data(archive_.get(), piece.data(),
                                        piece.size()) >= 0);
      })) {
    return error;
  }
  if (read == size) return llvm::Error::success();
  return llvm::createStringError("`" + entry.source +
                                 "` changed while it was being archived");
}

llvm::Error Writer::Close() {
  if (auto error = Check(archive_write_close(archive_.get()) == ARCHIVE_OK)) {
    return error;
  }
  return file_.Close();
}

/// Marks the names in a zip file as UTF-8, without which Windows reads them in
/// a legacy code page. libarchive sets the flag only under a UTF-8 locale, and
/// a static executable has none that it can count on.
llvm::Error MarkNamesAsUtf8(llvm::StringRef path) {
  using llvm::support::endian::read16le;
  using llvm::support::endian::read32le;
  // Offsets in the records of PKWARE's APPNOTE, section 4.3.
  constexpr size_t kEndSize = 22, kEndCount = 10, kEndDirectory = 16;
  constexpr size_t kEntrySize = 46, kEntryFlags = 8, kEntryLengths = 28;
  constexpr size_t kEntryHeader = 42, kHeaderFlags = 6;
  constexpr uint32_t kInZip64Record = 0xffffffff;
  auto mark = [](char* flags) { flags[1] |= 0x08; };  // Bit 11.

  auto file = llvm::WriteThroughMemoryBuffer::getFile(path);
  if (!file) return CheckFile(file.getError(), "write", path);
  char* start = (*file)->getBufferStart();
  const char* end = (*file)->getBufferEnd() - kEndSize;
  if (read32le(end + kEndDirectory) == kInZip64Record) {
    return llvm::createStringError("cannot write `" + path +
                                   "`: a zip file of 4 GiB or more can hold " +
                                   "only ASCII names");
  }
  char* entry = start + read32le(end + kEndDirectory);
  for (int left = read16le(end + kEndCount); left > 0; --left) {
    mark(entry + kEntryFlags);
    mark(start + read32le(entry + kEntryHeader) + kHeaderFlags);
    // A name, an extra field and a comment follow.
    const char* lengths = entry + kEntryLengths;
    entry += kEntrySize + read16le(lengths) + read16le(lengths + 2) +
             read16le(lengths + 4);
  }
  return llvm::Error::success();
}

}  // namespace

llvm::StringRef ArchiveSuffix(ArchiveFormat format) {
  switch (format) {
    case ArchiveFormat::kTarZst:
      return ".tar.zst";
    case ArchiveFormat::kTarGz:
      return ".tar.gz";
    case ArchiveFormat::kZip:
      return ".zip";
  }
  llvm_unreachable("every format has a suffix");
}

llvm::Error WriteArchive(llvm::StringRef path, ArchiveFormat format,
                         std::vector<ArchiveEntry> entries,
                         std::optional<int> level) {
  llvm::sort(entries, [](const ArchiveEntry& left, const ArchiveEntry& right) {
    return left.name < right.name;
  });
  auto file = OutputFile::CreateNew(path);
  if (!file) return file.takeError();
  Writer writer(path, std::move(*file));
  if (auto error = writer.Open(format, level)) return error;
  bool is_ascii = true;
  for (const ArchiveEntry& entry : entries) {
    if (auto error = writer.Add(entry)) return error;
    is_ascii = is_ascii && llvm::isASCII(entry.name);
  }
  if (auto error = writer.Close()) return error;
  if (format == ArchiveFormat::kZip && !is_ascii) return MarkNamesAsUtf8(path);
  return llvm::Error::success();
}

llvm::Expected<std::string> Sha256OfFile(llvm::StringRef path) {
  llvm::SHA256 hasher;
  if (auto error = StreamFile(path, [&](llvm::StringRef piece) {
        hasher.update(piece);
        return llvm::Error::success();
      })) {
    return error;
  }
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

}  // namespace refract::packager
