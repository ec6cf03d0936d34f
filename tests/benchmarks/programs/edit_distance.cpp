// The twin of edit_distance.psm.

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "seeded.h"

namespace {

int Distance(std::string_view first, std::string_view second) {
  int rows = static_cast<int>(first.size());
  int columns = static_cast<int>(second.size());
  std::vector<std::vector<int>> table(rows + 1, std::vector<int>(columns + 1));
  for (int i = 0; i <= rows; ++i) table[i][0] = i;
  for (int j = 0; j <= columns; ++j) table[0][j] = j;
  for (int i = 1; i <= rows; ++i) {
    for (int j = 1; j <= columns; ++j) {
      int cost = first[i - 1] == second[j - 1] ? 0 : 1;
      int dropped = std::min(table[i - 1][j], table[i][j - 1]) + 1;
      table[i][j] = std::min(dropped, table[i - 1][j - 1] + cost);
    }
  }
  return table[rows][columns];
}

}  // namespace

int main() {
  Random random;
  std::string prose = random.Prose(30000);
  std::string_view text = prose;
  int total = 0;
  for (size_t round = 0; round < 150; ++round) {
    total += Distance(text.substr(round * 1000, 900 + round),
                      text.substr(round * 700, 1000 - round));
  }
  std::cout << total << '\n';
}
