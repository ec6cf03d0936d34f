// Declarations of types: structs, enums, typelists, traits and `impl` blocks.

#include "toolchain/parse/parser.h"

namespace refract::parse {

using enum TokenKind;

bool Parser::AtStruct() const {
  return At(kStruct) || (At(Word::kRepr) && At(kOpenParen, 1)) ||
         (At(Word::kPacked) &&
          (At(kStruct, 1) || At(Word::kRepr, 1) || At(Word::kPacked, 1)));
}

ast::StructDecl* Parser::ParseStruct() {
  auto* decl = New<ast::StructDecl>(Here());
  while (At(Word::kRepr) || At(Word::kPacked)) {
    if (At(Word::kPacked)) {
      SetMarker(decl->is_packed);
      continue;
    }
    SetMarker(decl->is_repr_c);
    const uint32_t open = Open(kOpenParen);
    if (!Take(Word::kC)) FailExpected("`C`, the only representation");
    Close(open, "`)`");
  }
  Expect(kStruct);
  const uint32_t header = position();
  decl->name = ParseName("a name for the struct");
  decl->generics.params = ParseTypeParams();
  decl->generics.where = ParseWhere();
  RecoverAtBody(header);
  ParseFields(*decl);
  return decl;
}

void Parser::ParseFields(ast::StructDecl& owner) {
  const Nesting nesting(*this);
  Vector<ast::Field> fields;
  Vector<const ast::StructDecl*> nested;
  ParseMembers([&] {
    if (At(kStruct) && !At(kColon, 1)) {
      Advance();
      nested.push_back(ParseNestedStruct(ParseName("a name for the struct")));
    } else {
      fields.push_back(ParseField(nested));
    }
    Take(kComma);
  });
  owner.fields = Keep(fields);
  owner.nested = Keep(nested);
}

ast::Field Parser::ParseField(Vector<const ast::StructDecl*>& nested) {
  ast::Field field;
  if (!At(kColon, 1)) field.visibility = ParseVisibility();
  if (At(kStruct) && At(kName, 1)) {
    Fail(kDeclarationCode,
         "an inner struct has its owner's visibility, and takes no marker");
  } else if (At(kFn) && At(kName, 1)) {
    Fail(kDeclarationCode, "a struct's methods are declared in an `impl`");
  }
  field.name = ParseName("a field's name");
  if (At(kColon) && At(kStruct, 1)) {
    Advance();
    auto* type = TakeAs<ast::NamedType>();
    type->path = Keep(Vector<ast::Name>{field.name});
    field.type = type;
    nested.push_back(ParseNestedStruct(field.name));
  } else {
    field.type = ParseAnnotation(field.name);
  }
  if (At(kEqual)) Fail(kDeclarationCode, "a field takes no default value");
  return field;
}

ast::StructDecl* Parser::ParseNestedStruct(ast::Name name) {
  auto* decl = New<ast::StructDecl>(name.span);
  decl->name = name;
  ParseFields(*decl);
  return Finish(decl);
}

ast::EnumDecl* Parser::ParseEnum() {
  const bool is_codeset = At(Word::kCodeset);
  auto* decl = TakeAs<ast::EnumDecl>();
  const uint32_t header = position();
  decl->is_codeset = is_codeset;
  decl->name = ParseName("a name for the enum");
  if (!is_codeset) decl->generics.params = ParseTypeParams();
  if (Take(kColon)) decl->representation = ParseType();
  if (!is_codeset) decl->generics.where = ParseWhere();
  RecoverAtBody(header);
  Vector<ast::Variant> variants;
  ParseMembers([&] {
    variants.push_back(ParseVariant(/*may_have_payload=*/!is_codeset));
    if (!Take(kComma) && !At(kCloseBrace)) FailExpected("`,` or `}`");
  });
  decl->variants = Keep(variants);
  return decl;
}

ast::Variant Parser::ParseVariant(bool may_have_payload) {
  ast::Variant variant{.name = ParseName("a variant's name")};
  if (At(kOpenParen) || At(kOpenBrace)) {
    if (!may_have_payload) {
      Error(kDeclarationCode, Here(), "a code carries no payload");
    }
    const bool has_names = At(kOpenBrace);
    Vector<ast::Field> fields;
    ParseList(Peek().kind, [&] {
      ast::Field& field = fields.emplace_back();
      if (has_names) field.name = ParseName("a field's name");
      field.type = has_names ? ParseAnnotation(field.name) : ParseType();
    });
    variant.fields = Keep(fields);
  }
  if (Take(kEqual)) variant.number = ParseExpr();
  return variant;
}

ast::TypelistDecl* Parser::ParseTypelist() {
  auto* decl = TakeAs<ast::TypelistDecl>();
  decl->name = TakeName();
  decl->is_sequence = At(kOpenParen);
  Vector<ast::Field> entries;
  ParseList(decl->is_sequence ? kOpenParen : kOpenBrace, [&] {
    ast::Field& entry = entries.emplace_back();
    if (At(kName) && At(kColon, 1)) {
      entry.name = TakeName();
      Advance();
      if (!decl->is_sequence) {
        Error(kDeclarationCode, entry.name.span,
              "the entries of a set have no names; a sequence is written in "
              "parentheses");
      }
    }
    entry.type = ParseType();
  });
  if (entries.empty()) {
    Error(kDeclarationCode, decl->name.span, "a typelist cannot be empty");
  }
  decl->entries = Keep(entries);
  return decl;
}

ast::TraitDecl* Parser::ParseTrait() {
  auto* decl = TakeAs<ast::TraitDecl>();
  const uint32_t header = position();
  decl->name = ParseName("a name for the trait");
  decl->generics.params = ParseTypeParams();
  if (Take(kColon)) decl->supertraits = ParseBounds();
  RecoverAtBody(header);
  decl->members = ParseAssociatedItems(Owner::kTrait);
  return decl;
}

ast::ImplDecl* Parser::ParseImpl() {
  auto* decl = TakeAs<ast::ImplDecl>();
  const uint32_t header = position();
  decl->generics.params = ParseTypeParams();
  if (At(kName) && At(kFor, PathSize())) {
    decl->trait = new (tree_.arena) ast::Bound(ParseBound());
    Expect(kFor);
  }
  decl->target = ParseType();
  decl->generics.where = ParseWhere();
  RecoverAtBody(header);
  decl->members = ParseAssociatedItems(Owner::kImpl);
  return decl;
}

ast::Members Parser::ParseAssociatedItems(Owner owner) {
  Vector<const ast::FunctionDecl*> functions;
  Vector<ast::AssociatedBinding> types;
  Vector<const ast::GlobalDecl*> constants;
  ParseMembers([&] {
    const Span start = Here();
    const ast::Visibility visibility = ParseVisibility();
    if (visibility != ast::Visibility::kUnmarked &&
        (owner == Owner::kTrait || At(Word::kType) || At(kLet))) {
      Error(kDeclarationCode, start,
            "only the functions of an `impl` take a visibility marker");
    }
    if (AtFunction()) {
      ast::FunctionDecl* function = ParseFunction(owner);
      function->visibility = visibility;
      function->span = From(start);
      if (EndMember()) functions.push_back(function);
    } else if (At(Word::kType)) {
      const ast::AssociatedBinding type = ParseAssociatedType(owner);
      if (EndMember()) types.push_back(type);
    } else if (At(kLet)) {
      const ast::GlobalDecl* constant = ParseAssociatedConstant(owner);
      if (EndMember()) constants.push_back(constant);
    } else {
      FailExpected(owner == Owner::kImpl ? "`fn`, `prop`, `type` or `let`"
                                         : "`fn`, `type` or `let`",
                   kDeclarationCode);
      EndMember();
    }
  });
  return {Keep(functions), Keep(types), Keep(constants)};
}

ast::AssociatedBinding Parser::ParseAssociatedType(Owner owner) {
  Advance();
  ast::AssociatedBinding binding{.name = ParseName("a name for the type")};
  if (TakeAssociatedValue(owner)) binding.type = ParseType();
  return binding;
}

ast::GlobalDecl* Parser::ParseAssociatedConstant(Owner owner) {
  auto* constant = TakeAs<ast::GlobalDecl>();
  constant->name = ParseName("a name for the constant");
  constant->type = ParseAnnotation(constant->name);
  if (TakeAssociatedValue(owner)) constant->value = ParseExpr();
  return Finish(constant);
}

// Takes the `=` that an `impl` must have and a trait must not.
bool Parser::TakeAssociatedValue(Owner owner) {
  if (owner == Owner::kImpl) {
    Expect(kEqual);
    return true;
  }
  if (At(kEqual)) {
    Fail(kDeclarationCode,
         "a trait only declares this; each `impl` gives its value");
  }
  return false;
}

}  // namespace refract::parse
