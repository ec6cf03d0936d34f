// Blocks and statements.

#include "toolchain/parse/parser.h"

namespace refract::parse {

using enum TokenKind;

const ast::Block* Parser::ParseBlock() {
  auto* block = New<ast::Block>(Here());
  Vector<const ast::Stmt*> statements;
  ParseMembers([&] {
    const ast::Stmt* statement = ParseStatement();
    if (EndMember()) statements.push_back(statement);
  });
  block->statements = Keep(statements);
  return Finish(block);
}

// The block after the header that starts at the token `header`.
const ast::Block* Parser::ParseBody(uint32_t header) {
  if (!At(kOpenBrace)) FailExpected("`{`");
  RecoverAtBody(header);
  return ParseBlock();
}

const ast::Stmt* Parser::ParseStatement() {
  const Nesting nesting(*this);
  if (AtFunction()) {
    auto* statement = New<ast::FunctionStmt>(Here());
    statement->function = ParseFunction(Owner::kBlock);
    return Finish(statement);
  }
  switch (Peek().kind) {
    case kOpenBrace:
      return ParseBlock();
    case kLet:
      return AtPatternLet() ? ParsePatternLet() : ParseLet();
    case kIf:
      return ParseIf();
    case kMatch:
      return ParseMatch();
    case kWhile:
    case kLoop:
    case kFor:
      return ParseLoop();
    case kBreak:
      return ParseJump<ast::BreakStmt>();
    case kContinue:
      return ParseJump<ast::ContinueStmt>();
    case kReturn:
      return ParseReturn();
    case kRegion:
      return ParseRegion();
    case kName:
      return ParseWordStatement();
    case kEnum:
    case kExtern:
    case kImpl:
    case kImport:
    case kStruct:
    case kTrait:
      Fail(kStatementCode,
           "`" + Text(Peek()) + "` belongs at top level, not in a function");
      [[fallthrough]];
    default:
      return ParseExprStatement();
  }
}

// A statement that starts with a name, which may be a contextual word.
const ast::Stmt* Parser::ParseWordStatement() {
  if (AtOnSameLine(kAt, 1) || AtRepeat()) return ParseLoop();
  if (AtConst()) return ParseBinding();
  if (At(Word::kScope) && At(kOpenBrace, 1)) {
    auto* scope = TakeAs<ast::ScopeStmt>();
    scope->body = ParseBlock();
    return Finish(scope);
  }
  if (AtPlatformBlock()) {
    auto* block = New<ast::PlatformStmt>(Here());
    block->system = Value(Advance());
    block->body = ParseBlock();
    return Finish(block);
  }
  if (AtOnSameLine(kColon, 1)) {
    Fail(kStatementCode, "a variable is declared with `let`");
  }
  return ParseExprStatement();
}

const ast::Stmt* Parser::ParseExprStatement() {
  const ast::Expr* first = ParseExpr();
  const std::optional<ast::BinaryOp> op = CompoundOperator(Peek().kind);
  if (!op && !At(kEqual)) {
    auto* statement = New<ast::ExprStmt>(first->span);
    statement->value = first;
    return statement;
  }
  auto* assignment = New<ast::AssignStmt>(first->span);
  assignment->target = first;
  assignment->op_span = SpanOf(Advance());
  assignment->is_compound = op.has_value();
  if (op) assignment->op = *op;
  assignment->value = ParseExpr();
  if (At(kEqual)) {
    Fail(kStatementCode,
         "an assignment is not a value, so it cannot be chained");
  }
  return Finish(assignment);
}

bool Parser::AtConst() const {
  return At(Word::kConst) && (At(kName, 1) || At(kMut, 1));
}

bool Parser::AtPatternLet() const {
  const uint32_t first = At(kMut, 1) ? 2 : 1;
  return At(kOpenParen, first) ||
         (At(kName, first) && (At(kDot, first + 1) || At(kLess, first + 1) ||
                               At(kOpenBrace, first + 1)));
}

const ast::Stmt* Parser::ParseLet() {
  ast::LetStmt* let = ParseBinding();
  if (!At(kElse) || !let->value) return let;
  if (let->type) {
    Error(kStatementCode, let->type->span,
          "a `let` with an `else` takes no type");
  }
  ast::BindingPattern* binding = NewBinding(let->name);
  binding->is_mut = let->is_mut;
  return ParseLetElse(let->span, binding, let->value);
}

// A `let` or `const` of one name.
ast::LetStmt* Parser::ParseBinding() {
  auto* let = New<ast::LetStmt>(Here());
  let->is_const = Advance().kind != kLet;
  if (let->is_const && At(kMut)) {
    Error(kStatementCode, Here(), "a `const` cannot be `mut`; use `let mut`");
  }
  let->is_mut = Take(kMut);
  if (!let->is_const) SkipStorageHints();
  RefuseBareVariant();
  let->name = ParseName("a name");
  if (Take(kColon)) let->type = ParseType();
  if (Take(kEqual)) {
    let->value = ParseExpr();
  } else if (let->is_const || !let->type) {
    const llvm::StringRef lack =
        let->is_const ? "a value" : "a type, a value or both";
    if (Peek().starts_line || At(kCloseBrace)) {
      Error(kStatementCode, let->name.span,
            "`" + let->name.text + "` needs " + lack);
    } else {
      FailExpected("`=`");
    }
  }
  return Finish(let);
}

// `unique` and `pin(tier)` change nothing about what a program does.
void Parser::SkipStorageHints() {
  if (At(kName, 1)) Take(Word::kUnique);
  if (At(kOpenParen, 1) && Take(Word::kPin)) {
    const uint32_t open = Open(kOpenParen);
    ParseName("a storage tier");
    Close(open, "`)`");
  }
}

const ast::Stmt* Parser::ParsePatternLet() {
  auto* let = TakeAs<ast::DestructureStmt>();
  const Span mut = Here();
  let->is_mut = Take(kMut);
  // `A.B { }` is read as a shape, and `A<T>.B { }` can only be a variant.
  const bool is_variant =
      AtVariantPath() && (At(kLess, 1) || !At(kOpenBrace, PathSize()));
  let->pattern = is_variant ? ParseVariantPattern() : ParseShape();
  if (At(kColon)) Fail(kStatementCode, "a pattern takes no type");
  Expect(kEqual);
  let->value = ParseExpr();
  if (!At(kElse)) {
    if (is_variant) {
      Error(kStatementCode, let->pattern->span,
            "this pattern may not match, so its `let` needs an `else`");
    }
    return Finish(let);
  }
  const ast::Pattern* pattern =
      is_variant ? let->pattern : ShapeAsVariant(*let->pattern);
  if (let->is_mut) {
    Error(kStatementCode, mut, "the names in a variant cannot be `mut`");
  }
  return ParseLetElse(let->span, pattern, let->value);
}

const ast::Stmt* Parser::ParseLetElse(Span start, const ast::Pattern* pattern,
                                      const ast::Expr* value) {
  auto* let = New<ast::LetElseStmt>(start);
  let->pattern = pattern;
  let->value = value;
  Advance();
  let->otherwise = ParseBlock();
  return Finish(let);
}

// Sets `pattern` if the condition starts with `let`.
const ast::Expr* Parser::ParseCondition(const ast::Pattern*& pattern) {
  if (Take(kLet)) {
    pattern = ParseRefutable();
    Expect(kEqual);
  }
  const ast::Expr* condition = ParseExpr(Context::kHead);
  if (At(kEqual)) Fail(kExpressionCode, "`=` assigns; to compare, write `==`");
  return condition;
}

const ast::Stmt* Parser::ParseIf() {
  Vector<ast::IfStmt*> chain;
  bool has_else = false;
  do {
    auto* link = TakeAs<ast::IfStmt>();
    const uint32_t header = position();
    link->condition = ParseCondition(link->pattern);
    link->then = ParseBody(header);
    if (!chain.empty()) chain.back()->otherwise = link;
    chain.push_back(link);
    has_else = Take(kElse);
  } while (has_else && At(kIf));
  if (has_else) chain.back()->otherwise = ParseBody(position());
  for (ast::IfStmt* link : chain) Finish(link);
  Grow(chain.size());
  return chain.front();
}

const ast::Stmt* Parser::ParseMatch() {
  auto* match = TakeAs<ast::MatchStmt>();
  const uint32_t header = position();
  match->subject = ParseExpr(Context::kHead);
  RecoverAtBody(header);
  Vector<ast::Arm> arms;
  ParseMembers([&] {
    ast::Arm arm = ParseArmHead();
    arm.body = ParseArmBody();
    arms.push_back(arm);
    Take(kComma);
  });
  match->arms = Keep(arms);
  return Finish(match);
}

const ast::Block* Parser::ParseArmBody() {
  if (At(kOpenBrace)) return ParseBlock();
  auto* block = New<ast::Block>(Here());
  if (failed() || At(kComma) || At(kCloseBrace)) return block;
  block->statements = Keep(Vector<const ast::Stmt*>{ParseStatement()});
  return Finish(block);
}

bool Parser::AtRepeat() const {
  return At(Word::kRepeat) && At(kOpenParen, 1) &&
         At(kOpenBrace, AfterGroup(1));
}

const ast::Stmt* Parser::ParseLoop() {
  const Span start = Here();
  const uint32_t header = position();
  ast::Name label;
  if (At(kAt, 1)) {
    label = TakeName();
    Advance();
  }
  const auto finish = [&](auto* loop) -> const ast::Stmt* {
    loop->label = label;
    loop->body = ParseBody(header);
    return Finish(loop);
  };

  if (Take(kWhile)) {
    auto* loop = New<ast::WhileStmt>(start);
    loop->condition = ParseCondition(loop->pattern);
    return finish(loop);
  }
  if (Take(kFor)) {
    auto* loop = New<ast::ForStmt>(start);
    if (At(kOpenParen) && !At(kComma, 2)) {
      const uint32_t open = Open(kOpenParen);
      ParseForHead(*loop, Context::kPlain);
      Close(open, "`)`");
    } else {
      ParseForHead(*loop, Context::kHead);
    }
    return finish(loop);
  }
  if (Take(Word::kRepeat)) {
    auto* loop = New<ast::RepeatStmt>(start);
    const uint32_t open = Open(kOpenParen);
    loop->count = ParseExpr();
    Close(open, "`)`");
    return finish(loop);
  }
  if (!Take(kLoop)) Fail(kStatementCode, "only a loop can have a label");
  return finish(New<ast::LoopStmt>(start));
}

void Parser::ParseForHead(ast::ForStmt& loop, Context context) {
  if (At(kOpenParen)) {
    const uint32_t open = Open(kOpenParen);
    loop.first = ParseName("a name");
    Expect(kComma);
    loop.second = ParseName("a name");
    Close(open, "`)`");
  } else {
    loop.first = ParseName("a name for the loop's variable");
  }
  Expect(kIn);
  loop.source = ParseExpr(context);
  if (AtRange()) {
    loop.inclusive = TakeRange();
    loop.end = ParseExpr(context);
    if (Take(Word::kStep)) loop.step = ParseExpr(context);
  } else if (At(Word::kStep)) {
    Fail(kStatementCode, "only a range can have a `step`");
  }
}

template <typename Jump>
const ast::Stmt* Parser::ParseJump() {
  auto* jump = TakeAs<Jump>();
  if (AtOnSameLine(kAt)) {
    Advance();
    jump->label = ParseName("a loop's label");
  }
  return Finish(jump);
}

const ast::Stmt* Parser::ParseReturn() {
  auto* statement = TakeAs<ast::ReturnStmt>();
  if (AtExpr() && (may_return_value_ || !Peek().starts_line)) {
    statement->value = ParseExpr();
  }
  return Finish(statement);
}

const ast::Stmt* Parser::ParseRegion() {
  const Span start = SpanOf(Advance());
  const uint32_t header = position();
  ParseName("a name for the region");
  if (Take(Word::kPin)) {
    const uint32_t open = Open(kOpenParen);
    Expect(kInt);
    Close(open, "`)`");
  }
  auto* region = New<ast::Block>(start);
  region->statements = ParseBody(header)->statements;
  return Finish(region);
}

}  // namespace refract::parse
