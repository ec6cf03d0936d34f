// Versions as Semantic Versioning 2.0.0 defines them, and constraints on them.

#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace refract::packager {

/// Leaves room in a file name for a package's name.
inline constexpr size_t kMaxVersionBytes = 100;

/// The rule in words, for an error's note.
inline constexpr llvm::StringLiteral kVersionRule =
    "a version is three numbers, as in `1.4.0` or `2.0.0-rc.1`";

struct SemVer {
  /// Nothing unless all of `text` is a version. Such a text is safe as a file
  /// name and as a word of a command.
  static std::optional<SemVer> Parse(llvm::StringRef text);

  std::string ToString() const;

  /// By precedence, in which `build` plays no part.
  std::weak_ordering operator<=>(const SemVer& other) const;
  bool operator==(const SemVer& other) const { return (*this <=> other) == 0; }

  /// Major, minor and patch.
  std::array<uint64_t, 3> numbers = {};
  /// What follows `-`, and what follows `+`. Either may be empty.
  std::string prerelease;
  std::string build;
};

/// Terms that must all hold, separated by commas or spaces:
///
///   1.2.3  ^1.2.3   at least that, with the same first number that is not zero
///   ~1.2.3          at least that, with the same major and minor
///   =1.2.3          exactly that
///   >1.2  <=2       a comparison, with `<`, `<=`, `>` or `>=`
///   *  1.*  1.2.x   anything in the place of the wildcard
///
/// Numbers may be left off the end. A prerelease matches only if some term
/// names a prerelease of the same three numbers.
class Constraint {
 public:
  /// Nothing if `text` is not a SemVer constraint.
  static std::optional<Constraint> Parse(llvm::StringRef text);

  bool Matches(const SemVer& version) const;

 private:
  enum class Relation : uint8_t { kBelow, kAtMost, kAtLeast, kAbove };

  struct Bound {
    Relation relation;
    SemVer version;
  };

  /// Reads one term off the front of `text`.
  bool ParseTerm(llvm::StringRef& text);

  std::vector<Bound> bounds_;
};

}  // namespace refract::packager
