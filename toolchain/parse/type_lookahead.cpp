#include "toolchain/parse/type_lookahead.h"

namespace refract::parse {

using enum lex::TokenKind;
using lex::Word;

bool IsLengthArgument(Word owner, size_t index) {
  return owner == Word::kArray
             ? index == 1
             : index == 0 && (owner == Word::kInt || owner == Word::kUInt);
}

bool IsShiftInLength(const lex::Token* token) {
  return token[1].kind == kGreater && token[1].touches &&
         token[2].kind == kInt && !token[2].starts_line;
}

TypeLookahead::TypeLookahead(const lex::TokenList& list)
    : tokens_(list.tokens), ends_(list.tokens.size(), kNoMatch) {
  for (auto index = static_cast<uint32_t>(tokens_.size()); --index > 0;) {
    const lex::TokenKind kind = tokens_[index].kind;
    if (kind == kLess && Is(index - 1, kName)) {
      ends_[index] = ScanArguments(index);
    } else if (kind == kOpenParen) {
      ends_[index] = ScanTuple(index);
    } else if (kind == kOpenSquare) {
      ends_[index] = ScanView(index);
    }
  }
}

uint32_t TypeLookahead::ArgumentsSize(uint32_t index) const {
  return Is(index, kLess) && ends_[index] != kNoMatch ? ends_[index] - index
                                                      : 0;
}

uint32_t TypeLookahead::ScanArguments(uint32_t open) const {
  const Word owner = tokens_[open - 1].word;
  uint32_t index = open + 1;
  for (size_t count = 0;; ++count) {
    const bool is_length = IsLengthArgument(owner, count);
    index = is_length ? ScanLength(index) : ScanArgument(index, owner);
    const bool has_comma = Is(index, kComma);
    if (has_comma) ++index;
    if (Is(index, kGreater)) return index + 1;
    // A length is always the last argument.
    if (!has_comma || is_length) return kNoMatch;
  }
}

uint32_t TypeLookahead::ScanTuple(uint32_t open) const {
  uint32_t index = ScanType(open + 1);
  size_t count = 1;
  while (Is(index, kComma)) {
    if (Is(++index, kCloseParen)) break;
    index = ScanType(index);
    ++count;
  }
  return count > 1 && Is(index, kCloseParen) ? index + 1 : kNoMatch;
}

uint32_t TypeLookahead::ScanView(uint32_t open) const {
  const uint32_t index = ScanType(open + 1);
  return Is(index, kCloseSquare) ? index + 1 : kNoMatch;
}

uint32_t TypeLookahead::ScanArgument(uint32_t index, Word owner) const {
  if (Is(index, kName) && Is(index + 1, kEqual)) index += 2;
  while (owner == Word::kPtr &&
         (Is(index, kMut) || tokens_[index].word == Word::kVolatile)) {
    ++index;
  }
  return ScanType(index);
}

uint32_t TypeLookahead::ScanType(uint32_t index) const {
  if (Is(index, kImpl) ||
      (tokens_[index].word == Word::kDyn && Is(index + 1, kName))) {
    ++index;
  }
  if (Is(index, kName)) {
    for (++index; Is(index, kDot) && Is(index + 1, kName);) index += 2;
    if (Is(index, kLess)) index = ends_[index];
  } else if (Is(index, kOpenParen) || Is(index, kOpenSquare)) {
    index = ends_[index];
  } else {
    return kNoMatch;
  }
  return Is(index, kQuestion) ? index + 1 : index;
}

// Checks only that operands and operators alternate; the parser does the rest.
uint32_t TypeLookahead::ScanLength(uint32_t index) const {
  bool after_operand = false;
  while (index != kNoMatch) {
    const lex::Token& token = tokens_[index];
    switch (token.kind) {
      case kName:
      case kInt:
        if (after_operand) return kNoMatch;
        after_operand = true;
        index = Is(index + 1, kLess) ? ends_[index + 1] : index + 1;
        break;
      case kOpenParen:
        after_operand = true;
        index = token.unpaired ? kNoMatch : token.link + 1;
        break;
      case kGreater:
        if (!IsShiftInLength(&token)) return after_operand ? index : kNoMatch;
        ++index;
        [[fallthrough]];
      case kDot:
      case kAs:
      case kPlus:
      case kMinus:
      case kStar:
      case kSlash:
      case kPercent:
      case kAmp:
      case kPipe:
      case kCaret:
      case kTilde:
      case kLessLess:
        after_operand = false;
        ++index;
        break;
      default:
        return after_operand ? index : kNoMatch;
    }
  }
  return kNoMatch;
}

}  // namespace refract::parse
