// The index of a source: the releases that it offers, and the size and the sum
// of each of their files. Signing it vouches for them all. docs/installing.md
// specifies it.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract::packager {

inline constexpr llvm::StringLiteral kIndexFile = "index.json";
inline constexpr llvm::StringLiteral kSignatureFile = "index.json.minisig";
/// In an SDK that came from a release, the file that holds its version.
inline constexpr llvm::StringLiteral kVersionFile = "VERSION";
/// The name of the component that is no target's.
inline constexpr llvm::StringLiteral kHostComponent = "host";

/// Changes when a reader of the previous version would misread an index.
inline constexpr int kIndexFormatVersion = 1;
inline constexpr uint64_t kMaxIndexBytes = 8 << 20;

struct ReleaseFile {
  /// A plain name, beside the index.
  std::string name;
  uint64_t size = 0;
  std::string sha256;

  bool operator==(const ReleaseFile&) const = default;
};

struct Component {
  /// `kHostComponent`, or a target.
  std::string name;
  /// As in the target's descriptor.
  std::vector<std::string> aliases;
  bool in_all = false;
  ReleaseFile archive;
  /// Of its files together.
  uint64_t unpacked_size = 0;

  bool operator==(const Component&) const = default;
};

struct Release {
  std::string version;
  /// The target of the machines that it runs on.
  std::string host;
  std::vector<Component> components;
  /// The bootstrap, the licences and the list of contents.
  std::vector<ReleaseFile> other_files;

  /// By its name or an alias; null if there is none.
  const Component* Find(llvm::StringRef name) const;
  bool operator==(const Release&) const = default;
};

/// In order of version.
using Index = std::vector<Release>;

std::string EncodeIndex(const Index& index);
/// Ignores keys that it does not know. Every name and version in the result is
/// safe in a path or a URL.
llvm::Expected<Index> DecodeIndex(llvm::StringRef json);

}  // namespace refract::packager
