// Tells, without parsing, whether a `<` opens type arguments.
//
// Trying each `<` in turn would read `a < b < c ...` again and again. Instead
// every group is judged once, from the end of the file backwards, so the groups
// inside it are known and are stepped over. That takes linear time and no
// stack.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "toolchain/lex/token.h"

namespace refract::parse {

/// Whether argument `index` of the type named `owner` is a number, not a type.
bool IsLengthArgument(lex::Word owner, size_t index);

/// Whether the `>` at `token` starts a shift inside a length, as in
/// `Array<U8, N >> 1>`. Before anything but a literal, `>>` closes two lists.
bool IsShiftInLength(const lex::Token* token);

class TypeLookahead {
 public:
  explicit TypeLookahead(const lex::TokenList& list);

  /// If the token at `index` is a `<` after a name, and types follow up to a
  /// matching `>`, the number of tokens from one to the other inclusive.
  /// Otherwise zero.
  uint32_t ArgumentsSize(uint32_t index) const;

 private:
  // Each of these returns the index after what it reads, or `kNoMatch`.
  uint32_t ScanArguments(uint32_t open) const;
  uint32_t ScanTuple(uint32_t open) const;
  uint32_t ScanView(uint32_t open) const;
  uint32_t ScanArgument(uint32_t index, lex::Word owner) const;
  uint32_t ScanType(uint32_t index) const;
  uint32_t ScanLength(uint32_t index) const;

  bool Is(uint32_t index, lex::TokenKind kind) const {
    return index < tokens_.size() && tokens_[index].kind == kind;
  }

  static constexpr uint32_t kNoMatch = UINT32_MAX;

  const std::vector<lex::Token>& tokens_;
  /// For a `<`, `(` or `[` whose group reads as types, the index after it.
  std::vector<uint32_t> ends_;
};

}  // namespace refract::parse
