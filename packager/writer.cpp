#include "packager/writer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FormatVariadic.h"
#include "packager/format.h"

namespace refract::packager {
namespace {

/// Compresses each of `contents` onto the end of `frames`, and notes where in
/// `index`.
llvm::Error AppendFrames(const NamedBytes& contents, std::string& frames,
                         NamedFrames& index) {
  for (const auto& [name, content] : contents) {
    if (content.size() > kMaxFrameContentBytes) {
      return llvm::createStringError(llvm::formatv(
          "`{0}` has {1} bytes, and the limit in a package is {2}", name,
          content.size(), kMaxFrameContentBytes));
    }
    llvm::SmallVector<uint8_t, 0> compressed;
    llvm::compression::zstd::compress(
        llvm::arrayRefFromStringRef(content), compressed,
        llvm::compression::zstd::BestSizeCompression);
    llvm::StringRef frame = llvm::toStringRef(compressed);
    index[name] = {.offset = frames.size(),
                   .size = frame.size(),
                   .content_size = content.size(),
                   .hash = Hash(frame)};
    frames += frame;
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> Write(const Package& package,
                                  NamedBytes* section_files) {
  Table table;
  table.manifest = package.manifest;
  std::string frames;
  if (auto error = AppendFrames(package.sources, frames, table.sources)) {
    return error;
  }
  for (const auto& [target, parts] : package.sections) {
    std::string* file = &frames;
    if (section_files != nullptr) {
      std::string path = target + "/" + package.manifest.name + ".section";
      table.section_files[target] = path;
      file = &(*section_files)[path];
    }
    if (auto error = AppendFrames(parts, *file, table.sections[target])) {
      return error;
    }
  }
  std::string json = EncodeTable(table);
  if (json.size() > kMaxTableBytes) {
    return llvm::createStringError(
        "the package has too many modules and objects for its table");
  }

  Header header;
  llvm::copy(kMagic, header.magic);
  header.format_version = kFormatVersion;
  header.table_size = static_cast<uint32_t>(json.size());
  header.frames_size = frames.size();
  llvm::copy(llvm::fromHex(Hash(json)), header.table_hash);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) +
         json + frames;
}

}  // namespace

llvm::Expected<std::string> WritePackage(const Package& package) {
  return Write(package, nullptr);
}

llvm::Expected<std::string> WriteSplitPackage(const Package& package,
                                              NamedBytes& section_files) {
  return Write(package, &section_files);
}

}  // namespace refract::packager
