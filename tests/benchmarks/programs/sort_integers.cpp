// The twin of sort_integers.psm.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

int main() {
  Random random;
  uint32_t checksum = 0;
  for (int round = 0; round < 4; ++round) {
    std::vector<int> numbers;
    while (numbers.size() < 1000000)
      numbers.push_back(random.Below(1000000000));
    std::ranges::sort(numbers);
    for (int number : numbers) checksum = checksum * 31 + number;
  }
  std::cout << checksum << '\n';
}
