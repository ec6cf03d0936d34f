#include "toolchain/base/suggest.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/StringExtras.h"

namespace refract {
namespace {

// Comparing two names is quadratic, and nobody types a longer one by hand.
constexpr size_t kLongestName = 128;

bool SameLetter(char a, char b) { return llvm::toLower(a) == llvm::toLower(b); }

// LLVM's edit distance counts a swap of neighbours, the commonest slip, as two
// edits. This counts a lone swap as one.
unsigned Distance(llvm::StringRef a, llvm::StringRef b, unsigned limit) {
  if (a.size() == b.size()) {
    const size_t at = std::ranges::mismatch(a, b, SameLetter).in1 - a.begin();
    if (at + 1 < a.size() && SameLetter(a[at], b[at + 1]) &&
        SameLetter(a[at + 1], b[at]) &&
        a.substr(at + 2).equals_insensitive(b.substr(at + 2))) {
      return 1;
    }
  }
  return a.edit_distance_insensitive(b, /*AllowReplacements=*/true, limit + 1);
}

}  // namespace

llvm::StringRef NearestName(llvm::StringRef wanted,
                            llvm::ArrayRef<llvm::StringRef> candidates) {
  if (wanted.size() > kLongestName) return {};
  const auto limit = static_cast<unsigned>(wanted.size() / 3);
  std::pair<unsigned, llvm::StringRef> best = {limit + 1, {}};
  for (const llvm::StringRef candidate : candidates) {
    if (candidate == wanted || candidate.empty()) continue;
    best = std::min(best, {Distance(wanted, candidate, limit), candidate});
  }
  return best.second;
}

}  // namespace refract
