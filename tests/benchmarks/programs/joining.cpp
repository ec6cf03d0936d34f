// The twin of joining.psm.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "seeded.h"

namespace {

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0;
       (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string Upper(std::string_view text) {
  std::string upper(text);
  for (char& c : upper)
    c = static_cast<char>(c >= 'a' && c <= 'z' ? c - 32 : c);
  return upper;
}

std::string Join(const std::vector<std::string>& parts,
                 std::string_view separator) {
  std::string joined = parts.front();
  for (size_t i = 1; i < parts.size(); ++i)
    joined.append(separator).append(parts[i]);
  return joined;
}

std::string Shouted(std::string_view line) {
  std::vector<std::string> fields;
  for (std::string_view field : Split(line, ' '))
    fields.push_back(Upper(field));
  return Join(fields, ", ");
}

}  // namespace

int main() {
  Random random;
  std::string prose = random.Prose(100000);
  std::string_view text = prose;
  uint32_t checksum = 0;
  for (int round = 0; round < 500000; ++round) {
    int start = random.Below(static_cast<int>(text.size()) - 200);
    std::string line = Shouted(text.substr(start, 20 + random.Below(120)));
    checksum = checksum * 31 + line.size() + line[line.size() / 2];
  }
  std::cout << checksum << '\n';
}
