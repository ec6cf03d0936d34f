// The twin of sort_strings.psm.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "seeded.h"

int main() {
  Random random;
  uint32_t checksum = 0;
  for (int round = 0; round < 4; ++round) {
    std::vector<std::string> words;
    while (words.size() < 250000) words.push_back(random.Word());
    std::ranges::sort(words);
    for (const std::string& word : words) {
      checksum = checksum * 31 + word.size() + word.back();
    }
  }
  std::cout << checksum << '\n';
}
