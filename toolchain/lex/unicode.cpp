// NFC, as UAX #15 defines it: decompose each character, sort each run of
// combining marks by class, then compose what can be composed. Hangul syllables
// are not in the tables, since their parts follow from arithmetic.

#include "toolchain/lex/unicode.h"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ConvertUTF.h"

namespace refract::lex {
namespace {

// A property has `value` from `first` up to the next step.
struct Step {
  uint32_t first : 24;
  uint32_t value : 8;
};

// The values of `kIdentifierRoles`.
constexpr unsigned kContinues = 1;
constexpr unsigned kStarts = 2;

// `kDecompositions` is sorted by `code`, and `second` may be zero.
// `kCompositions` holds the indices of those that NFC composes, sorted by
// parts.
struct Decomposition {
  char32_t code;
  char32_t first;
  char32_t second;
};

#include "toolchain/lex/unicode_tables.inc"

constexpr char32_t kSyllableBase = 0xAC00;
constexpr char32_t kLeadBase = 0x1100;
constexpr char32_t kVowelBase = 0x1161;
constexpr char32_t kTailBase = 0x11A7;
constexpr unsigned kLeads = 19;
constexpr unsigned kVowels = 21;
constexpr unsigned kTails = 28;  // The first stands for no tail.

using Characters = llvm::SmallVector<char32_t, 32>;

unsigned Lookup(llvm::ArrayRef<Step> steps, char32_t code) {
  const Step* next = std::ranges::partition_point(
      steps, [code](Step step) { return step.first <= code; });
  return next == steps.begin() ? 0 : next[-1].value;
}

unsigned CombiningClass(char32_t code) {
  return Lookup(kCombiningClasses, code);
}

// A syllable is left whole, since composing would only put it together again.
void Decompose(char32_t code, Characters& out) {
  const Decomposition* found =
      std::ranges::lower_bound(kDecompositions, code, {}, &Decomposition::code);
  if (found == std::end(kDecompositions) || found->code != code) {
    out.push_back(code);
    return;
  }
  Decompose(found->first, out);
  if (found->second != 0) Decompose(found->second, out);
}

// Sorts each run of marks by class; marks of one class keep their order.
void SortMarks(Characters& text) {
  llvm::SmallVector<std::tuple<size_t, unsigned, size_t, char32_t>, 32> keyed;
  size_t run = 0;
  for (const char32_t code : text) {
    const unsigned code_class = CombiningClass(code);
    if (code_class == 0) ++run;
    keyed.emplace_back(run, code_class, keyed.size(), code);
  }
  std::ranges::sort(keyed);
  for (size_t i = 0; i < text.size(); ++i)
    text[i] = std::get<char32_t>(keyed[i]);
}

// The character that stands for the pair, or zero.
char32_t ComposePair(char32_t first, char32_t second) {
  const unsigned lead = first - kLeadBase;
  const unsigned vowel = second - kVowelBase;
  if (lead < kLeads && vowel < kVowels) {
    return kSyllableBase + (((lead * kVowels) + vowel) * kTails);
  }
  const unsigned syllable = first - kSyllableBase;
  const unsigned tail = second - kTailBase;
  if (syllable < kLeads * kVowels * kTails && syllable % kTails == 0 &&
      tail != 0 && tail < kTails) {
    return first + tail;
  }

  const auto parts = [](uint16_t index) {
    return std::pair(kDecompositions[index].first,
                     kDecompositions[index].second);
  };
  const std::pair wanted(first, second);
  const uint16_t* found =
      std::ranges::lower_bound(kCompositions, wanted, {}, parts);
  if (found == std::end(kCompositions) || parts(*found) != wanted) return 0;
  return kDecompositions[*found].code;
}

// A character joins the last starter (one of class zero) unless one of its own
// class or above stands between them.
Characters Compose(const Characters& text) {
  Characters out;
  size_t starter = 0;
  for (const char32_t code : text) {
    const unsigned code_class = CombiningClass(code);
    if (!out.empty() && (starter + 1 == out.size() ||
                         CombiningClass(out.back()) < code_class)) {
      if (const char32_t composed = ComposePair(out[starter], code)) {
        out[starter] = composed;
        continue;
      }
    }
    if (code_class == 0) starter = out.size();
    out.push_back(code);
  }
  return out;
}

}  // namespace

bool IsIdentifierStart(char32_t code) {
  return Lookup(kIdentifierRoles, code) == kStarts;
}

bool IsIdentifierContinue(char32_t code) {
  return Lookup(kIdentifierRoles, code) >= kContinues;
}

std::string NormalizeIdentifier(llvm::ArrayRef<char32_t> name) {
  Characters text;
  for (const char32_t code : name) Decompose(code, text);
  SortMarks(text);
  const Characters composed = Compose(text);
  std::string result;
  llvm::convertUTF32ToUTF8String(
      llvm::SmallVector<llvm::UTF32, 32>(composed.begin(), composed.end()),
      result);
  return result;
}

}  // namespace refract::lex
