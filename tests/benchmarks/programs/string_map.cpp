// The twin of string_map.psm.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  std::vector<std::string> words;
  for (int i = 0; i < 20000; ++i) {
    words.push_back((i % 4 == 0 ? "a-rather-longer-word-" : "word") +
                    std::to_string(i));
  }

  std::unordered_map<std::string, int> counts;
  uint32_t random = 1;
  for (int round = 0; round < 6000000; ++round) {
    random = random * 1664525 + 1013904223;
    const std::string& word = words[(random >> 8) % 20000];
    ++counts[word];
    if (random >> 28 == 0) counts.erase(word);
  }

  size_t total = 0;
  for (const std::string& word : words) {
    if (auto found = counts.find(word); found != counts.end()) {
      total += found->second * word.size();
    }
  }
  std::cout << counts.size() << ' ' << total << '\n';
}
