// Integer and float literals. Their values stay text, since an integer may have
// any length and the checker knows which type a float is rounded to.

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "toolchain/lex/lexer.h"

namespace refract::lex {
namespace {

unsigned RadixOfPrefix(const char* text) {
  if (text[0] != '0') return 10;
  switch (text[1]) {
    case 'x':
      return 16;
    case 'o':
      return 8;
    case 'b':
      return 2;
    default:
      return 10;
  }
}

}  // namespace

void Lexer::LexNumber() {
  if (!list_.tokens.empty() && list_.tokens.back().kind == TokenKind::kDot) {
    LexTuplePosition();
    return;
  }
  const unsigned radix = RadixOfPrefix(cursor_);
  if (radix != 10) cursor_ += 2;
  const char* digits = cursor_;
  bool well_formed = SkipDigits(radix);
  const bool is_float = radix == 10 && SkipFraction(well_formed);
  const char* digits_end = cursor_;
  while (llvm::isAlnum(*cursor_) || *cursor_ == '_') ++cursor_;
  const llvm::StringRef rest(digits_end, cursor_ - digits_end);

  if (!rest.empty() && llvm::isDigit(rest.front())) {
    Error(digits_end, digits_end + 1,
          "`" + rest.take_front() + "` is not a digit in base " +
              llvm::Twine(radix));
  } else if (digits == digits_end) {
    Error("expected digits after `" + Pending().take_front(2) + "`");
  } else if (!well_formed || rest.starts_with_insensitive("e_")) {
    Error("`_` in a number must stand between two digits");
  } else if (radix == 10 && rest.equals_insensitive("e")) {
    Error("expected the digits of an exponent after `" + rest + "`");
  } else if (!rest.empty()) {
    Error(digits_end, cursor_,
          "a number takes no suffix; give it a type with `as` or an "
          "annotation");
  } else {
    Emit(is_float ? TokenKind::kFloat : TokenKind::kInt);
    if (Pending().contains('_')) {
      std::string value = Pending().str();
      std::erase(value, '_');
      SetValue(llvm::StringRef(value).copy(arena_));
    }
    return;
  }
  Emit(TokenKind::kError);
}

// After a member dot only decimal digits count, so `t.0.1` is two selections.
void Lexer::LexTuplePosition() {
  while (llvm::isAlnum(*cursor_) || *cursor_ == '_') ++cursor_;
  if (llvm::all_of(Pending(), llvm::isDigit)) {
    Emit(TokenKind::kInt);
    return;
  }
  Error("a tuple position is written with decimal digits alone");
  Emit(TokenKind::kError);
}

// Skips digits and underscores. False if an underscore lacks a digit on a side.
bool Lexer::SkipDigits(unsigned radix) {
  bool well_formed = true;
  char previous = '_';
  while (*cursor_ == '_' || llvm::hexDigitValue(*cursor_) < radix) {
    if (*cursor_ == '_' && previous == '_') well_formed = false;
    previous = *cursor_++;
  }
  return well_formed && previous != '_';
}

// Skips a fraction and an exponent, and says whether there was either.
bool Lexer::SkipFraction(bool& well_formed) {
  const char* integer_end = cursor_;
  if (*cursor_ == '.' && llvm::isDigit(cursor_[1])) {
    ++cursor_;
    well_formed &= SkipDigits(10);
  }
  if (*cursor_ == 'e' || *cursor_ == 'E') {
    const char* digits = cursor_ + 1;
    if (*digits == '+' || *digits == '-') ++digits;
    if (llvm::isDigit(*digits)) {
      cursor_ = digits;
      well_formed &= SkipDigits(10);
    }
  }
  return cursor_ != integer_end;
}

}  // namespace refract::lex
