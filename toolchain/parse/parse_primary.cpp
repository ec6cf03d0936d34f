// The operands of an expression: literals, names, brackets, closures, and `if`
// and `match` as values.

#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/parse/parser.h"

namespace refract::parse {
namespace {

using enum TokenKind;

void SetDigits(ast::IntExpr& literal, llvm::StringRef text) {
  if (text.consume_front("0x")) {
    literal.radix = 16;
  } else if (text.consume_front("0o")) {
    literal.radix = 8;
  } else if (text.consume_front("0b")) {
    literal.radix = 2;
  }
  literal.digits = text;
}

// Why a token that other languages allow in an expression cannot start one.
const char* ExplainNonOperand(TokenKind kind) {
  switch (kind) {
    case kThrow:
      return "there are no exceptions; return a `Result`, or call `panic`";
    case kAmp:
    case kStar:
      return "there are no references, so `&` and `*` are not prefixes";
    case kDotDot:
    case kDotDotLess:
      return "a range has both of its ends, and stands only in a `for`, a "
             "slice or a pattern";
    case kElse:
      return "this `else` belongs to no `if`";
    default:
      return nullptr;
  }
}

}  // namespace

bool Parser::AtExpr(uint32_t ahead) const {
  switch (Peek(ahead).kind) {
    case kError:
    case kName:
    case kInt:
    case kFloat:
    case kChar:
    case kString:
    case kStringStart:
    case kTrue:
    case kFalse:
    case kNone:
    case kDefault:
    case kIf:
    case kMatch:
    case kOpenParen:
    case kOpenSquare:
    case kOpenBrace:
    case kPipe:
    case kPipePipe:
    case kMinus:
    case kBang:
    case kNot:
    case kTilde:
      return true;
    default:
      return false;
  }
}

const ast::Expr* Parser::ParsePrimary() {
  switch (Peek().kind) {
    case kName:
      return ParseNameExpr();
    case kStringStart:
      return ParseInterpolation();
    case kOpenParen:
      return ParseParenthesized();
    case kOpenSquare:
      return ParseArray();
    case kOpenBrace:
      return context_ == Context::kPlain
                 ? ParseBraceLiteral(/*may_be_grouping=*/false)
                 : FailExpr();
    case kPipe:
    case kPipePipe:
      return ParseClosure();
    case kIf:
      return ParseIfValue();
    case kMatch:
      return ParseMatchValue();
    default:
      return ParseLiteral();
  }
}

const ast::Expr* Parser::ParseLiteral() {
  const Token& token = Peek();
  switch (token.kind) {
    case kInt: {
      auto* literal = TakeAs<ast::IntExpr>();
      SetDigits(*literal, Value(token));
      return literal;
    }
    case kFloat: {
      auto* literal = TakeAs<ast::FloatExpr>();
      literal->text = Value(token);
      return literal;
    }
    case kChar: {
      auto* literal = TakeAs<ast::CharExpr>();
      literal->value = static_cast<uint8_t>(Value(token).front());
      return literal;
    }
    case kString:
      return TakeText();
    case kTrue:
    case kFalse: {
      auto* literal = TakeAs<ast::BoolExpr>();
      literal->value = token.kind == kTrue;
      return literal;
    }
    case kNone:
      return TakeAs<ast::NoneExpr>();
    case kDefault:
      return TakeAs<ast::DefaultExpr>();
    default:
      return FailExpr();
  }
}

// Takes a string, or one part of a string with holes.
const ast::StringExpr* Parser::TakeText() {
  auto* text = New<ast::StringExpr>(Here());
  text->value = Value(Advance());
  return text;
}

const ast::Expr* Parser::ParseInterpolation() {
  auto* string = New<ast::InterpolationExpr>(Here());
  Vector<const ast::Expr*> parts;
  while (!failed()) {
    const bool is_last = At(kStringEnd);
    const ast::StringExpr* text = TakeText();
    if (!text->value.empty()) parts.push_back(text);
    if (is_last) break;
    parts.push_back(ParseExpr());
    if (At(kColon)) {
      Fail(kExpressionCode, "there are no format specifiers in `${...}`");
    } else if (!At(kStringMiddle) && !At(kStringEnd)) {
      FailExpected("`}`");
    }
  }
  string->parts = Keep(parts);
  return Finish(string);
}

const ast::Expr* Parser::ParseNameExpr() {
  const Token& token = Peek();
  auto* name = TakeAs<ast::NameExpr>();
  name->name = Value(token);
  if (!AtTypeArgsOfExpr()) return name;
  const TypeArgs args = ParseTypeArgs(token.word);
  name->type_args = args.types;
  name->pointer_mut = args.pointer_mut;
  name->pointer_volatile = args.pointer_volatile;
  return Finish(name);
}

const ast::Expr* Parser::ParseParenthesized() {
  const Span start = Here();
  Vector<const ast::Expr*> elements;
  bool has_comma = false;
  ParseList(kOpenParen, [&] {
    elements.push_back(ParseExpr());
    has_comma |= At(kComma);
    if (AtRange()) FailExpr();
  });
  if (elements.size() == 1 && !has_comma) {
    auto* group = New<ast::ParenExpr>(From(start));
    group->inner = elements.front();
    return group;
  }
  auto* tuple = New<ast::TupleExpr>(From(start));
  tuple->elements = Keep(elements);
  if (elements.size() < 2) {
    Error(kExpressionCode, tuple->span,
          elements.empty() ? "`()` is not a value"
                           : "a tuple has at least two elements");
  }
  return tuple;
}

const ast::Expr* Parser::ParseArray() {
  auto* array = New<ast::ArrayExpr>(Here());
  Vector<const ast::Expr*> elements;
  ParseList(kOpenSquare, [&] { elements.push_back(ParseExpr()); });
  array->elements = Keep(elements);
  return Finish(array);
}

// With `may_be_grouping`, braces round one expression are just that expression.
const ast::Expr* Parser::ParseBraceLiteral(bool may_be_grouping) {
  auto* literal = New<ast::BraceExpr>(Here());
  Vector<ast::BraceEntry> entries;
  const ast::Expr* grouped = nullptr;
  ParseList(kOpenBrace, [&] {
    const ast::Expr* key = ParseExpr();
    if (may_be_grouping && entries.empty() && At(kCloseBrace)) {
      grouped = key;
      return;
    }
    if (!Take(kColon)) {
      FailExpected(may_be_grouping && entries.empty()
                       ? "`}` after the arm's one expression"
                       : "`:` and a value");
    }
    entries.push_back({key, ParseExpr()});
  });
  literal->entries = Keep(entries);
  return grouped ? grouped : Finish(literal);
}

const ast::Expr* Parser::ParseClosure() {
  auto* closure = New<ast::ClosureExpr>(Here());
  if (Advance().kind == kPipe) {
    Vector<ast::Param> params;
    while (!At(kPipe)) {
      params.push_back(ParseParam(Owner::kClosure, params));
      if (!Take(kComma)) break;
    }
    if (!Take(kPipe)) FailExpected("`,` or `|`");
    closure->params = Keep(params);
  }
  if (At(kArrow)) {
    Fail(kExpressionCode, "a closure's result type is inferred, not written");
  }
  if (At(kOpenBrace)) {
    closure->block = ParseValueBlock();
  } else {
    closure->value = ParseExpr(context_);
  }
  return Finish(closure);
}

// The block of a closure or a task, which has no written result type.
const ast::Block* Parser::ParseValueBlock() {
  const llvm::SaveAndRestore returns(may_return_value_, false);
  return ParseBlock();
}

const ast::Expr* Parser::ParseIfValue() {
  Vector<ast::IfExpr*> chain;
  do {
    auto* link = TakeAs<ast::IfExpr>();
    link->condition = ParseCondition(link->pattern);
    link->then_value = ParseBranchValue();
    if (!Take(kElse)) {
      Error(kExpressionCode, link->span,
            "an `if` that is a value needs an `else`");
      return link;
    }
    if (!chain.empty()) chain.back()->else_value = link;
    chain.push_back(link);
  } while (At(kIf));
  chain.back()->else_value = ParseBranchValue();
  for (ast::IfExpr* link : chain) Finish(link);
  Grow(chain.size());
  return chain.front();
}

const ast::Expr* Parser::ParseBranchValue() {
  const uint32_t open = Open(kOpenBrace);
  const ast::Expr* value = ParseExpr();
  Close(open, "`}` after the branch's one expression");
  return value;
}

const ast::Expr* Parser::ParseMatchValue() {
  auto* match = TakeAs<ast::MatchExpr>();
  match->subject = ParseExpr(Context::kHead);
  Vector<ast::Arm> arms;
  ParseMembers([&] {
    ast::Arm arm = ParseArmHead();
    if (At(kOpenBrace)) {
      const Nesting nesting(*this);
      arm.value = ParseBraceLiteral(/*may_be_grouping=*/true);
    } else {
      arm.value = ParseExpr();
    }
    arms.push_back(arm);
    Take(kComma);
  });
  match->arms = Keep(arms);
  return Finish(match);
}

// The result stands in for the expression until its declaration is dropped.
const ast::Expr* Parser::FailExpr() {
  if (const char* reason = ExplainNonOperand(Peek().kind)) {
    Fail(kExpressionCode, reason);
  } else if (At(kDot) && AtTouching(kInt, 1)) {
    Fail(kExpressionCode, "a float needs a digit before its dot, as in `0.5`");
  } else {
    FailExpected("an expression", kExpressionCode);
  }
  return New<ast::DefaultExpr>(Here());
}

}  // namespace refract::parse
