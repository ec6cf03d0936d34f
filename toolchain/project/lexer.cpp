#include "toolchain/project/lexer.h"

#include <optional>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/limits.h"

namespace refract::project {
namespace {

constexpr llvm::StringLiteral kMarks = "=,;()[]{}";

bool StartsName(char c) { return llvm::isAlpha(c) || c == '_'; }

std::optional<char> Unescape(char letter) {
  switch (letter) {
    case '\\':
    case '"':
      return letter;
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    default:
      return std::nullopt;
  }
}

}  // namespace

Token Lexer::Next() {
  CheckErrorLimit();
  SkipBlanksAndComments();
  const uint32_t begin = at_;
  if (gave_up_ || at_ == text_.size()) return {.span = From(begin)};
  const char first = Peek();
  if (first == '"') return LexString();

  Token::Kind kind = Token::Kind::kInvalid;
  ++at_;
  if (StartsName(first)) {
    kind = Token::Kind::kName;
    SkipName();
  } else if (llvm::isDigit(first)) {
    kind = Token::Kind::kInteger;
    while (llvm::isDigit(Peek())) ++at_;
  } else if (kMarks.contains(first)) {
    kind = Token::Kind::kMark;
  } else {
    while (!llvm::isASCII(first) && !llvm::isASCII(Peek())) ++at_;
    diagnostics_.Error(kBadToken, From(begin), "unexpected character `{0}`",
                       text_.slice(begin, at_));
  }
  return {kind, From(begin), text_.slice(begin, at_).str()};
}

void Lexer::CheckErrorLimit() {
  const size_t errors = diagnostics_.error_count() - earlier_errors_;
  if (gave_up_ || errors < limits::kSyntaxErrors) return;
  diagnostics_.Error(kOverLimit, From(at_),
                     "the rest is not read after {0} syntax errors", errors);
  GiveUp();
}

void Lexer::SkipBlanksAndComments() {
  while (true) {
    if (Peek() == '#' || (Peek() == '/' && Peek(1) == '/')) {
      while (!AtLineEnd()) ++at_;
    } else if (llvm::isSpace(Peek())) {
      ++at_;
    } else {
      return;
    }
  }
}

void Lexer::SkipName() {
  while (llvm::isAlnum(Peek()) || Peek() == '_' || Peek() == '-' ||
         (Peek() == '.' && StartsName(Peek(1)))) {
    ++at_;
  }
}

Token Lexer::LexString() {
  const uint32_t begin = at_++;
  std::string text;
  while (!gave_up_ && !AtLineEnd() && Peek() != '"') {
    const uint32_t place = at_;
    const char c = text_[at_++];
    if (c == '\0') {
      diagnostics_.Error(kBadToken, From(place),
                         "a string cannot hold a zero byte");
    } else if (c != '\\') {
      text += c;
    } else if (std::optional<char> escaped = Unescape(Peek())) {
      text += *escaped;
      ++at_;
    } else {
      diagnostics_.Error(
          kBadToken, From(place),
          R"(unknown escape; a string has only `\\`, `\"`, `\n`, `\r` and `\t`)");
    }
    CheckErrorLimit();
  }
  if (gave_up_) return {.span = From(at_)};
  if (AtLineEnd()) {
    diagnostics_.Error(kBadToken, From(begin),
                       "this string is not closed on its line");
    return {Token::Kind::kInvalid, From(begin), std::move(text)};
  }
  ++at_;
  return {Token::Kind::kString, From(begin), std::move(text)};
}

}  // namespace refract::project
