// Types, type arguments, type parameters and bounds.

#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/parse/parser.h"

namespace refract::parse {

using enum TokenKind;

const ast::Type* Parser::ParseType(bool after_as) {
  const Nesting nesting(*this);
  const ast::Type* atom = ParseTypeAtom(after_as);
  if (!Take(kQuestion)) return atom;
  auto* optional = New<ast::OptionalType>(atom->span);
  optional->value = atom;
  return Finish(optional);
}

// The `: T` that must follow `name`.
const ast::Type* Parser::ParseAnnotation(ast::Name name) {
  if (!Take(kColon)) FailExpected("`:` and the type of `" + name.text + "`");
  return ParseType();
}

const ast::Type* Parser::ParseTypeAtom(bool after_as) {
  if (At(kOpenParen)) return ParseTupleType();
  if (At(kOpenSquare)) {
    auto* view = New<ast::ViewType>(Here());
    const uint32_t open = Open(kOpenSquare);
    view->element = ParseType();
    if (At(kSemicolon) || At(kComma)) {
      Fail(kTokenCode, "an array with a length is written `Array<T, N>`");
    }
    Close(open, "`]`");
    return Finish(view);
  }
  if (At(Word::kDyn) && At(kName, 1)) {
    auto* type = TakeAs<ast::DynType>();
    type->bound = ParseBound();
    return Finish(type);
  }
  if (At(kImpl) && At(kName, 1)) {
    auto* type = TakeAs<ast::ImplType>();
    type->bounds = ParseBounds();
    return Finish(type);
  }
  if (At(kAmp) || At(kStar)) {
    Fail(kTokenCode,
         "there are no reference types; a parameter is borrowed, and a raw "
         "pointer is a `Ptr<T>`");
  } else if ((At(kFn) || At(Word::kFn)) && AtOnSameLine(kOpenParen, 1)) {
    Fail(kTokenCode,
         "there are no function types; use a type parameter with a bound such "
         "as `F: Fn(Int) -> Int`");
  }
  return ParseNamedType(after_as);
}

const ast::NamedType* Parser::ParseNamedType(bool after_as) {
  auto* type = New<ast::NamedType>(Here());
  Word owner = Word::kOrdinary;
  type->path = ParseTypePath("a type", owner);
  if (after_as ? AtTypeArgsOfCast(owner) : At(kLess)) {
    const TypeArgs args = ParseTypeArgs(owner);
    type->args = args.types;
    type->pointer_mut = args.pointer_mut;
    type->pointer_volatile = args.pointer_volatile;
  }
  return Finish(type);
}

const ast::Type* Parser::ParseTupleType() {
  auto* tuple = New<ast::TupleType>(Here());
  Vector<const ast::Type*> elements;
  ParseList(kOpenParen, [&] { elements.push_back(ParseType()); });
  tuple->elements = Keep(elements);
  Finish(tuple);
  if (elements.size() < 2) {
    Error(kTokenCode, tuple->span,
          elements.empty() ? "`()` is not a type; a function with no result "
                             "has no `->`"
                           : "a tuple type has at least two elements");
  }
  return tuple;
}

// In `f(n as U8 < a, b > c)` the `<` compares, since an operand follows the
// `>`.
bool Parser::AtTypeArgsOfCast(Word owner) const {
  const uint32_t size = At(kLess) ? lookahead_.ArgumentsSize(position()) : 0;
  if (size == 0) return false;
  const bool takes_arguments = owner == Word::kInt || owner == Word::kUInt ||
                               owner == Word::kPtr || owner == Word::kArray;
  if (takes_arguments) return true;
  return Peek(size).starts_line || At(kOpenBrace, size) ||
         !(AtExpr(size) || AtTouching(kEqual, size) ||
           AtTouching(kGreater, size));
}

ast::List<ast::Name> Parser::ParseTypePath(const char* what, Word& last) {
  Vector<ast::Name> path;
  do {
    last = Peek().word;
    path.push_back(ParseName(what));
  } while (Take(kDot));
  return Keep(path);
}

Parser::TypeArgs Parser::ParseTypeArgs(Word owner, bool of_bound) {
  TypeArgs args;
  Vector<const ast::Type*> types;
  Vector<ast::AssociatedBinding> bindings;
  ParseAngleList([&] {
    if (of_bound && At(kName) && At(kEqual, 1)) {
      const ast::Name name = TakeName();
      Advance();
      bindings.push_back({name, ParseType()});
    } else if (IsLengthArgument(owner, types.size())) {
      types.push_back(ParseLength());
    } else {
      ParsePointerModes(owner, args);
      types.push_back(ParseType());
    }
  });
  args.types = Keep(types);
  args.bindings = Keep(bindings);
  return args;
}

void Parser::ParsePointerModes(Word owner, TypeArgs& args) {
  while (At(kMut) ||
         (At(Word::kVolatile) && (At(kName, 1) || At(kMut, 1) ||
                                  At(kOpenParen, 1) || At(kOpenSquare, 1)))) {
    if (owner != Word::kPtr) {
      Error(kTokenCode, Here(),
            "only the argument of `Ptr` can be `" + Text(Peek()) + "`");
    }
    SetMarker(At(kMut) ? args.pointer_mut : args.pointer_volatile);
  }
}

const ast::Type* Parser::ParseLength() {
  const llvm::SaveAndRestore context(context_, Context::kLength);
  auto* length = New<ast::ValueType>(Here());
  length->value = ParseBinary(Above(Precedence::kOrder));
  return Finish(length);
}

void Parser::ParseAngleList(llvm::function_ref<void()> parse_element) {
  Advance();
  do {
    parse_element();
  } while (Take(kComma) && !At(kGreater));
  if (!Take(kGreater)) FailExpected("`,` or `>`");
}

ast::Bound Parser::ParseBound() {
  ast::Bound bound{.span = Here()};
  Word owner = Word::kOrdinary;
  bound.path = ParseTypePath("a trait", owner);
  if (owner == Word::kFn && At(kOpenParen)) {
    Vector<const ast::Type*> params;
    ParseList(kOpenParen, [&] { params.push_back(ParseType()); });
    bound.args = Keep(params);
    if (!Take(kArrow)) {
      Error(kTokenCode, From(bound.span),
            "an `Fn` bound needs a result, as in `Fn(Int) -> Bool`");
    } else {
      bound.result = ParseType();
    }
  } else if (At(kLess)) {
    const TypeArgs args = ParseTypeArgs(Word::kOrdinary, /*of_bound=*/true);
    bound.args = args.types;
    bound.bindings = args.bindings;
  }
  bound.span = From(bound.span);
  return bound;
}

ast::List<ast::Bound> Parser::ParseBounds() {
  Vector<ast::Bound> bounds;
  do {
    bounds.push_back(ParseBound());
  } while (Take(kPlus));
  return Keep(bounds);
}

ast::List<ast::TypeParam> Parser::ParseTypeParams() {
  if (!At(kLess)) return {};
  Vector<ast::TypeParam> params;
  ParseAngleList([&] {
    params.push_back({.name = ParseName("a type parameter")});
    if (Take(kColon)) params.back().bounds = ParseBounds();
  });
  return Keep(params);
}

ast::List<ast::TypeParam> Parser::ParseWhere() {
  if (!Take(kWhere)) return {};
  Vector<ast::TypeParam> clauses;
  do {
    const ast::Name name = ParseName("a type parameter");
    Expect(kColon);
    clauses.push_back({name, ParseBounds()});
  } while (Take(kComma) && At(kName) && !At(kName, 1));
  return Keep(clauses);
}

// The number of tokens in the dotted name at `ahead`, type arguments included.
uint32_t Parser::PathSize(uint32_t ahead) const {
  uint32_t end = ahead;
  while (true) {
    ++end;
    end += lookahead_.ArgumentsSize(position() + end);
    if (!At(kDot, end) || !At(kName, end + 1)) return end - ahead;
    ++end;
  }
}

}  // namespace refract::parse
