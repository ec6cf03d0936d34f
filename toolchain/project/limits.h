// The limits on a project. docs/projects.md lists them.

#pragma once

#include <cstddef>

namespace refract::project::limits {

/// Bytes in a manifest or a lock file.
inline constexpr size_t kFileBytes = size_t{1} << 20;
/// Blocks inside one another. A valid manifest has three.
inline constexpr unsigned kNestingDepth = 16;
/// Bytes that all uses of constants stand for together. Constants that each use
/// the last one twice would otherwise grow exponentially.
inline constexpr size_t kExpansionBytes = size_t{16} << 20;
/// Syntax errors after which the rest of a manifest is not read.
inline constexpr size_t kSyntaxErrors = 100;
/// Packages that a project depends on, directly or not.
inline constexpr size_t kPackages = 1000;

}  // namespace refract::project::limits
