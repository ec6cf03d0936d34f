// The twin of sort_structs.psm.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

namespace {

struct Entry {
  int score;
  int id;
  double weight;
};

}  // namespace

int main() {
  Random random;
  uint32_t checksum = 0;
  for (int round = 0; round < 6; ++round) {
    std::vector<Entry> entries;
    for (int id = 0; entries.size() < 500000; ++id) {
      entries.emplace_back(random.Below(100000), id, id);
    }
    std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
      return a.score != b.score ? a.score > b.score : a.id < b.id;
    });
    for (const Entry& entry : entries) {
      checksum = checksum * 31 + static_cast<uint32_t>(entry.weight);
    }
  }
  std::cout << checksum << '\n';
}
