// A brace outranks the other brackets: `}` ends any `(` or `[` still open in
// its block, while `)` and `]` never reach past a `{`. So one missing bracket
// spoils no more than its own statement.

#include "toolchain/lex/brackets.h"

#include <cstdint>
#include <vector>

namespace refract::lex {
namespace {

using enum TokenKind;

class Pairer {
 public:
  explicit Pairer(TokenList& list) : list_(list) {
    for (const Token& token : list.tokens) {
      if (token.kind == kOpenBrace) ++surplus_;
      if (token.kind == kCloseBrace) --surplus_;
    }
  }

  void Run() {
    for (; index_ < list_.tokens.size(); ++index_) {
      const Token& token = list_.tokens[index_];
      if (surplus_ != 0 && token.starts_line) StartLine(token);
      switch (token.kind) {
        case kOpenBrace:
          braces_.push_back(open_.size());
          [[fallthrough]];
        case kOpenParen:
        case kOpenSquare:
          open_.push_back({index_, indentation_});
          break;
        case kCloseParen:
          CloseGroup(kOpenParen);
          break;
        case kCloseSquare:
          CloseGroup(kOpenSquare);
          break;
        case kCloseBrace:
          CloseBlock();
          break;
        case kEnd:
          AbandonFrom(0);
          break;
        default:
          break;
      }
    }
  }

 private:
  struct Open {
    uint32_t index;
    // That of the line on which the bracket's statement starts.
    unsigned indentation;
  };

  // While there are too many `{`, ends each block that this line is not inside.
  void StartLine(const Token& token) {
    const unsigned indentation = Indentation(list_, token);
    const unsigned closes = token.kind == kCloseBrace ? 1 : 0;
    while (surplus_ > 0 && !braces_.empty() &&
           open_[braces_.back()].indentation >= indentation + closes) {
      AbandonFrom(braces_.back());
      braces_.pop_back();
      --surplus_;
    }
    const bool continues = token.kind == kAnd || token.kind == kOr ||
                           token.kind == kWhere || token.kind == kArrow;
    if (!continues) indentation_ = indentation;
  }

  void CloseGroup(TokenKind opener) {
    const auto is_opener = [&](size_t depth, TokenKind kind) {
      return depth < open_.size() &&
             list_.tokens[open_[open_.size() - 1 - depth].index].kind == kind;
    };
    // In `f(a[1)` the `[` is the one left over.
    if (!is_opener(0, opener) && !is_opener(0, kOpenBrace) &&
        is_opener(1, opener)) {
      AbandonFrom(open_.size() - 1);
    }
    if (is_opener(0, opener)) {
      Pair();
    } else {
      list_.tokens[index_].unpaired = true;
    }
  }

  // While there are too many `}`, one that is indented further than its block's
  // first line is left over.
  void CloseBlock() {
    Token& token = list_.tokens[index_];
    if (braces_.empty() || (surplus_ < 0 && token.starts_line &&
                            indentation_ > open_[braces_.back()].indentation)) {
      token.unpaired = true;
      if (surplus_ < 0) ++surplus_;
      return;
    }
    AbandonFrom(braces_.back() + 1);
    braces_.pop_back();
    Pair();
  }

  void Pair() {
    list_.tokens[open_.back().index].link = index_;
    indentation_ = open_.back().indentation;
    open_.pop_back();
  }

  // Marks as unpaired all but the first `depth` open brackets.
  void AbandonFrom(size_t depth) {
    for (; open_.size() > depth; open_.pop_back()) {
      Token& token = list_.tokens[open_.back().index];
      token.unpaired = true;
      token.link = index_;
    }
  }

  TokenList& list_;
  uint32_t index_ = 0;
  unsigned indentation_ = 0;
  // How many more `{` than `}` are still unexplained.
  int64_t surplus_ = 0;
  std::vector<Open> open_;
  // The places of the braces in `open_`.
  std::vector<size_t> braces_;
};

}  // namespace

void PairBrackets(TokenList& list) { Pairer(list).Run(); }

unsigned Indentation(const TokenList& list, const Token& token) {
  const size_t line_break = list.source.take_front(token.begin).rfind('\n');
  unsigned width = 0;
  // With no line break, the offset wraps round to zero.
  for (const char c : list.source.substr(line_break + 1)) {
    if (c != ' ' && c != '\t') break;
    width += c == '\t' ? 4 : 1;
  }
  return width;
}

}  // namespace refract::lex
