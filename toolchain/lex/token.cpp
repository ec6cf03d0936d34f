#include "toolchain/lex/token.h"

#include <array>
#include <string_view>

#include "llvm/Support/ErrorHandling.h"

namespace refract::lex {
namespace {

struct WordEntry {
  std::string_view text;
  TokenKind kind = TokenKind::kName;
  Word word = Word::kOrdinary;
};

constexpr WordEntry kWords[] = {
    {},
#define REFRACT_KEYWORD(name, spelling) {spelling, TokenKind::k##name},
#define REFRACT_WORD(name, spelling) \
  {spelling, TokenKind::kName, Word::k##name},
#include "toolchain/lex/tokens.def"
};

constexpr size_t kSlots = 1024;

constexpr size_t Hash(std::string_view text) {
  return ((static_cast<size_t>(text.front()) * 131) +
          (static_cast<size_t>(text.back()) * 17) + (text.size() * 59)) %
         kSlots;
}

// An open-addressed table of indices into `kWords`, where zero is a free slot.
constexpr std::array<uint8_t, kSlots> kWordSlots = [] {
  std::array<uint8_t, kSlots> slots{};
  for (size_t i = 1; i < std::size(kWords); ++i) {
    size_t slot = Hash(kWords[i].text);
    while (slots[slot] != 0) slot = (slot + 1) % kSlots;
    slots[slot] = static_cast<uint8_t>(i);
  }
  return slots;
}();

}  // namespace

Token ClassifyWord(llvm::StringRef text) {
  for (size_t slot = Hash(text); kWordSlots[slot] != 0;
       slot = (slot + 1) % kSlots) {
    const WordEntry& entry = kWords[kWordSlots[slot]];
    if (entry.text == std::string_view(text)) {
      return {.kind = entry.kind, .word = entry.word};
    }
  }
  return {.kind = TokenKind::kName};
}

bool IsKeyword(TokenKind kind) {
  switch (kind) {
#define REFRACT_KEYWORD(name, spelling) case TokenKind::k##name:
#include "toolchain/lex/tokens.def"
    return true;
    default:
      return false;
  }
}

bool IsPunctuation(TokenKind kind) {
  switch (kind) {
#define REFRACT_PUNCTUATION(name, spelling) case TokenKind::k##name:
#include "toolchain/lex/tokens.def"
    return true;
    default:
      return false;
  }
}

bool IsOpeningBracket(TokenKind kind) {
  return kind == TokenKind::kOpenParen || kind == TokenKind::kOpenSquare ||
         kind == TokenKind::kOpenBrace;
}

bool IsClosingBracket(TokenKind kind) {
  return kind == TokenKind::kCloseParen || kind == TokenKind::kCloseSquare ||
         kind == TokenKind::kCloseBrace;
}

std::string Describe(TokenKind kind) {
  switch (kind) {
#define REFRACT_TOKEN(name, description) \
  case TokenKind::k##name:               \
    return description;
#define REFRACT_KEYWORD(name, spelling) REFRACT_TOKEN(name, "`" spelling "`")
#define REFRACT_PUNCTUATION(name, spelling) REFRACT_KEYWORD(name, spelling)
#include "toolchain/lex/tokens.def"
  }
  llvm_unreachable("not a token kind");
}

}  // namespace refract::lex
