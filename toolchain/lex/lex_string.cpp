// Characters and strings.
//
// A hole, `${...}`, is lexed as ordinary tokens while its string waits on
// `holes_`. The `}` that has no `{` inside the hole takes the string up again.

#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "toolchain/lex/lexer.h"

namespace refract::lex {
namespace {

using enum TokenKind;

constexpr llvm::StringLiteral kNoZeroByte = "a string cannot hold a zero byte";

bool AtTripleQuote(const char* text) {
  return text[0] == '"' && text[1] == '"' && text[2] == '"';
}

}  // namespace

void Lexer::LexCharacter() {
  const unsigned errors_before = errors_;
  std::string value;
  for (++cursor_; !Take('\'');) {
    if (AtLineEnd()) {
      Error(start_, start_ + 1, "this character literal is never closed");
      Emit(kError);
      return;
    }
    if (*cursor_ == '\\') {
      LexEscape(/*in_character=*/true, value);
    } else {
      value += *cursor_++;
    }
  }
  if (value.size() == 1 && errors_ == errors_before) {
    Emit(kChar);
    SetValue(llvm::StringRef(value).copy(arena_));
    return;
  }
  if (errors_ == errors_before) {
    Error("a character literal holds exactly one byte, and this has " +
          llvm::Twine(value.size()) +
          "; a string is written between double quotes");
  }
  Emit(kError);
}

void Lexer::LexString() {
  const bool is_triple = AtTripleQuote(cursor_);
  cursor_ += is_triple ? 3 : 1;
  LexStringPart({start_, list_.tokens.size(), is_triple});
}

// Lexes from the opening quote or the end of a hole, to the closing quote or
// the start of a hole.
void Lexer::LexStringPart(OpenString string) {
  const bool is_first = string.hole == nullptr;
  const char* text = cursor_;
  // The value is `decoded`, then the source from `text` to the cursor.
  std::string decoded;
  const auto finish = [&](TokenKind kind, size_t delimiter_size) {
    llvm::StringRef value(text, cursor_ - text);
    if (!decoded.empty())
      value = llvm::StringRef(decoded += value).copy(arena_);
    cursor_ += delimiter_size;
    Emit(kind);
    SetValue(value);
  };

  while (string.is_triple ? !AtEnd() : !AtLineEnd()) {
    const char c = *cursor_;
    if (c == '"' && (!string.is_triple || AtTripleQuote(cursor_))) {
      finish(is_first ? kString : kStringEnd, string.is_triple ? 3 : 1);
      return;
    }
    if (c == '$' && cursor_[1] == '{') {
      string.hole = cursor_;
      string.braces = 0;
      holes_.push_back(string);
      finish(is_first ? kStringStart : kStringMiddle, 2);
      return;
    }
    if (c == '\\' && !string.is_triple) {
      decoded.append(text, cursor_);
      LexEscape(/*in_character=*/false, decoded);
      text = cursor_;
    } else if (c == '\r' && cursor_[1] == '\n') {
      // The value does not depend on how the file's lines end.
      decoded.append(text, cursor_);
      text = ++cursor_;
    } else {
      if (c == '\0') Error(cursor_, cursor_ + 1, kNoZeroByte);
      ++cursor_;
    }
  }

  // In `"${x"` the last quote was meant to close the outer string.
  if (!holes_.empty() && (!holes_.back().is_triple || AtEnd())) {
    AbandonHole();
    return;
  }
  if (string.is_triple) {
    Error(string.quote, string.quote + 3, "this string is never closed");
  } else {
    Error(string.quote, string.quote + 1,
          "this string is not closed on its line; a string of several lines "
          "is written between `\"\"\"`");
  }
  AbandonString(string);
}

void Lexer::LexEscape(bool in_character, std::string& value) {
  const char* backslash = cursor_++;
  if (AtLineEnd()) return;  // The caller reports the missing quote.
  const char32_t letter = TakeCharacter();
  switch (letter) {
    case 'n':
      value += '\n';
      return;
    case 't':
      value += '\t';
      return;
    case 'r':
      value += '\r';
      return;
    case 'e':
      value += '\x1b';
      return;
    case '\\':
    case '"':
    case '\'':
      value += static_cast<char>(letter);
      return;
    case '$':
      if (in_character) {
        Error(backslash, cursor_, "`\\$` is for strings; write `'$'`");
      }
      value += '$';
      return;
    case '0':
      if (!in_character) Error(backslash, cursor_, kNoZeroByte);
      value += '\0';
      return;
    case 'x':
      LexByteEscape(backslash, in_character, value);
      return;
    case 'u':
      LexUnicodeEscape(backslash, in_character, value);
      return;
    default:
      Error(backslash, cursor_,
            "unknown escape `" +
                llvm::StringRef(backslash, cursor_ - backslash) +
                "`; a backslash is written `\\\\`");
  }
}

void Lexer::LexByteEscape(const char* backslash, bool in_character,
                          std::string& value) {
  if (!llvm::isHexDigit(cursor_[0]) || !llvm::isHexDigit(cursor_[1])) {
    Error(backslash, cursor_, "`\\x` takes exactly two hexadecimal digits");
    return;
  }
  const uint8_t byte = llvm::hexFromNibbles(cursor_[0], cursor_[1]);
  cursor_ += 2;
  if (byte == 0 && !in_character) Error(backslash, cursor_, kNoZeroByte);
  value += static_cast<char>(byte);
}

void Lexer::LexUnicodeEscape(const char* backslash, bool in_character,
                             std::string& value) {
  constexpr unsigned kMostDigits = 6;
  unsigned code = 0;
  unsigned digits = 0;
  if (Take('{')) {
    for (; llvm::isHexDigit(*cursor_); ++digits) {
      code = (code << 4) | llvm::hexDigitValue(*cursor_++);
    }
  }
  char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char* bytes_end = bytes;
  if (digits == 0 || digits > kMostDigits || !Take('}')) {
    Error(backslash, cursor_,
          "`\\u` takes one to six hexadecimal digits in braces, as in "
          "`\\u{E9}`");
  } else if (in_character) {
    Error(backslash, cursor_,
          "`\\u{...}` is for strings; a character is one byte, such as "
          "`'\\x41'`");
  } else if (code == 0) {
    Error(backslash, cursor_, kNoZeroByte);
  } else if (!llvm::ConvertCodePointToUTF8(code, bytes_end)) {
    Error(backslash, cursor_,
          "U+" + llvm::utohexstr(code) +
              " is not a Unicode scalar value: it is a surrogate or above "
              "10FFFF");
  } else {
    value.append(bytes, bytes_end);
  }
}

// Replaces the tokens of an unfinished string with one error token.
void Lexer::AbandonString(OpenString string) {
  if (string.first_token < list_.tokens.size()) {
    starts_line_ = list_.tokens[string.first_token].starts_line;
    list_.tokens.resize(string.first_token);
  }
  start_ = string.quote;
  Emit(kError);
}

// Ends the innermost hole, and the others that cannot go on past the cursor.
void Lexer::AbandonHole() {
  OpenString string = holes_.back();
  Error(string.hole, string.hole + 2,
        string.is_triple
            ? "this `${` is never closed"
            : "this `${` is not closed on its line; a plain `${` is written "
              "`\\${`");
  while (!holes_.empty() && (!holes_.back().is_triple || AtEnd())) {
    string = holes_.back();
    holes_.pop_back();
  }
  AbandonString(string);
}

}  // namespace refract::lex
