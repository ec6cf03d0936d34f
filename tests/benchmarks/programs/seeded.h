// The twin of seeded.psm.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

class Random {
 public:
  int Below(int limit) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<int>(((state_ >> 32) * limit) >> 32);
  }

  std::string Word() {
    constexpr std::string_view kLetters = "etaoinshrdlcumwfgypbvkjxqz";
    int length = 2 + Below(1 + Below(16));
    std::string word;
    for (int i = 0; i < length; ++i) word += kLetters[Below(1 + Below(26))];
    return word;
  }

  std::string Prose(int count) {
    std::vector<std::string> vocabulary(20000);
    for (std::string& word : vocabulary) word = Word();
    std::string text;
    for (int i = 0; i < count; ++i) {
      text += vocabulary[Below(1 + Below(20000))];
      text += ' ';
    }
    return text;
  }

 private:
  uint64_t state_ = 1;
};
