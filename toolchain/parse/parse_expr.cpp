// Operators and suffixes, by precedence climbing. Chains are read by loops, so
// only true nesting uses the stack.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/parse/parser.h"

namespace refract::parse {
namespace {

using enum TokenKind;

std::optional<ast::UnaryOp> PrefixOperator(TokenKind kind) {
  switch (kind) {
    case kMinus:
      return ast::UnaryOp::kNegate;
    case kBang:
    case kNot:
      return ast::UnaryOp::kNot;
    case kTilde:
      return ast::UnaryOp::kComplement;
    default:
      return std::nullopt;
  }
}

// The last name of `path`, which is a name or a selection.
llvm::StringRef LastName(const ast::Expr& path) {
  if (const auto* member = llvm::dyn_cast<ast::MemberExpr>(&path)) {
    return member->name.text;
  }
  return llvm::cast<ast::NameExpr>(path).name;
}

}  // namespace

const ast::Expr* Parser::ParseExpr(Context context) {
  const llvm::SaveAndRestore outer_context(context_, context);
  return ParseBinary(Precedence::kOr);
}

const ast::Expr* Parser::ParseBinary(Precedence lowest) {
  const Subtree subtree(*this);
  const ast::Expr* left = ParseCast();
  while (const std::optional<Operator> op = PeekOperator()) {
    const Precedence level = PrecedenceOf(op->op);
    if (level < lowest) break;
    if (level == Precedence::kCoalesce) {
      left = ParseCoalesceChain(left);
      continue;
    }
    ast::BinaryExpr* binary = TakeOperator(*op, left);
    binary->right = ParseBinary(Above(level));
    left = Finish(binary);
    Grow();
  }
  return left;
}

std::optional<Operator> Parser::PeekOperator() const {
  if (context_ == Context::kLength && At(kGreater) &&
      !IsShiftInLength(&Peek())) {
    return std::nullopt;
  }
  return ReadOperator(Peek(), Peek(1));
}

ast::BinaryExpr* Parser::TakeOperator(Operator op, const ast::Expr* left) {
  auto* binary = New<ast::BinaryExpr>(left->span);
  binary->op = op.op;
  binary->left = left;
  const Token& first = Advance();
  if (op.token_count == 2) Advance();
  binary->op_span = From(SpanOf(first));

  if (first.kind == kPipePipe) {
    Error(kExpressionCode, binary->op_span, "there is no `||`; write `or`");
  } else if (first.kind == kIs && AtTouching(kOpenParen)) {
    Error(kExpressionCode, Here(),
          "`is` is an operator, not a function; put a space before the `(`");
  } else if (op.op == ast::BinaryOp::kShiftRight && AtTouching(kEqual)) {
    Error(kExpressionCode, SpanOf(first).To(SpanOf(Advance())),
          "there is no `>>=`; write `x = x >> n`");
  }
  return binary;
}

// `??` groups to the right, so the nodes are joined once all have been read.
const ast::Expr* Parser::ParseCoalesceChain(const ast::Expr* first) {
  Vector<ast::BinaryExpr*> links;
  const ast::Expr* last = first;
  while (At(kQuestionQuestion)) {
    links.push_back(TakeOperator({ast::BinaryOp::kCoalesce}, last));
    last = ParseBinary(Above(Precedence::kCoalesce));
  }
  for (ast::BinaryExpr* link : llvm::reverse(links)) {
    link->right = last;
    last = Finish(link);
  }
  Grow(links.size());
  return last;
}

const ast::Expr* Parser::ParseCast() {
  const ast::Expr* operand = ParseUnary();
  while (Take(kAs)) {
    auto* cast = New<ast::CastExpr>(operand->span);
    cast->operand = operand;
    cast->type = ParseType(/*after_as=*/true);
    operand = Finish(cast);
    Grow();
  }
  return operand;
}

const ast::Expr* Parser::ParseUnary() {
  const Nesting nesting(*this);
  if (const std::optional<ast::UnaryOp> op = PrefixOperator(Peek().kind)) {
    auto* unary = TakeAs<ast::UnaryExpr>();
    unary->op = *op;
    unary->operand = ParseUnary();
    return Finish(unary);
  }
  if (const std::optional<ast::TaskOp> op = PeekTaskOperator()) {
    auto* task = TakeAs<ast::TaskExpr>();
    task->op = *op;
    if (At(kOpenBrace)) {
      task->block = ParseValueBlock();
    } else {
      task->operand = ParseUnary();
    }
    return Finish(task);
  }
  return ParseSuffixes(ParsePrimary());
}

std::optional<ast::TaskOp> Parser::PeekTaskOperator() const {
  const Word word = Peek().word;
  if (word == Word::kOrdinary) return std::nullopt;
  const bool name_follows = AtOnSameLine(kName, 1);
  if (word == Word::kJoin && name_follows) return ast::TaskOp::kJoin;
  if (word == Word::kSpawn &&
      (name_follows || (At(kOpenBrace, 1) && context_ == Context::kPlain))) {
    return ast::TaskOp::kSpawn;
  }
  if (word == Word::kAwait &&
      (name_follows || (AtOnSameLine(kOpenParen, 1) && !Peek(1).touches))) {
    return ast::TaskOp::kAwait;
  }
  return std::nullopt;
}

const ast::Expr* Parser::ParseSuffixes(const ast::Expr* base) {
  // Only a dotted name can be the type of a struct literal.
  for (bool is_path = llvm::isa<ast::NameExpr>(base);; Grow()) {
    if (At(kDot)) {
      base = ParseMember(base);
      continue;
    }
    if (AtOnSameLine(kOpenParen)) {
      base = ParseCall(base);
    } else if (AtOnSameLine(kOpenSquare)) {
      base = ParseIndex(base);
    } else if (Take(kQuestion)) {
      auto* attempt = New<ast::TryExpr>(base->span);
      attempt->operand = base;
      base = Finish(attempt);
    } else if (is_path && AtStructLiteral(*base)) {
      base = ParseStructLiteral(base);
    } else {
      return base;
    }
    is_path = false;
  }
}

const ast::Expr* Parser::ParseCall(const ast::Expr* callee) {
  auto* call = New<ast::CallExpr>(callee->span);
  call->callee = callee;
  Vector<const ast::Expr*> args;
  ParseList(kOpenParen, [&] {
    if (At(kEllipsis)) {
      auto* spread = TakeAs<ast::SpreadExpr>();
      spread->pack = ParseName("a pack's name");
      args.push_back(Finish(spread));
      return;
    }
    if (At(kName) && (At(kColon, 1) || At(kEqual, 1))) {
      Fail(kExpressionCode, "arguments have no names; pass them in order");
    } else if (At(kInout) || At(kSink)) {
      Error(kExpressionCode, SpanOf(Advance()),
            "a mode is written on the parameter, not in the call");
    }
    args.push_back(ParseExpr());
  });
  call->args = Keep(args);
  return Finish(call);
}

const ast::Expr* Parser::ParseIndex(const ast::Expr* base) {
  const uint32_t open = Open(kOpenSquare);
  const ast::Expr* index = ParseExpr();
  if (!AtRange()) {
    auto* element = New<ast::IndexExpr>(base->span);
    element->base = base;
    element->index = index;
    Close(open, "`]`");
    return Finish(element);
  }
  auto* slice = New<ast::SliceExpr>(base->span);
  slice->base = base;
  slice->low = index;
  slice->inclusive = TakeRange();
  if (At(kCloseSquare)) Fail(kExpressionCode, "a range needs both of its ends");
  slice->high = ParseExpr();
  Close(open, "`]`");
  return Finish(slice);
}

const ast::Expr* Parser::ParseMember(const ast::Expr* base) {
  auto* member = New<ast::MemberExpr>(base->span);
  member->base = base;
  Advance();
  if (At(kInt)) {
    member->name = TakeName();
    const std::string field = ("_" + member->name.text).str();
    member->name.text = llvm::StringRef(field).copy(tree_.arena);
    return Finish(member);
  }
  const Word owner = Peek().word;
  member->name = At(kDefault) ? TakeName() : ParseName("a name after `.`");
  if (AtTypeArgsOfExpr()) member->type_args = ParseTypeArgs(owner).types;
  return Finish(member);
}

bool Parser::AtTypeArgsOfExpr() const {
  const uint32_t size = At(kLess) ? lookahead_.ArgumentsSize(position()) : 0;
  return size != 0 &&
         (At(kOpenParen, size) || At(kOpenBrace, size) || At(kDot, size));
}

// No block starts with `name:`, so that is a literal wherever it stands. In
// other cases a block may follow, and only a type's name suggests otherwise.
bool Parser::AtStructLiteral(const ast::Expr& path) const {
  if (!At(kOpenBrace)) return false;
  if (At(kName, 1) && At(kColon, 2)) return true;
  if (context_ != Context::kPlain) return false;
  const bool is_capitalised = llvm::isUpper(LastName(path).front());
  return At(kCloseBrace, 1) ? is_capitalised || !Peek().starts_line
                            : is_capitalised && !Peek().starts_line;
}

const ast::Expr* Parser::ParseStructLiteral(const ast::Expr* path) {
  if (context_ == Context::kHead) {
    Error(kExpressionCode, Here(),
          "a `{` here opens the body; put the struct literal in parentheses");
  }
  auto* literal = New<ast::StructExpr>(path->span);
  literal->path = path;
  Vector<ast::FieldInit> fields;
  ParseList(kOpenBrace, [&] {
    const ast::Name name = ParseName("a field's name");
    if (!Take(kColon)) FailExpected("`:` and the value of `" + name.text + "`");
    fields.push_back({name, ParseExpr()});
  });
  literal->fields = Keep(fields);
  return Finish(literal);
}

bool Parser::AtRange() const { return At(kDotDot) || At(kDotDotLess); }

// Takes a range's operator, and says whether the range includes its end.
bool Parser::TakeRange() { return Advance().kind == kDotDot; }

}  // namespace refract::parse
