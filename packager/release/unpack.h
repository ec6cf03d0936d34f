// Unpacks a component, trusting nothing in it.
//
// No write can leave the destination, because every folder on an entry's path
// is a real one and no entry replaces another. No link can lead out of it,
// because a link climbs only at its start, through those real folders.

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract::packager {

/// The most files, folders and links that one component may hold.
inline constexpr size_t kMaxArchiveEntries = 100'000;

/// What is at a path, in enough detail to notice damage.
struct FileState {
  enum class Kind : uint8_t { kFile, kProgram, kLink, kFolder };

  Kind kind = Kind::kFile;
  /// A file's BLAKE3 hash in hexadecimal, or a link's text.
  std::string content;

  bool operator==(const FileState&) const = default;
};

/// By path, so a folder comes before what it holds.
using FileStates = std::map<std::string, FileState>;

/// Whether a link at the plain `path` whose text is `target` stays below the
/// folder that `path` starts from.
bool LinkStaysInside(llvm::StringRef path, llvm::StringRef target);

/// Unpacks the `.tar.zst` file `path` into `folder`, beside what is there, and
/// says what it wrote. It fails before its files would exceed `size_limit`
/// bytes. Errors call the archive `name`.
llvm::Expected<FileStates> Unpack(llvm::StringRef path, llvm::StringRef name,
                                  llvm::StringRef folder, uint64_t size_limit);

/// What is at `path` now. A link is not followed.
llvm::Expected<FileState> ReadFileState(const std::string& path);

}  // namespace refract::packager
