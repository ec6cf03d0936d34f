#include "packager/reader.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FormatVariadic.h"

namespace refract::packager {

llvm::Expected<PackageReader> PackageReader::Open(llvm::StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file) {
    return llvm::createStringError("cannot read the package `" + path +
                                   "`: " + file.getError().message());
  }
  return Open(std::move(*file));
}

llvm::Expected<PackageReader> PackageReader::Open(
    std::unique_ptr<llvm::MemoryBuffer> file) {
  PackageReader reader(std::move(file));
  if (auto error = reader.ReadTable()) return error;
  return reader;
}

llvm::Error PackageReader::ReadTable() {
  llvm::StringRef bytes = file_->getBuffer();
  if (!kMagic.starts_with(bytes.take_front(kMagic.size()))) {
    return Fail("is not a Refract .plib file");
  }
  if (bytes.size() < sizeof(Header)) {
    return Fail("is truncated: it ends inside its header");
  }
  const auto& header = *reinterpret_cast<const Header*>(bytes.data());
  if (header.format_version != kFormatVersion) {
    return Fail(
        llvm::formatv("has format version {0}, and this SDK reads version {1}",
                      header.format_version.value(), kFormatVersion));
  }

  bytes = bytes.drop_front(sizeof(Header));
  llvm::StringRef json = bytes.take_front(header.table_size);
  frames_ = bytes.drop_front(json.size());
  if (json.size() < header.table_size) {
    return Fail("is truncated: it ends inside its table");
  }
  content_hash_ = Hash(json);
  if (llvm::fromHex(content_hash_) !=
      llvm::StringRef(header.table_hash, kHashBytes)) {
    return Fail("is damaged: its table does not match its hash");
  }
  if (frames_.size() < header.frames_size) {
    return Fail(llvm::formatv("is truncated: its last {0} bytes are missing",
                              header.frames_size - frames_.size()));
  }
  if (frames_.size() > header.frames_size) {
    return Fail(llvm::formatv("is damaged: {0} bytes follow its end",
                              frames_.size() - header.frames_size));
  }

  llvm::Expected<Table> table = DecodeTable(json);
  if (!table) return Fail("is damaged: " + toString(table.takeError()));
  table_ = std::move(*table);
  return llvm::Error::success();
}

std::vector<std::string> PackageReader::Targets() const {
  auto names = llvm::make_first_range(table_.sections);
  return {names.begin(), names.end()};
}

bool PackageReader::HasTarget(llvm::StringRef target) const {
  return table_.sections.contains(target.str());
}

llvm::Error PackageReader::RequireTarget(llvm::StringRef target) const {
  if (HasTarget(target)) return llvm::Error::success();
  return Fail(
      "has no code for `" + target + "`; it has code for " +
      (table_.sections.empty() ? "no target" : llvm::join(Targets(), ", ")));
}

llvm::Expected<NamedBytes> PackageReader::ReadSources() const {
  NamedBytes sources;
  for (const auto& [module, frame] : table_.sources) {
    if (auto error = ReadFrame(frame, "the source of `" + module + "`")
                         .moveInto(sources[module])) {
      return error;
    }
  }
  return sources;
}

llvm::Expected<std::string> PackageReader::ReadPart(
    llvm::StringRef target, llvm::StringRef part) const {
  if (auto error = RequireTarget(target)) return error;
  const NamedFrames& section = table_.sections.at(target.str());
  auto found = section.find(part.str());
  if (found == section.end()) {
    return Fail("has no " + part + " for `" + target + "`");
  }
  return ReadFrame(found->second, "the " + part + " for `" + target + "`");
}

llvm::Expected<std::string> PackageReader::ReadFrame(
    const Frame& frame, const llvm::Twine& what) const {
  llvm::StringRef compressed = frames_.substr(frame.offset, frame.size);
  if (compressed.size() != frame.size) {
    return Fail("is damaged: " + what + " lies outside the file");
  }
  if (frame.content_size > kMaxFrameContentBytes) {
    return Fail("is damaged: " + what + " is over the size limit");
  }
  if (Hash(compressed) != frame.hash) {
    return Fail("is damaged: " + what + " does not match its hash");
  }

  std::string content(frame.content_size, '\0');
  size_t size = content.size();
  if (auto error = llvm::compression::zstd::decompress(
          llvm::arrayRefFromStringRef(compressed),
          reinterpret_cast<uint8_t*>(content.data()), size)) {
    return Fail("is damaged: " + what +
                " cannot be decompressed: " + toString(std::move(error)));
  }
  if (size != content.size()) {
    return Fail("is damaged: " + what + " is shorter than its table says");
  }
  return content;
}

llvm::Error PackageReader::Fail(const llvm::Twine& predicate) const {
  return llvm::createStringError(
      "the package `" + file_->getBufferIdentifier() + "` " + predicate);
}

}  // namespace refract::packager
