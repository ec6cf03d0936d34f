// The twin of integer_map.psm.

#include <cstdint>
#include <iostream>
#include <unordered_map>

#include "seeded.h"

int main() {
  Random random;
  std::unordered_map<int, int> table;
  int64_t total = 0;
  for (int round = 0; round < 4000000; ++round) {
    ++table[random.Below(400000) * 37];
    if (round % 4 == 0) table.erase(random.Below(400000) * 37);
    auto found = table.find(random.Below(800000) * 37);
    if (found != table.end()) total += found->second;
  }
  std::cout << table.size() << ' ' << total << '\n';
}
