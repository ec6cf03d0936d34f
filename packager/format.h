// The layout of a `.plib` file, which docs/packages.md specifies: a fixed
// header, a table in JSON, then one zstd frame for each source and each part.
//
// The header holds the table's hash and the table holds each frame's, so one
// frame can be checked without touching any other.

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "packager/package.h"

namespace refract::packager {

/// Changes when a reader of the previous version would misread a file.
inline constexpr uint32_t kFormatVersion = 1;
inline constexpr llvm::StringLiteral kMagic = "\x89PLIB\r\n\x1a";
inline constexpr size_t kHashBytes = 32;
/// The most that one source or part may hold, before compression.
inline constexpr uint64_t kMaxFrameContentBytes = uint64_t{1} << 30;
inline constexpr uint32_t kMaxTableBytes = 16 << 20;

struct Header {
  char magic[kMagic.size()];
  llvm::support::ulittle32_t format_version;
  llvm::support::ulittle32_t table_size;
  llvm::support::ulittle64_t frames_size;
  char table_hash[kHashBytes];
};
static_assert(sizeof(Header) == 56 && alignof(Header) == 1);

/// Where a frame lies. `offset` counts from the end of the table, or from the
/// start of its section's file.
struct Frame {
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t content_size = 0;
  /// Of the compressed bytes, in hexadecimal.
  std::string hash;
};

using NamedFrames = std::map<std::string, Frame>;

struct Table {
  Manifest manifest;
  NamedFrames sources;
  std::map<std::string, NamedFrames> sections;
  /// For each section that is a file of its own, its path from the package's
  /// folder.
  std::map<std::string, std::string> section_files;
};

/// The BLAKE3 hash of `bytes`, in lower-case hexadecimal.
std::string Hash(llvm::StringRef bytes);

llvm::json::Value ManifestAsJson(const Manifest& manifest);
/// Gives JSON with sorted keys and no white space.
std::string EncodeTable(const Table& table);
/// Ignores keys that it does not know. Every name in the result keeps its rule,
/// so none can lead out of a folder or pass for an option.
llvm::Expected<Table> DecodeTable(llvm::StringRef json);

}  // namespace refract::packager
