// Tokens, and the list of them that the lexer makes from a file.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace refract::lex {

enum class TokenKind : uint8_t {
#define REFRACT_TOKEN(name, description) k##name,
#define REFRACT_KEYWORD(name, spelling) k##name,
#define REFRACT_PUNCTUATION(name, spelling) k##name,
#include "toolchain/lex/tokens.def"
};

/// Which contextual word a name is, so that the parser compares no text.
enum class Word : uint8_t {
  kOrdinary,
#define REFRACT_WORD(name, spelling) k##name,
#include "toolchain/lex/tokens.def"
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  Word word = Word::kOrdinary;
  /// No other token ends on this token's line before it.
  bool starts_line : 1 = false;
  /// Nothing stands between this token and the one before.
  bool touches : 1 = false;
  /// A bracket with no partner.
  bool unpaired : 1 = false;
  uint32_t begin = 0;
  uint32_t end = 0;
  /// For an opening bracket, the index of its partner; if it is unpaired, of
  /// the token before which it seems to end. For a name or a literal, see
  /// `TokenList::Value`.
  uint32_t link = 0;
};

struct TokenList {
  llvm::StringRef source;
  /// The last is the only one of kind `kEnd`.
  std::vector<Token> tokens;
  /// The values that differ from their token's text, by `Token::link` less one.
  std::vector<llvm::StringRef> values;

  /// The token as it is written.
  llvm::StringRef Text(const Token& token) const {
    return {source.data() + token.begin, token.end - token.begin};
  }

  /// A name in NFC, a number without its underscores, or the bytes of a
  /// character, a string or one part of a string.
  llvm::StringRef Value(const Token& token) const {
    return token.link == 0 ? Text(token) : values[token.link - 1];
  }
};

/// The kind and word of a name or a reserved word; other fields are unset.
Token ClassifyWord(llvm::StringRef text);

bool IsKeyword(TokenKind kind);
bool IsPunctuation(TokenKind kind);
bool IsOpeningBracket(TokenKind kind);
bool IsClosingBracket(TokenKind kind);

/// How a message names the kind: "`{`", or "a string".
std::string Describe(TokenKind kind);

}  // namespace refract::lex
