// The twin of binary_search.psm.

#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

namespace {

int LowerBound(const std::vector<int>& items, int wanted) {
  int low = 0;
  int high = static_cast<int>(items.size());
  while (low < high) {
    int middle = low + ((high - low) / 2);
    if (items[middle] < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

int main() {
  Random random;
  std::vector<int> items;
  int next = 0;
  while (items.size() < 200000) {
    next += 1 + random.Below(9);
    items.push_back(next);
  }
  int64_t total = 0;
  for (int round = 0; round < 4000000; ++round) {
    total += LowerBound(items, random.Below(next));
  }
  std::cout << total << '\n';
}
