// A file and its items: imports, globals, and the choice among declarations.

#include "toolchain/parse/parse.h"

#include "toolchain/base/limits.h"
#include "toolchain/lex/lex.h"
#include "toolchain/parse/parser.h"

namespace refract::parse {

using enum TokenKind;

std::unique_ptr<ast::File> Parse(const SourceManager& sources, FileId file,
                                 Diagnostics& diagnostics,
                                 std::vector<Span>* dropped) {
  auto tree = std::make_unique<ast::File>();
  tree->id = file;
  const lex::TokenList list = lex::Lex(sources, file, tree->arena, diagnostics);
  Parser parser(*tree, list, diagnostics);
  parser.ParseFile();
  if (dropped) *dropped = parser.dropped();
  return tree;
}

void Parser::ParseFile() {
  if (At(Word::kUnsafe) && At(Word::kModule, 1)) {
    const Span start = SpanOf(Advance());
    tree_.unsafe_marker = start.To(SpanOf(Advance()));
  }
  Decls decls;
  ParseToEnd([&] { ParseItem(decls); });
  tree_.decls = Keep(decls);
}

// Adds the item's declarations, unless a fault may have left holes in them.
void Parser::ParseItem(Decls& decls) {
  const Nesting nesting(*this);
  const size_t kept = decls.size();
  const Span start = Here();
  const ast::Visibility visibility = ParseVisibility();
  if (visibility != ast::Visibility::kUnmarked &&
      (At(kImport) || At(Word::kFrom) || At(kTrait) || At(kImpl) ||
       At(Word::kWorkload) || At(Word::kAsm) || AtPlatformBlock())) {
    Error(kDeclarationCode, start,
          "`" + Text(Peek()) + "` takes no visibility marker");
  }

  if (AtPlatformBlock()) {
    decls.push_back(ParsePlatformDecl());
  } else if (At(kImport)) {
    ParseImport(decls);
  } else if (At(Word::kFrom)) {
    ParseImportFrom(decls);
  } else if (At(Word::kWorkload) && At(kName, 1)) {
    ParseWorkload();
  } else if (ast::Decl* decl = ParseDeclaration()) {
    decl->visibility = visibility;
    decl->span = From(start);
    decls.push_back(decl);
  }
  if (!EndMember()) decls.truncate(kept);
}

ast::Decl* Parser::ParseDeclaration() {
  if (AtFunction()) return ParseFunction(Owner::kFile);
  if (AtConst() || At(kLet, MarkersSize())) return ParseGlobal();
  if (AtStruct()) return ParseStruct();
  if (At(kEnum) || (At(Word::kCodeset) && At(kName, 1))) return ParseEnum();
  if (At(Word::kTypelist) && At(kName, 1)) return ParseTypelist();
  if (At(kTrait)) return ParseTrait();
  if (At(kImpl)) return ParseImpl();
  if (At(Word::kAsm) && At(kString, 1)) return ParseAsm();
  if (At(kExtern) && At(kLet, 1)) return ParseExternGlobal();
  if (At(kExtern)) return ParseExternFunction();

  const char* advice = "statements belong in a function, such as `fn main()`";
  if (At(Word::kUnsafe) && At(Word::kModule, 1)) {
    advice = "`unsafe module` must come first in its file";
  } else if (At(Word::kType) && At(kName, 1)) {
    advice = "there are no type aliases";
  } else if (MarkersSize() != 0) {
    advice = "markers stand after any visibility and directly before `fn`";
  } else if (At(kName) && AtOnSameLine(kName, 1)) {
    advice =
        "a declaration starts with a word such as `fn`, `struct`, `enum`, "
        "`let` or `import`";
  }
  if (Diagnostic* error = FailExpected("a declaration", kDeclarationCode)) {
    error->Note({}, "{0}", advice);
  }
  return nullptr;
}

ast::Visibility Parser::ParseVisibility() {
  if (Take(Word::kPublic)) return ast::Visibility::kPublic;
  if (Take(Word::kInternal)) return ast::Visibility::kInternal;
  if (Take(Word::kPrivate)) return ast::Visibility::kPrivate;
  return ast::Visibility::kUnmarked;
}

void Parser::ParseImport(Decls& decls) {
  auto* import = TakeAs<ast::ImportDecl>();
  if (At(kOpenBrace) || At(kStar)) {
    const Vector<ast::ImportDecl*> group = ParseImportGroup();
    if (!Take(Word::kFrom)) FailExpected("`from`");
    AddImports(ParseModulePath(), group, decls);
    return;
  }
  import->path = Keep(ParseModulePath());
  if (Take(kDot)) {
    if (At(kOpenBrace)) {
      Fail(kDeclarationCode, "a group is written `import {a, b} from path`");
    }
    Expect(kStar);
    import->is_wildcard = true;
  } else if (Take(kAs)) {
    import->alias = ParseName("a name for the module");
  }
  decls.push_back(Finish(import));
  RefuseAlias();
}

void Parser::ParseImportFrom(Decls& decls) {
  Advance();
  const Vector<ast::Name> folder = ParseModulePath();
  Expect(kImport);
  AddImports(folder, ParseImportGroup(), decls);
}

// Each result lacks its folder, which may not have been read yet.
Parser::Vector<ast::ImportDecl*> Parser::ParseImportGroup() {
  Vector<ast::ImportDecl*> group;
  if (At(kStar)) {
    group.push_back(TakeAs<ast::ImportDecl>());
    group.back()->is_wildcard = true;
    return group;
  }
  if (!At(kOpenBrace)) FailExpected("`*` or modules in braces, as in `{a, b}`");
  const Span start = Here();
  ParseList(kOpenBrace, [&] {
    auto* import = New<ast::ImportDecl>(Here());
    import->from_group = true;
    import->path = Keep(Vector<ast::Name>{ParseModuleName()});
    if (Take(kAs)) import->alias = ParseName("a name for the module");
    group.push_back(Finish(import));
  });
  if (group.empty()) {
    Error(kDeclarationCode, From(start), "an import group cannot be empty");
  }
  return group;
}

void Parser::AddImports(const Vector<ast::Name>& folder,
                        ast::List<ast::ImportDecl*> group, Decls& decls) {
  RefuseAlias();
  for (ast::ImportDecl* import : group) {
    Vector<ast::Name> path = folder;
    path.append(import->path.begin(), import->path.end());
    import->path = Keep(path);
    decls.push_back(import);
  }
}

void Parser::RefuseAlias() {
  if (At(kAs)) Fail(kDeclarationCode, "`as` names one module, not a folder");
}

// Stops before `.*` and `.{`.
Parser::Vector<ast::Name> Parser::ParseModulePath() {
  Vector<ast::Name> path = {ParseName("a module's name")};
  while (At(kDot) && !At(kStar, 1) && !At(kOpenBrace, 1)) {
    if (path.size() == limits::kNestingDepth) {
      Fail(kDeclarationCode, "this path has more than the limit of " +
                                 llvm::Twine(limits::kNestingDepth) + " names");
    }
    Advance();
    path.push_back(ParseModuleName());
  }
  return path;
}

// A file may have any name, as `std.default` does.
ast::Name Parser::ParseModuleName() {
  return lex::IsKeyword(Peek().kind) ? TakeName()
                                     : ParseName("a module's name");
}

bool Parser::AtPlatformBlock() const {
  return (At(Word::kLinux) || At(Word::kMacos) || At(Word::kWindows)) &&
         At(kOpenBrace, 1);
}

ast::Decl* Parser::ParsePlatformDecl() {
  auto* block = New<ast::PlatformDecl>(Here());
  block->system = Value(Advance());
  Decls decls;
  ParseMembers([&] { ParseItem(decls); });
  block->decls = Keep(decls);
  return Finish(block);
}

ast::Decl* Parser::ParseAsm() {
  auto* decl = TakeAs<ast::AsmDecl>();
  decl->text = Value(Advance());
  return decl;
}

void Parser::ParseWorkload() {
  Advance();
  TakeName();
  const uint32_t open = Open(kOpenBrace);
  if (Take(Word::kSetup)) ParseBlock();
  if (!Take(Word::kMeasure)) FailExpected("`measure`");
  ParseBlock();
  if (Take(Word::kRepeat)) Expect(kInt);
  Close(open, "`}`");
}

ast::GlobalDecl* Parser::ParseGlobal() {
  auto* global = New<ast::GlobalDecl>(Here());
  while (!failed() && !At(kLet) && !AtConst()) {
    if (!At(Word::kExport) && !At(Word::kSection) && !At(Word::kAlign)) {
      Fail(kTokenCode, "`" + Text(Peek()) + "` marks a function, not a global");
    }
    ParsePlacement(global->placement);
  }
  if (AtPatternLet()) {
    Fail(kDeclarationCode, "a global `let` takes a name, not a pattern");
  }
  const ast::LetStmt* binding = ParseBinding();
  global->name = binding->name;
  global->type = binding->type;
  global->value = binding->value;
  global->is_mut = binding->is_mut;
  global->is_const = binding->is_const;
  return global;
}

ast::GlobalDecl* Parser::ParseExternGlobal() {
  auto* global = TakeAs<ast::GlobalDecl>();
  Advance();
  global->is_extern = true;
  global->is_mut = Take(kMut);
  global->name = ParseName("a name for the global");
  global->type = ParseAnnotation(global->name);
  if (At(kEqual)) {
    Fail(kExternValueCode,
         "an `extern let` is defined elsewhere, so it takes no value");
  }
  return global;
}

ast::Name Parser::ParseName(const char* what) {
  if (lex::IsKeyword(Peek().kind) && !Peek().starts_line) {
    Fail(kTokenCode, llvm::Twine("expected ") + what + ", but `" +
                         Text(Peek()) + "` is a reserved word");
  } else if (!At(kName)) {
    FailExpected(what);
  }
  return TakeName();
}

ast::Name Parser::TakeName() {
  const Token& token = Advance();
  return {Value(token), SpanOf(token)};
}

uint32_t Parser::ParseSmallInteger() {
  if (!At(kInt)) {
    FailExpected("an integer");
    return 0;
  }
  const auto* literal = llvm::cast<ast::IntExpr>(ParseLiteral());
  uint32_t value = 0;
  if (literal->digits.getAsInteger(literal->radix, value)) {
    Error(kTokenCode, literal->span, "this number does not fit in 32 bits");
  }
  return value;
}

}  // namespace refract::parse
