// The twin of substring_search.psm.

#include <cstring>
#include <iostream>
#include <string>
#include <string_view>

#include "seeded.h"

namespace {

int Count(std::string_view text, std::string_view needle) {
  int total = 0;
  while (const void* found =
             memmem(text.data(), text.size(), needle.data(), needle.size())) {
    ++total;
    text.remove_prefix(static_cast<const char*>(found) - text.data() +
                       needle.size());
  }
  return total;
}

int Matches(Random& random, std::string_view text, int shortest) {
  int total = 0;
  for (int round = 0; round < 400; ++round) {
    int length = shortest + random.Below(1 + random.Below(66 - shortest));
    int start = random.Below(static_cast<int>(text.size()) - length);
    total += Count(text, text.substr(start, length));
  }
  return total;
}

}  // namespace

int main() {
  Random random;
  std::string prose = random.Prose(600000);
  std::string genome;
  while (genome.size() < 500000) genome += "ACGT"[random.Below(4)];
  std::cout << Matches(random, prose, 2) << '\n';
  std::cout << Matches(random, genome, 8) << '\n';
}
