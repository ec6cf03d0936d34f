// The twin of sieve.psm. A flag is a byte there, so `vector<bool>`, which packs
// bits, would be another algorithm.

#include <iostream>
#include <vector>

namespace {

int CountPrimes(int limit) {
  std::vector<char> is_composite(limit + 1);
  int count = 0;
  for (int n = 2; n <= limit; ++n) {
    if (is_composite[n] != 0) continue;
    ++count;
    for (int multiple = 2 * n; multiple <= limit; multiple += n) {
      is_composite[multiple] = 1;
    }
  }
  return count;
}

}  // namespace

int main() {
  int total = 0;
  for (int round = 0; round < 400; ++round)
    total += CountPrimes(300000 + round);
  std::cout << total << '\n';
}
