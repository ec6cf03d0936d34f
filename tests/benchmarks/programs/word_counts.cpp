// The twin of word_counts.psm.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "seeded.h"

namespace {

struct Tally {
  std::string word;
  int count;
};

bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::vector<std::string_view> Split(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t at = 0;;) {
    while (at < text.size() && IsSpace(text[at])) ++at;
    if (at == text.size()) return words;
    size_t start = at;
    while (at < text.size() && !IsSpace(text[at])) ++at;
    words.push_back(text.substr(start, at - start));
  }
}

std::vector<Tally> Ranked(std::string_view text) {
  std::unordered_map<std::string_view, int> counts;
  for (std::string_view word : Split(text)) ++counts[word];
  std::vector<Tally> tallies;
  tallies.reserve(counts.size());
  for (auto [word, count] : counts)
    tallies.emplace_back(std::string(word), count);
  std::ranges::sort(tallies, [](const Tally& a, const Tally& b) {
    return a.count != b.count ? a.count > b.count : a.word < b.word;
  });
  return tallies;
}

}  // namespace

int main() {
  Random random;
  uint32_t checksum = 0;
  for (int round = 0; round < 12; ++round) {
    for (const Tally& tally : Ranked(random.Prose(400000))) {
      checksum = checksum * 31 + tally.count * tally.word.size();
    }
  }
  std::cout << checksum << '\n';
}
