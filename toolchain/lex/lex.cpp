// The lexer's main loop: encoding, blanks, comments, names and punctuation.
//
// The whole file is checked to be UTF-8 first, so nothing later meets a broken
// character.

#include "toolchain/lex/lex.h"

#include <utility>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "toolchain/base/limits.h"
#include "toolchain/lex/brackets.h"
#include "toolchain/lex/lexer.h"
#include "toolchain/lex/unicode.h"

namespace refract::lex {
namespace {

using enum TokenKind;

constexpr llvm::StringLiteral kLexerCode = "P2001";

bool IsAsciiNameByte(char c) { return llvm::isAlnum(c) || c == '_'; }

bool IsJoiner(char32_t code) { return code == 0x200C || code == 0x200D; }

bool IsDirectionControl(char32_t code) {
  return (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string Hex(char32_t code) {
  return llvm::utohexstr(code, /*LowerCase=*/false, code > 0xFFFF ? 0 : 4);
}

// UTF-16 has a byte-order mark, or else a zero beside each ASCII byte.
bool LooksLikeUtf16(llvm::StringRef text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
  return text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
         (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
}

}  // namespace

TokenList Lex(const SourceManager& sources, FileId file,
              llvm::BumpPtrAllocator& arena, Diagnostics& diagnostics) {
  TokenList list = Lexer(file, sources.Text(file), arena, diagnostics).Run();
  PairBrackets(list);
  return list;
}

Lexer::Lexer(FileId file, llvm::StringRef source, llvm::BumpPtrAllocator& arena,
             Diagnostics& diagnostics)
    : file_(file),
      arena_(arena),
      diagnostics_(diagnostics),
      list_{.source = source},
      cursor_(source.begin()),
      start_(source.begin()) {}

TokenList Lexer::Run() && {
  if (list_.source.size() > limits::kFileBytes) {
    Error("this file is larger than the limit of " +
          llvm::Twine(limits::kFileBytes >> 20) + " MiB");
  } else if (CheckEncoding()) {
    CheckDirectionControls();
    list_.tokens.reserve((list_.source.size() / 3) + 1);
    for (SkipBlanks(); !AtEnd() && errors_ <= limits::kSyntaxErrors;
         SkipBlanks()) {
      start_ = cursor_;
      LexToken();
    }
    if (!holes_.empty()) AbandonHole();
    if (errors_ > limits::kSyntaxErrors) list_.tokens.clear();
  }
  // The end is placed after the last token, where a reader can see it.
  const uint32_t end = list_.tokens.empty() ? 0 : list_.tokens.back().end;
  list_.tokens.push_back({.starts_line = true, .begin = end, .end = end});
  return std::move(list_);
}

bool Lexer::CheckEncoding() {
  const llvm::StringRef text = list_.source;
  if (LooksLikeUtf16(text)) {
    Error("this file is encoded as UTF-16; save it as UTF-8");
    return false;
  }
  const llvm::UTF8* valid_end = text.bytes_begin();
  if (llvm::isASCII(text) ||
      llvm::isLegalUTF8String(&valid_end, text.bytes_end())) {
    return true;
  }
  const char* bad = text.begin() + (valid_end - text.bytes_begin());
  Error(bad, bad + 1,
        "byte 0x" + llvm::toHex(llvm::StringRef(bad, 1)) +
            " is not valid UTF-8; save the file as UTF-8");
  return false;
}

// These characters make an editor show text in another order than it is read.
// All of them start with the same byte.
void Lexer::CheckDirectionControls() {
  const llvm::StringRef text = list_.source;
  for (size_t at = text.find('\xE2'); at != llvm::StringRef::npos;
       at = text.find('\xE2', at + 1)) {
    start_ = cursor_ = text.begin() + at;
    const char32_t code = TakeCharacter();
    if (IsDirectionControl(code)) {
      Error("bidirectional control character U+" + Hex(code) +
            " can disguise source text; in a string, write `\\u{" + Hex(code) +
            "}`");
    }
  }
  start_ = cursor_ = text.begin();
}

void Lexer::SkipBlanks() {
  while (true) {
    const char c = *cursor_;
    if (c == ' ' || c == '\t' || c == '\r') {
      ++cursor_;
    } else if (c == '\n') {
      if (!holes_.empty() && !holes_.back().is_triple) AbandonHole();
      starts_line_ = true;
      ++cursor_;
    } else if (c == '/' && cursor_[1] == '/') {
      SkipToLineEnd();
    } else if (c == '/' && cursor_[1] == '*') {
      SkipBlockComment();
    } else {
      return;
    }
  }
}

void Lexer::SkipBlockComment() {
  start_ = cursor_;
  size_t depth = 0;
  do {
    if (AtEnd()) {
      Error(start_, start_ + 2,
            "this comment is never closed; comments nest, so each `/*` needs "
            "its own `*/`");
      holes_.clear();
      Emit(kError);
      return;
    }
    const char c = *cursor_++;
    if (c == '/' && Take('*')) {
      ++depth;
    } else if (c == '*' && Take('/')) {
      --depth;
    } else if (c == '\n') {
      starts_line_ = true;
    }
  } while (depth != 0);
}

void Lexer::SkipToLineEnd() {
  const llvm::StringRef rest(cursor_, list_.source.end() - cursor_);
  cursor_ = rest.substr(0, rest.find('\n')).end();
}

void Lexer::LexToken() {
  const char c = *cursor_;
  if (llvm::isDigit(c)) {
    LexNumber();
  } else if (IsAsciiNameByte(c)) {
    LexName();
  } else if (c == '"') {
    LexString();
  } else if (c == '\'') {
    LexCharacter();
  } else if (llvm::isASCII(c)) {
    LexPunctuation();
  } else if (IsIdentifierStart(TakeCharacter())) {
    LexUnicodeName();
  } else {
    LexStray();
  }
}

void Lexer::LexName() {
  while (IsAsciiNameByte(*cursor_)) ++cursor_;
  if (!llvm::isASCII(*cursor_)) {
    LexUnicodeName();
    return;
  }
  const Token word = ClassifyWord(Pending());
  Emit(word.kind).word = word.word;
}

void Lexer::LexUnicodeName() {
  llvm::SmallVector<char32_t, 32> name;
  for (cursor_ = start_; !AtEnd();) {
    const char* at = cursor_;
    const char32_t code = TakeCharacter();
    if (IsJoiner(code)) {
      Error(at, cursor_,
            "a name cannot hold the invisible joiner U+" + Hex(code));
    } else if (IsIdentifierContinue(code)) {
      name.push_back(code);
    } else {
      cursor_ = at;
      break;
    }
  }
  const std::string normal = NormalizeIdentifier(name);
  const Token word = ClassifyWord(normal);
  Emit(word.kind).word = word.word;
  if (normal != Pending()) SetValue(llvm::StringRef(normal).copy(arena_));
}

void Lexer::LexPunctuation() {
  // Emits `plain`, or `with_equal` if `=` follows.
  const auto either = [this](TokenKind plain, TokenKind with_equal) {
    Emit(Take('=') ? with_equal : plain);
  };
  // Reports another language's spelling, and emits what it stands for.
  const auto habit = [this](TokenKind meant, const char* advice) {
    Error("there is no `" + Pending() + "`; " + advice);
    Emit(meant);
  };

  switch (*cursor_++) {
    case '(':
      Emit(kOpenParen);
      return;
    case ')':
      Emit(kCloseParen);
      return;
    case '[':
      Emit(kOpenSquare);
      return;
    case ']':
      Emit(kCloseSquare);
      return;
    case '{':
      if (!holes_.empty()) ++holes_.back().braces;
      Emit(kOpenBrace);
      return;
    case '}':
      if (!holes_.empty() && holes_.back().braces-- == 0) {
        const OpenString string = holes_.back();
        holes_.pop_back();
        LexStringPart(string);
      } else {
        Emit(kCloseBrace);
      }
      return;
    case ',':
      Emit(kComma);
      return;
    case ';':
      Emit(kSemicolon);
      return;
    case '@':
      Emit(kAt);
      return;
    case '~':
      Emit(kTilde);
      return;
    case '>':
      Emit(kGreater);
      return;
    case '?':
      Emit(Take('?') ? kQuestionQuestion : kQuestion);
      return;
    case '.':
      if (!Take('.')) {
        Emit(kDot);
      } else if (Take('=')) {
        habit(kDotDot, "`..` already includes its end");
      } else if (Take('.')) {
        Emit(kEllipsis);
      } else {
        Emit(Take('<') ? kDotDotLess : kDotDot);
      }
      return;
    case ':':
      if (!Take(':')) {
        Emit(kColon);
      } else if (*cursor_ == '<') {
        Error("there is no `::`; type arguments follow the name directly");
      } else {
        habit(kDot, "write `.`");
      }
      return;
    case '+':
      if (Take('+')) {
        habit(kError, "write `+= 1`");
      } else {
        either(kPlus, kPlusEqual);
      }
      return;
    case '-':
      if (Take('>')) {
        Emit(kArrow);
      } else {
        either(kMinus, kMinusEqual);
      }
      return;
    case '*':
      either(kStar, kStarEqual);
      return;
    case '/':
      either(kSlash, kSlashEqual);
      return;
    case '%':
      either(kPercent, kPercentEqual);
      return;
    case '^':
      either(kCaret, kCaretEqual);
      return;
    case '&':
      if (Take('&')) {
        habit(kAnd, "write `and`");
      } else {
        either(kAmp, kAmpEqual);
      }
      return;
    case '|':
      if (Take('|')) {
        Emit(kPipePipe);
      } else {
        either(kPipe, kPipeEqual);
      }
      return;
    case '<':
      if (!Take('<')) {
        either(kLess, kLessEqual);
      } else if (Take('=')) {
        habit(kEqual, "write `x = x << n`");
      } else {
        Emit(kLessLess);
      }
      return;
    case '!':
      if (!Take('=')) {
        Emit(kBang);
      } else if (Take('=')) {
        habit(kBangEqual, "write `!=`");
      } else {
        Emit(kBangEqual);
      }
      return;
    case '=':
      if (!Take('=')) {
        Emit(Take('>') ? kFatArrow : kEqual);
      } else if (Take('=')) {
        habit(kEqualEqual, "write `==`");
      } else {
        Emit(kEqualEqual);
      }
      return;
    case '#':
      Error(
          "there is no `#`; comments start with `//`, and there are no "
          "attributes or directives");
      SkipToLineEnd();
      Emit(kError);
      return;
    default:
      LexStray();
  }
}

// A character that starts no token.
void Lexer::LexStray() {
  cursor_ = start_;
  const char32_t code = TakeCharacter();
  if (IsDirectionControl(code)) return;  // Reported already.
  if (code == U'`' || code == U'\u201C' || code == U'\u2018') {
    Error("a string is written between straight double quotes, `\"`");
    SkipToLineEnd();
  } else if (code == U'\u00A0') {
    Error("a no-break space, U+00A0, does not separate tokens; use a space");
    while (cursor_[0] == '\xC2' && cursor_[1] == '\xA0') {
      cursor_ += 2;
    }
    return;
  } else if (llvm::isASCII(*start_) && llvm::isPrint(*start_)) {
    Error("unexpected character `" + Pending() + "`");
  } else {
    Error("unexpected character U+" + Hex(code));
  }
  Emit(kError);
}

char32_t Lexer::TakeCharacter() {
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(cursor_);
  const llvm::UTF8* next = begin;
  llvm::UTF32 code = 0;
  llvm::convertUTF8Sequence(&next, list_.source.bytes_end(), &code,
                            llvm::strictConversion);
  cursor_ += next - begin;
  return code;
}

bool Lexer::Take(char expected) {
  if (*cursor_ != expected) return false;
  ++cursor_;
  return true;
}

Token& Lexer::Emit(TokenKind kind) {
  const Span span = SpanOf(start_, cursor_);
  list_.tokens.push_back({.kind = kind,
                          .starts_line = starts_line_,
                          .touches = start_ == last_end_,
                          .begin = span.begin,
                          .end = span.end});
  starts_line_ = false;
  last_end_ = cursor_;
  return list_.tokens.back();
}

void Lexer::SetValue(llvm::StringRef value) {
  list_.values.push_back(value);
  list_.tokens.back().link = static_cast<uint32_t>(list_.values.size());
}

llvm::StringRef Lexer::Pending() const {
  return {start_, static_cast<size_t>(cursor_ - start_)};
}

void Lexer::Error(const char* begin, const char* end,
                  const llvm::Twine& message) {
  if (errors_ > limits::kSyntaxErrors) return;
  diagnostics_.Add({.code = kLexerCode,
                    .span = SpanOf(begin, end),
                    .message = ++errors_ > limits::kSyntaxErrors
                                   ? "too many errors; giving up on this file"
                                   : message.str()});
}

void Lexer::Error(const llvm::Twine& message) {
  Error(start_, cursor_, message);
}

Span Lexer::SpanOf(const char* begin, const char* end) const {
  return {file_, static_cast<uint32_t>(begin - list_.source.data()),
          static_cast<uint32_t>(end - list_.source.data())};
}

}  // namespace refract::lex
