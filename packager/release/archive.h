// Writes archives whose bytes depend only on the names and contents of their
// entries and on which files are executable: not on times, owners, the umask,
// the locale or the order in which the entries are given.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract::packager {

enum class ArchiveFormat : uint8_t { kTarZst, kTarGz, kZip };

/// ".tar.zst", ".tar.gz" or ".zip".
llvm::StringRef ArchiveSuffix(ArchiveFormat format);

struct ArchiveEntry {
  /// The path inside the archive: relative, in UTF-8, with `/` between names.
  std::string name;
  /// The file, folder or symbolic link on disk. A link is stored as a link, and
  /// a folder without what it holds.
  std::string source;
};

/// Writes the file `path`, which must not exist yet; after a failure it may be
/// incomplete, so write in a scratch folder and rename. `level` is that of the
/// format's compressor, by default its usual one.
llvm::Error WriteArchive(llvm::StringRef path, ArchiveFormat format,
                         std::vector<ArchiveEntry> entries,
                         std::optional<int> level = std::nullopt);

/// The SHA-256 sum of a file, in lower-case hexadecimal.
llvm::Expected<std::string> Sha256OfFile(llvm::StringRef path);

}  // namespace refract::packager
