// The lexer's state, shared by lex.cpp, lex_number.cpp and lex_string.cpp.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/lex/token.h"

namespace refract::lex {

class Lexer {
 public:
  /// `source` must be followed in memory by a zero byte, which ends every scan.
  Lexer(FileId file, llvm::StringRef source, llvm::BumpPtrAllocator& arena,
        Diagnostics& diagnostics);

  TokenList Run() &&;

 private:
  /// A string that is being lexed.
  struct OpenString {
    const char* quote;
    /// The index of its first token.
    size_t first_token;
    bool is_triple;
    /// The `${` of its current hole, and the braces open inside that.
    const char* hole = nullptr;
    unsigned braces = 0;
  };

  // lex.cpp
  bool CheckEncoding();
  void CheckDirectionControls();
  void SkipBlanks();
  void SkipBlockComment();
  void SkipToLineEnd();
  void LexToken();
  void LexName();
  void LexUnicodeName();
  void LexPunctuation();
  void LexStray();
  /// Removes and returns the character at the cursor.
  char32_t TakeCharacter();
  bool Take(char expected);
  /// Adds a token for the text from `start_` to the cursor.
  Token& Emit(TokenKind kind);
  /// Gives the last token a value that is in the source or the arena.
  void SetValue(llvm::StringRef value);
  llvm::StringRef Pending() const;
  /// Reports the text from `begin` to `end`, or from `start_` to the cursor.
  void Error(const char* begin, const char* end, const llvm::Twine& message);
  void Error(const llvm::Twine& message);
  Span SpanOf(const char* begin, const char* end) const;
  bool AtEnd() const { return cursor_ == list_.source.end(); }
  bool AtLineEnd() const {
    return *cursor_ == '\n' || *cursor_ == '\r' || AtEnd();
  }

  // lex_number.cpp
  void LexNumber();
  void LexTuplePosition();
  bool SkipDigits(unsigned radix);
  bool SkipFraction(bool& well_formed);

  // lex_string.cpp
  void LexCharacter();
  void LexString();
  void LexStringPart(OpenString string);
  void LexEscape(bool in_character, std::string& value);
  void LexByteEscape(const char* backslash, bool in_character,
                     std::string& value);
  void LexUnicodeEscape(const char* backslash, bool in_character,
                        std::string& value);
  void AbandonString(OpenString string);
  void AbandonHole();

  FileId file_;
  llvm::BumpPtrAllocator& arena_;
  Diagnostics& diagnostics_;
  TokenList list_;
  const char* cursor_;
  /// Where the token that is being lexed starts, and where the last one ended.
  const char* start_;
  const char* last_end_ = nullptr;
  bool starts_line_ = true;
  /// The strings whose holes the cursor is in, outermost first.
  std::vector<OpenString> holes_;
  unsigned errors_ = 0;
};

}  // namespace refract::lex
