// The twin of integer_text.psm.

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

int main() {
  Random random;
  std::vector<int64_t> numbers;
  while (numbers.size() < 100000) {
    int64_t high = random.Below(2000000000);
    int64_t wide = (high << 32) + random.Below(2000000000);
    int64_t magnitude = wide >> random.Below(63);
    numbers.push_back(random.Below(4) == 0 ? -magnitude : magnitude);
  }
  uint32_t checksum = 0;
  std::array<char, 20> text{};
  for (int round = 0; round < 120; ++round) {
    for (int64_t number : numbers) {
      size_t length =
          std::to_chars(text.begin(), text.end(), number).ptr - text.begin();
      checksum = checksum * 31 + length + text[length / 2];
    }
  }
  std::cout << checksum << '\n';
}
