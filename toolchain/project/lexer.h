// The tokens of a manifest.

#pragma once

#include <cstdint>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"

namespace refract::project {

struct Token {
  enum class Kind : uint8_t {
    /// Also `true`, `false`, `const`, `enum` and `Enum.VARIANT`.
    kName,
    kString,
    kInteger,
    /// One of `= , ; ( ) [ ] { }`.
    kMark,
    /// Text for which the lexer has raised an error.
    kInvalid,
    kEnd,
  };

  Kind kind = Kind::kEnd;
  Span span;
  /// As written, but a string has no quotes and its escapes are replaced.
  std::string text;

  bool Is(char mark) const { return kind == Kind::kMark && text[0] == mark; }
};

class Lexer {
 public:
  Lexer(const SourceManager& sources, FileId file, Diagnostics& diagnostics)
      : text_(sources.Text(file)),
        file_(file),
        diagnostics_(diagnostics),
        earlier_errors_(diagnostics.error_count()) {}

  /// Gives `kEnd` for ever once the text is over, or has too many errors.
  Token Next();

  /// Whether it stopped short of the text's end.
  bool gave_up() const { return gave_up_; }
  /// Reads no more.
  void GiveUp() { gave_up_ = true; }

 private:
  void SkipBlanksAndComments();
  void SkipName();
  Token LexString();
  /// Gives up, and says so, if there are too many errors.
  void CheckErrorLimit();
  /// The next byte but `ahead`, or zero past the end.
  char Peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool AtLineEnd() const {
    return at_ == text_.size() || Peek() == '\n' || Peek() == '\r';
  }
  Span From(uint32_t begin) const { return {file_, begin, at_}; }

  llvm::StringRef text_;
  FileId file_;
  Diagnostics& diagnostics_;
  size_t earlier_errors_;
  uint32_t at_ = 0;
  bool gave_up_ = false;
};

}  // namespace refract::project
