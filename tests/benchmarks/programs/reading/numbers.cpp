// The twin of numbers.psm.

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>

template <typename Number, typename Sum>
Sum SumLines(std::istream& file) {
  Sum sum = 0;
  for (std::string line; std::getline(file, line);) {
    Number number = 0;
    const char* end = line.data() + line.size();
    auto [stop, error] = std::from_chars(line.data(), end, number);
    if (error != std::errc() || stop != end) std::abort();
    sum += number;
  }
  return sum;
}

int main(int /*argc*/, char** argv) {
  std::ifstream file(argv[1]);
  if (std::string_view(argv[2]) == "integers") {
    std::cout << static_cast<int64_t>(SumLines<int64_t, uint64_t>(file));
  } else {
    std::cout << static_cast<int64_t>(SumLines<double, double>(file) * 1e6);
  }
  std::cout << '\n';
}
