// The binary operators: their tokens and how tightly they bind.

#pragma once

#include <cstdint>
#include <optional>

#include "toolchain/lex/token.h"
#include "toolchain/parse/ast.h"

namespace refract::parse {

/// From the loosest to the tightest.
enum class Precedence : uint8_t {
  kOr,
  kAnd,
  kEquality,
  kOrder,
  kCoalesce,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kCast,
};

Precedence PrecedenceOf(ast::BinaryOp op);

inline Precedence Above(Precedence level) {
  return static_cast<Precedence>(static_cast<uint8_t>(level) + 1);
}

struct Operator {
  ast::BinaryOp op;
  /// `>>`, `>=` and `is not` are two tokens each.
  uint32_t token_count = 1;
};

/// The binary operator that starts at `first`, which `second` follows.
std::optional<Operator> ReadOperator(const lex::Token& first,
                                     const lex::Token& second);

/// The operator of an assignment such as `+=`.
std::optional<ast::BinaryOp> CompoundOperator(lex::TokenKind kind);

}  // namespace refract::parse
