#include "packager/reader.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/paths.h"

namespace refract::packager {
namespace {

/// A block of zstd takes at least 4 bytes, and holds at most 128 KiB.
constexpr uint64_t kMaxCompressionRatio = 32 * 1024;

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> MapFile(
    llvm::StringRef path) {
  // A pipe or a device might never end.
  if (bool is_other = false;
      !llvm::sys::fs::is_other(path, is_other) && is_other) {
    return std::errc::not_supported;
  }
  return llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
}

}  // namespace

llvm::Expected<PackageReader> PackageReader::Open(llvm::StringRef path) {
  auto file = MapFile(path);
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

  if (json.size() > kMaxTableBytes)
    return Fail("has a table over the size limit");
  llvm::Expected<Table> table = DecodeTable(json);
  if (!table) return Fail("is damaged: " + toString(table.takeError()));
  table_ = std::move(*table);
  return llvm::Error::success();
}

std::vector<std::string> PackageReader::Targets() const {
  std::vector<std::string> names;
  for (const std::string& name : llvm::make_first_range(table_.sections)) {
    if (HasTarget(name)) names.push_back(name);
  }
  return names;
}

bool PackageReader::HasTarget(llvm::StringRef target) const {
  std::string file = SectionPath(target);
  return table_.sections.contains(target.str()) &&
         (file.empty() || llvm::sys::fs::exists(file));
}

llvm::Error PackageReader::RequireTarget(llvm::StringRef target) const {
  if (HasTarget(target)) return llvm::Error::success();
  std::vector<std::string> others = Targets();
  return Fail("has no code for `" + target + "`; it has code for " +
              (others.empty() ? "no target" : llvm::join(others, ", ")));
}

llvm::Expected<NamedBytes> PackageReader::ReadSources() const {
  NamedBytes sources;
  for (const auto& [module, frame] : table_.sources) {
    if (auto error = ReadFrame(frames_, frame, "the source of `" + module + "`")
                         .moveInto(sources[module])) {
      return error;
    }
  }
  return sources;
}

bool PackageReader::HasPart(llvm::StringRef target,
                            llvm::StringRef part) const {
  return HasTarget(target) &&
         table_.sections.at(target.str()).contains(part.str());
}

llvm::Expected<std::string> PackageReader::ReadPart(
    llvm::StringRef target, llvm::StringRef part) const {
  if (auto error = RequireTarget(target)) return error;
  const NamedFrames& section = table_.sections.at(target.str());
  auto found = section.find(part.str());
  if (found == section.end()) {
    return Fail("has no " + part + " for `" + target + "`");
  }
  auto bytes = OpenSection(target);
  if (!bytes) return bytes.takeError();
  return ReadFrame((*bytes)->getBuffer(), found->second,
                   "the " + part + " for `" + target + "`");
}

llvm::Expected<std::vector<std::string>> PackageReader::ReadNativeParts(
    llvm::StringRef target) const {
  if (auto error = RequireTarget(target)) return error;
  std::vector<std::string> parts;
  for (llvm::StringRef name :
       llvm::make_first_range(table_.sections.at(target.str()))) {
    if (!name.starts_with(kNativePartPrefix)) continue;
    if (auto error = ReadPart(target, name).moveInto(parts.emplace_back()))
      return error;
  }
  return parts;
}

llvm::Error PackageReader::Verify() const {
  std::vector<Frame> inside;
  llvm::append_range(inside, llvm::make_second_range(table_.sources));
  for (const auto& [target, parts] : table_.sections) {
    auto frames = llvm::make_second_range(parts);
    if (!table_.section_files.contains(target)) {
      llvm::append_range(inside, frames);
    } else if (HasTarget(target)) {
      auto file = OpenSection(target);
      if (!file) return file.takeError();
      if (auto error = CheckFilled({frames.begin(), frames.end()},
                                   (*file)->getBufferSize()))
        return error;
    }
  }
  if (auto error = CheckFilled(std::move(inside), frames_.size())) return error;

  if (auto error = ReadSources().takeError()) return error;
  for (const std::string& target : Targets()) {
    for (const auto& [part, frame] : table_.sections.at(target)) {
      if (auto error = ReadPart(target, part).takeError()) return error;
    }
  }
  return llvm::Error::success();
}

std::string PackageReader::SectionPath(llvm::StringRef target) const {
  auto found = table_.section_files.find(target.str());
  if (found == table_.section_files.end()) return "";
  return PathFrom(llvm::sys::path::parent_path(path()), found->second);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> PackageReader::OpenSection(
    llvm::StringRef target) const {
  std::string path = SectionPath(target);
  if (path.empty()) {
    return llvm::MemoryBuffer::getMemBuffer(frames_, "",
                                            /*RequiresNullTerminator=*/false);
  }
  auto file = MapFile(path);
  if (file) return std::move(*file);
  return Fail("needs `" + path + "`: " + file.getError().message());
}

llvm::Error PackageReader::CheckFilled(std::vector<Frame> frames,
                                       uint64_t size) const {
  std::ranges::sort(frames, {}, &Frame::offset);
  uint64_t end = 0;
  bool fits = llvm::all_of(frames, [&](const Frame& frame) {
    return frame.size <= size - end &&
           std::exchange(end, end + frame.size) == frame.offset;
  });
  if (fits && end == size) return llvm::Error::success();
  return Fail("is damaged: its frames do not fill the bytes that hold them");
}

llvm::Expected<std::string> PackageReader::ReadFrame(
    llvm::StringRef bytes, const Frame& frame, const llvm::Twine& what) const {
  llvm::StringRef compressed = bytes.substr(frame.offset, frame.size);
  if (compressed.size() != frame.size) {
    return Fail("is damaged: " + what + " lies outside the file");
  }
  if (frame.content_size >
      std::min(kMaxFrameContentBytes, frame.size * kMaxCompressionRatio)) {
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
  return llvm::createStringError("the package `" + path() + "` " + predicate);
}

}  // namespace refract::packager
