// The twin of graph_search.psm.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

namespace {

int64_t TotalDistance(const std::vector<std::vector<int>>& neighbours,
                      int start) {
  std::vector<int> distance(neighbours.size(), -1);
  std::vector<int> queue = {start};
  distance[start] = 0;
  int64_t total = 0;
  for (size_t head = 0; head < queue.size(); ++head) {
    int node = queue[head];
    total += distance[node];
    for (int next : neighbours[node]) {
      if (distance[next] < 0) {
        distance[next] = distance[node] + 1;
        queue.push_back(next);
      }
    }
  }
  return total;
}

}  // namespace

int main() {
  constexpr int kCount = 100000;
  Random random;
  std::vector<std::vector<int>> neighbours(kCount);
  for (int edge = 0; edge < kCount * 3; ++edge) {
    int first = random.Below(kCount);
    int second = random.Below(kCount);
    neighbours[first].push_back(second);
    neighbours[second].push_back(first);
  }
  int64_t total = 0;
  for (int start = 0; start < 60; ++start)
    total += TotalDistance(neighbours, start);
  std::cout << total << '\n';
}
