// A manifest on disk.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/project/manifest.h"

namespace refract::project {

inline constexpr llvm::StringLiteral kManifestName = "build.ums";

struct Project {
  /// The manifest's folder: absolute, relative to the working directory, or
  /// empty for the working directory itself.
  std::string root;
  FileId file = 0;
  Manifest manifest;

  /// Where a path of the manifest leads.
  std::string PathOf(const llvm::Twine& path) const;
};

/// The nearest manifest at or above `folder`, which is empty for the working
/// directory. It is spelt like `folder`, as in `../build.ums`.
std::optional<std::string> FindManifest(llvm::StringRef folder);

/// Reads the manifest `path` and raises all its errors, among them each path
/// that must exist and does not. The paths of dependencies are left to
/// resolve.h. After an error the result holds the parts that had none.
Project LoadProject(llvm::StringRef path, SourceManager& sources,
                    Diagnostics& diagnostics);

/// The text of a manifest or a lock file. Fails if it is over the size limit.
llvm::Expected<std::string> ReadProjectFile(llvm::StringRef path);

}  // namespace refract::project
