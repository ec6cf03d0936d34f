#include "packager/semver.h"

#include <algorithm>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace refract::packager {
namespace {

constexpr size_t kNumbers = 3;

bool IsNumeric(llvm::StringRef word) {
  return !word.empty() && llvm::all_of(word, llvm::isDigit);
}

bool HasLeadingZero(llvm::StringRef word) {
  return IsNumeric(word) && word.size() > 1 && word.front() == '0';
}

bool IsIdentifier(llvm::StringRef word) {
  return !word.empty() && llvm::all_of(word, [](char c) {
    return llvm::isAlnum(c) || c == '-';
  });
}

llvm::SmallVector<llvm::StringRef> Words(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  text.split(words, '.');
  return words;
}

/// Moves what follows `mark` from `text` to `suffix`. False if it is malformed.
bool TakeSuffix(llvm::StringRef& text, char mark, std::string& suffix) {
  if (!text.contains(mark)) return true;
  std::tie(text, suffix) = text.split(mark);
  return llvm::all_of(Words(suffix), IsIdentifier);
}

/// A version whose last numbers may be missing, or wildcards. They are zero.
struct Partial {
  SemVer version;
  size_t given = 0;
  bool has_wildcard = false;

  /// The first release in which one of the first `count` numbers is higher.
  SemVer Next(size_t count) const {
    SemVer next;
    std::copy_n(version.numbers.begin(), count, next.numbers.begin());
    ++next.numbers[count - 1];
    return next;
  }
};

std::optional<Partial> ParsePartial(llvm::StringRef text) {
  Partial partial;
  SemVer& version = partial.version;
  if (text.size() > kMaxVersionBytes || !TakeSuffix(text, '+', version.build) ||
      !TakeSuffix(text, '-', version.prerelease) ||
      llvm::any_of(Words(version.prerelease), HasLeadingZero) ||
      text.count('.') >= kNumbers) {
    return std::nullopt;
  }
  for (llvm::StringRef word : Words(text)) {
    // Being signed, it leaves room for `Next`.
    int64_t number = 0;
    if (word == "*" || word.equals_insensitive("x")) {
      partial.has_wildcard = true;
    } else if (partial.has_wildcard || !IsNumeric(word) ||
               HasLeadingZero(word) || word.getAsInteger(10, number)) {
      return std::nullopt;
    } else {
      version.numbers[partial.given++] = number;
    }
  }
  bool has_suffix = !version.prerelease.empty() || !version.build.empty();
  if (has_suffix && partial.given < kNumbers) return std::nullopt;
  return partial;
}

/// Numbers come before words, and a shorter number is a smaller one.
std::strong_ordering CompareIdentifiers(llvm::StringRef left,
                                        llvm::StringRef right) {
  auto key = [](llvm::StringRef word) {
    return std::tuple(IsNumeric(word) ? word.size() : llvm::StringRef::npos,
                      std::string_view(word));
  };
  return key(left) <=> key(right);
}

}  // namespace

std::optional<SemVer> SemVer::Parse(llvm::StringRef text) {
  std::optional<Partial> partial = ParsePartial(text);
  if (!partial || partial->given < kNumbers) return std::nullopt;
  return partial->version;
}

std::string SemVer::ToString() const {
  return llvm::formatv("{0}.{1}.{2}{3}{4}{5}{6}", numbers[0], numbers[1],
                       numbers[2], prerelease.empty() ? "" : "-", prerelease,
                       build.empty() ? "" : "+", build);
}

std::weak_ordering SemVer::operator<=>(const SemVer& other) const {
  if (numbers != other.numbers) return numbers <=> other.numbers;
  if (prerelease.empty() || other.prerelease.empty()) {
    return prerelease.empty() <=> other.prerelease.empty();
  }
  auto left = Words(prerelease);
  auto right = Words(other.prerelease);
  return std::lexicographical_compare_three_way(
      left.begin(), left.end(), right.begin(), right.end(), CompareIdentifiers);
}

std::optional<Constraint> Constraint::Parse(llvm::StringRef text) {
  Constraint constraint;
  do {
    if (!constraint.ParseTerm(text)) return std::nullopt;
  } while (text.consume_front(",") || !text.empty());
  return constraint;
}

bool Constraint::ParseTerm(llvm::StringRef& text) {
  text = text.ltrim(' ');
  llvm::StringRef sign = text.take_front(text.find_first_not_of("^~=<>"));
  text = text.drop_front(sign.size()).ltrim(' ');
  llvm::StringRef word = text.take_front(text.find_first_of(", "));
  text = text.drop_front(word.size()).ltrim(' ');
  std::optional<Partial> partial = ParsePartial(word);
  if (!partial) return false;
  const auto& [version, given, has_wildcard] = *partial;
  if (given == 0) return sign.empty();

  auto keep_first = [&](size_t count) {
    bounds_.push_back({Relation::kAtLeast, version});
    bounds_.push_back({Relation::kBelow, partial->Next(count)});
  };
  bool is_whole = given == kNumbers;
  Bound at_most = is_whole ? Bound{Relation::kAtMost, version}
                           : Bound{Relation::kBelow, partial->Next(given)};
  if (sign == "=" || (sign.empty() && has_wildcard)) {
    bounds_.push_back({Relation::kAtLeast, version});
    bounds_.push_back(at_most);
  } else if (sign == "^" || sign.empty()) {
    size_t count = 1;
    while (count < given && version.numbers[count - 1] == 0) ++count;
    keep_first(count);
  } else if (sign == "~") {
    keep_first(std::min<size_t>(given, 2));
  } else if (sign == "<") {
    bounds_.push_back({Relation::kBelow, version});
  } else if (sign == "<=") {
    bounds_.push_back(at_most);
  } else if (sign == ">=") {
    bounds_.push_back({Relation::kAtLeast, version});
  } else if (sign == ">") {
    bounds_.push_back(is_whole
                          ? Bound{Relation::kAbove, version}
                          : Bound{Relation::kAtLeast, partial->Next(given)});
  } else {
    return false;
  }
  return true;
}

bool Constraint::Matches(const SemVer& version) const {
  auto holds = [&](const Bound& bound) {
    switch (bound.relation) {
      case Relation::kBelow:
        return version < bound.version;
      case Relation::kAtMost:
        return version <= bound.version;
      case Relation::kAtLeast:
        return version >= bound.version;
      case Relation::kAbove:
        return version > bound.version;
    }
    llvm_unreachable("unknown relation");
  };
  auto admits_prerelease = [&](const Bound& bound) {
    return !bound.version.prerelease.empty() &&
           bound.version.numbers == version.numbers;
  };
  return llvm::all_of(bounds_, holds) &&
         (version.prerelease.empty() ||
          llvm::any_of(bounds_, admits_prerelease));
}

}  // namespace refract::packager
