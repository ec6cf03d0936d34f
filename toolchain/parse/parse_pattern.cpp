// Patterns: those of `match` arms, of `if let`, and of a destructuring `let`.

#include "toolchain/parse/parser.h"

namespace refract::parse {

using enum TokenKind;

// An arm up to and including its `=>`.
ast::Arm Parser::ParseArmHead() {
  ast::Arm arm{.pattern = ParsePattern()};
  if (Take(kIf)) arm.guard = ParseExpr();
  if (At(kComma)) {
    Fail(kTokenCode, "an arm has one pattern; write an arm for each");
  }
  Expect(kFatArrow);
  return arm;
}

const ast::Pattern* Parser::ParsePattern() {
  if (At(Word::kUnderscore) || (At(kName) && At(kIf, 1))) {
    return ParseNamePattern();
  }
  if (AtVariantPath() &&
      (At(kOpenParen, PathSize()) || At(kOpenBrace, PathSize()))) {
    return ParseVariantPattern();
  }
  if (At(kElse) || At(kDefault)) {
    Fail(kTokenCode, "the arm that matches anything is written `_`");
  } else if (At(kName) && At(kOpenBrace, 1)) {
    Fail(kTokenCode,
         "an arm cannot take a struct apart, and a variant is written with "
         "its enum, as in `Shape.Square { side }`");
  } else if (!AtExpr()) {
    FailExpected("a pattern");
  }
  const ast::Expr* low = ParseExpr(Context::kHead);
  if (!AtRange()) return NewValuePattern(low);
  auto* range = New<ast::RangePattern>(low->span);
  range->low = low;
  range->inclusive = TakeRange();
  range->high = ParseExpr(Context::kHead);
  return Finish(range);
}

// What follows `if let` and `while let`.
const ast::Pattern* Parser::ParseRefutable() {
  if (AtVariantPath()) return ParseVariantPattern();
  const bool is_mut = Take(kMut);
  RefuseBareVariant();
  ast::BindingPattern* binding = NewBinding(ParseName("a name or a variant"));
  binding->is_mut = is_mut;
  return binding;
}

void Parser::RefuseBareVariant() {
  if (At(kName) && AtOnSameLine(kOpenParen, 1)) {
    Fail(kTokenCode,
         "a variant is written with its enum, as in `Result.Ok(value)`; an "
         "optional is unwrapped by a plain name");
  }
}

bool Parser::AtVariantPath() const {
  return At(kName) && At(kDot, 1 + lookahead_.ArgumentsSize(position() + 1));
}

const ast::Pattern* Parser::ParseVariantPattern() {
  const Nesting nesting(*this);
  const ast::Expr* path = ParsePath();
  if (!At(kOpenParen) && !At(kOpenBrace)) return NewValuePattern(path);
  auto* variant = New<ast::VariantPattern>(path->span);
  variant->path = path;
  variant->braced = At(kOpenBrace);
  Vector<ast::FieldPattern> fields;
  ParseList(Peek().kind, [&] {
    if (variant->braced) {
      const ast::Name field = ParseName("a field's name");
      fields.push_back({field, NewBinding(field)});
    } else {
      fields.push_back({.pattern = ParseSubPattern()});
    }
  });
  variant->fields = Keep(fields);
  return Finish(variant);
}

const ast::Pattern* Parser::ParseSubPattern() {
  if (AtVariantPath()) return ParseVariantPattern();
  RefuseBareVariant();
  if (At(kName)) return ParseNamePattern();
  if (!At(kInt, At(kMinus) ? 1 : 0) && !At(kString) && !At(kChar) &&
      !At(kTrue) && !At(kFalse)) {
    FailExpected("a name, `_`, a variant, an integer or a string");
  }
  return NewValuePattern(ParseUnary());
}

const ast::Pattern* Parser::ParseShape() {
  const Nesting nesting(*this);
  if (At(kOpenParen)) {
    auto* tuple = New<ast::TuplePattern>(Here());
    Vector<const ast::Pattern*> elements;
    ParseList(kOpenParen, [&] { elements.push_back(ParseShape()); });
    tuple->elements = Keep(elements);
    Finish(tuple);
    if (elements.size() < 2) {
      Error(kTokenCode, tuple->span, "a tuple has at least two elements");
    }
    return tuple;
  }
  if (!At(kDot, 1) && !At(kLess, 1) && !At(kOpenBrace, 1)) {
    return ParseNamePattern();
  }
  auto* shape = New<ast::StructPattern>(Here());
  shape->type = ParseNamedType(/*after_as=*/false);
  Vector<ast::FieldPattern> fields;
  ParseList(kOpenBrace, [&] {
    if (!Take(kDotDot)) fields.push_back(ParseShapeField());
  });
  shape->fields = Keep(fields);
  return Finish(shape);
}

ast::FieldPattern Parser::ParseShapeField() {
  const ast::Name field = ParseName("a field's name");
  return {field, Take(kColon) ? ParseShape() : NewBinding(field)};
}

const ast::Pattern* Parser::ParseNamePattern() {
  if (At(Word::kUnderscore)) return TakeAs<ast::WildcardPattern>();
  return NewBinding(ParseName("a name or `_`"));
}

const ast::Expr* Parser::ParsePath() {
  const ast::Expr* path = ParseNameExpr();
  while (At(kDot)) {
    path = ParseMember(path);
    Grow();
  }
  return path;
}

// `let A.B { x } = e` takes a nested struct apart, unless an `else` turns out
// to follow it. Then it tests for a variant.
const ast::Pattern* Parser::ShapeAsVariant(const ast::Pattern& pattern) {
  const auto* shape = llvm::dyn_cast<ast::StructPattern>(&pattern);
  if (!shape || shape->type->path.size() < 2 || !shape->type->args.empty()) {
    Error(kStatementCode, pattern.span,
          "this pattern always matches, so its `let` takes no `else`");
    return &pattern;
  }
  const ast::List<ast::Name> names = shape->type->path;
  auto* root = New<ast::NameExpr>(names.front().span);
  root->name = names.front().text;
  auto* variant = New<ast::VariantPattern>(shape->span);
  variant->path = root;
  for (const ast::Name& name : names.drop_front()) {
    auto* member = New<ast::MemberExpr>(root->span.To(name.span));
    member->base = variant->path;
    member->name = name;
    variant->path = member;
  }
  Grow(names.size());
  for (const ast::FieldPattern& field : shape->fields) {
    if (field.pattern->span != field.field.span) {
      Error(kTokenCode, field.pattern->span,
            "a variant's fields are bound by their own names");
    }
  }
  variant->fields = shape->fields;
  variant->braced = true;
  return variant;
}

ast::BindingPattern* Parser::NewBinding(ast::Name name) {
  auto* binding = New<ast::BindingPattern>(name.span);
  binding->name = name;
  return binding;
}

const ast::Pattern* Parser::NewValuePattern(const ast::Expr* value) {
  auto* pattern = New<ast::ValuePattern>(value->span);
  pattern->value = value;
  return pattern;
}

}  // namespace refract::parse
