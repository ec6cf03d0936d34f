// The twin of tokenising.psm.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "seeded.h"

namespace {

enum class Kind : uint8_t { kName, kNumber, kText, kSymbol };

struct Token {
  Kind kind;
  std::string text;
};

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsAlpha(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::vector<Token> Tokenise(const std::string& source) {
  std::vector<Token> tokens;
  for (size_t at = 0; at < source.size();) {
    size_t start = at;
    char first = source[at++];
    Kind kind = Kind::kSymbol;
    if (first == ' ' || first == '\n') continue;
    if (IsAlpha(first)) {
      kind = Kind::kName;
      while (IsAlpha(source[at]) || IsDigit(source[at])) ++at;
    } else if (IsDigit(first)) {
      kind = Kind::kNumber;
      while (IsDigit(source[at])) ++at;
    } else if (first == '"') {
      kind = Kind::kText;
      while (at < source.size() && source[at] != '"') ++at;
      ++at;
    }
    tokens.emplace_back(kind, source.substr(start, at - start));
  }
  return tokens;
}

}  // namespace

int main() {
  Random random;
  std::string source;
  for (int line = 0; line < 10000; ++line) {
    source += "let " + random.Word() + " = ";
    source += random.Word() + "(";
    source += std::to_string(random.Below(100000)) + ", \"";
    source += random.Word() + " and more\") + 1\n";
  }
  uint32_t checksum = 0;
  for (int round = 0; round < 150; ++round) {
    for (const Token& token : Tokenise(source)) {
      checksum =
          checksum * 31 + static_cast<int>(token.kind) + token.text.size();
    }
  }
  std::cout << checksum << '\n';
}
