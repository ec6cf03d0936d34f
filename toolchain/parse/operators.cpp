#include "toolchain/parse/operators.h"

#include "llvm/Support/ErrorHandling.h"

namespace refract {
namespace {

using ast::BinaryOp;
using parse::Precedence;

struct OperatorFacts {
  llvm::StringRef spelling;
  Precedence precedence;
};

OperatorFacts FactsOf(BinaryOp op) {
  switch (op) {
    case BinaryOp::kAdd:
      return {"+", Precedence::kSum};
    case BinaryOp::kSubtract:
      return {"-", Precedence::kSum};
    case BinaryOp::kMultiply:
      return {"*", Precedence::kProduct};
    case BinaryOp::kDivide:
      return {"/", Precedence::kProduct};
    case BinaryOp::kRemainder:
      return {"%", Precedence::kProduct};
    case BinaryOp::kBitAnd:
      return {"&", Precedence::kBitAnd};
    case BinaryOp::kBitOr:
      return {"|", Precedence::kBitOr};
    case BinaryOp::kBitXor:
      return {"^", Precedence::kBitXor};
    case BinaryOp::kShiftLeft:
      return {"<<", Precedence::kShift};
    case BinaryOp::kShiftRight:
      return {">>", Precedence::kShift};
    case BinaryOp::kEqual:
      return {"==", Precedence::kEquality};
    case BinaryOp::kNotEqual:
      return {"!=", Precedence::kEquality};
    case BinaryOp::kLess:
      return {"<", Precedence::kOrder};
    case BinaryOp::kLessEqual:
      return {"<=", Precedence::kOrder};
    case BinaryOp::kGreater:
      return {">", Precedence::kOrder};
    case BinaryOp::kGreaterEqual:
      return {">=", Precedence::kOrder};
    case BinaryOp::kAnd:
      return {"and", Precedence::kAnd};
    case BinaryOp::kOr:
      return {"or", Precedence::kOr};
    case BinaryOp::kCoalesce:
      return {"??", Precedence::kCoalesce};
  }
  llvm_unreachable("not a binary operator");
}

}  // namespace

llvm::StringRef ast::Spelling(BinaryOp op) { return FactsOf(op).spelling; }

namespace parse {

using enum lex::TokenKind;

Precedence PrecedenceOf(BinaryOp op) { return FactsOf(op).precedence; }

std::optional<Operator> ReadOperator(const lex::Token& first,
                                     const lex::Token& second) {
  switch (first.kind) {
    case kPlus:
      return Operator{BinaryOp::kAdd};
    case kMinus:
      return Operator{BinaryOp::kSubtract};
    case kStar:
      return Operator{BinaryOp::kMultiply};
    case kSlash:
      return Operator{BinaryOp::kDivide};
    case kPercent:
      return Operator{BinaryOp::kRemainder};
    case kAmp:
      return Operator{BinaryOp::kBitAnd};
    case kPipe:
      return Operator{BinaryOp::kBitOr};
    case kCaret:
      return Operator{BinaryOp::kBitXor};
    case kLessLess:
      return Operator{BinaryOp::kShiftLeft};
    case kEqualEqual:
      return Operator{BinaryOp::kEqual};
    case kBangEqual:
      return Operator{BinaryOp::kNotEqual};
    case kLess:
      return Operator{BinaryOp::kLess};
    case kLessEqual:
      return Operator{BinaryOp::kLessEqual};
    case kAnd:
      return Operator{BinaryOp::kAnd};
    case kPipePipe:  // Refused, but its meaning is plain.
    case kOr:
      return Operator{BinaryOp::kOr};
    case kQuestionQuestion:
      return Operator{BinaryOp::kCoalesce};
    case kIs:
      return second.kind == kNot ? Operator{BinaryOp::kNotEqual, 2}
                                 : Operator{BinaryOp::kEqual};
    case kGreater:
      if (second.touches && second.kind == kGreater) {
        return Operator{BinaryOp::kShiftRight, 2};
      }
      if (second.touches && second.kind == kEqual) {
        return Operator{BinaryOp::kGreaterEqual, 2};
      }
      return Operator{BinaryOp::kGreater};
    default:
      return std::nullopt;
  }
}

std::optional<BinaryOp> CompoundOperator(lex::TokenKind kind) {
  switch (kind) {
    case kPlusEqual:
      return BinaryOp::kAdd;
    case kMinusEqual:
      return BinaryOp::kSubtract;
    case kStarEqual:
      return BinaryOp::kMultiply;
    case kSlashEqual:
      return BinaryOp::kDivide;
    case kPercentEqual:
      return BinaryOp::kRemainder;
    case kAmpEqual:
      return BinaryOp::kBitAnd;
    case kPipeEqual:
      return BinaryOp::kBitOr;
    case kCaretEqual:
      return BinaryOp::kBitXor;
    default:
      return std::nullopt;
  }
}

}  // namespace parse
}  // namespace refract
