// The twin of string_building.psm. It appends piece by piece, which in C++ is
// faster than joining a row first.

#include <array>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>

namespace {

std::string Table(int rows, int seed) {
  constexpr std::array<std::string_view, 4> kNames = {
      "north", "south-south-west", "east", "west"};
  std::string text;
  for (int row = 0; row < rows; ++row) {
    text += std::to_string(row);
    text += ',';
    text += kNames[row % 4];
    text += ',';
    text += std::to_string(row * seed);
    text += row % 10 == 9 ? '\n' : ';';
  }
  return text;
}

}  // namespace

int main() {
  uint32_t checksum = 0;
  for (int seed = 1; seed <= 400; ++seed) {
    for (const unsigned char c : Table(20000, seed))
      checksum = checksum * 31 + c;
  }
  std::cout << checksum << '\n';
}
