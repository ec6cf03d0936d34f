// The rules of the grammar, as a recursive descent that never backtracks. A
// rule starts at its first token; one whose caller has seen that token takes it
// unchecked. `cursor.h` says what happens after an error.

#pragma once

#include <cstdint>
#include <optional>

#include "llvm/ADT/SmallVector.h"
#include "toolchain/parse/ast.h"
#include "toolchain/parse/cursor.h"
#include "toolchain/parse/operators.h"
#include "toolchain/parse/type_lookahead.h"

namespace refract::parse {

class Parser : Cursor {
 public:
  Parser(ast::File& file, const lex::TokenList& list, Diagnostics& diagnostics)
      : Cursor(file.id, list, diagnostics), tree_(file), lookahead_(list) {}

  using Cursor::dropped;

  void ParseFile();

 private:
  template <typename T>
  using Vector = llvm::SmallVector<T, 4>;
  using Decls = Vector<const ast::Decl*>;

  /// Where an expression stands, which decides what ends it.
  enum class Context : uint8_t {
    kPlain,
    /// Before a body, so that `{` starts no literal.
    kHead,
    /// Among type arguments, so that `>` is no operator.
    kLength,
  };

  /// What a function or a parameter belongs to.
  enum class Owner : uint8_t { kFile, kBlock, kTrait, kImpl, kClosure };

  struct TypeArgs {
    ast::List<const ast::Type*> types;
    ast::List<ast::AssociatedBinding> bindings;
    bool pointer_mut = false;
    bool pointer_volatile = false;
  };

  // parse.cpp
  void ParseItem(Decls& decls);
  ast::Decl* ParseDeclaration();
  ast::Visibility ParseVisibility();
  void ParseImport(Decls& decls);
  void ParseImportFrom(Decls& decls);
  Vector<ast::ImportDecl*> ParseImportGroup();
  void AddImports(const Vector<ast::Name>& folder,
                  ast::List<ast::ImportDecl*> group, Decls& decls);
  void RefuseAlias();
  Vector<ast::Name> ParseModulePath();
  ast::Name ParseModuleName();
  bool AtPlatformBlock() const;
  ast::Decl* ParsePlatformDecl();
  ast::Decl* ParseAsm();
  void ParseWorkload();
  ast::GlobalDecl* ParseGlobal();
  ast::GlobalDecl* ParseExternGlobal();
  ast::Name ParseName(const char* what);
  ast::Name TakeName();
  uint32_t ParseSmallInteger();

  // parse_function.cpp
  uint32_t MarkersSize() const;
  bool AtFunction() const;
  ast::Markers ParseMarkers();
  void ParseMarker(ast::Markers& markers);
  void ParsePlacement(ast::Placement& placement);
  void ParseInlining(ast::Inlining& inlining);
  void SetMarker(bool& flag);
  void CheckMarkers(const ast::Markers& markers, Span span, Owner owner);
  ast::FunctionDecl* ParseFunction(Owner owner);
  void ParseSignature(ast::FunctionDecl& function, Owner owner);
  ast::Param ParseParam(Owner owner, ast::List<ast::Param> earlier);
  ast::FunctionDecl* ParseExternFunction();
  ast::Contract ParseContract(bool of_result);

  // parse_data.cpp
  bool AtStruct() const;
  ast::StructDecl* ParseStruct();
  void ParseFields(ast::StructDecl& owner);
  ast::Field ParseField(Vector<const ast::StructDecl*>& nested);
  ast::StructDecl* ParseNestedStruct(ast::Name name);
  ast::EnumDecl* ParseEnum();
  ast::Variant ParseVariant(bool may_have_payload);
  ast::TypelistDecl* ParseTypelist();
  ast::TraitDecl* ParseTrait();
  ast::ImplDecl* ParseImpl();
  ast::Members ParseAssociatedItems(Owner owner);
  ast::AssociatedBinding ParseAssociatedType(Owner owner);
  ast::GlobalDecl* ParseAssociatedConstant(Owner owner);
  bool TakeAssociatedValue(Owner owner);

  // parse_type.cpp
  const ast::Type* ParseType(bool after_as = false);
  const ast::Type* ParseAnnotation(ast::Name name);
  const ast::Type* ParseTypeAtom(bool after_as);
  const ast::NamedType* ParseNamedType(bool after_as);
  const ast::Type* ParseTupleType();
  bool AtTypeArgsOfCast(Word owner) const;
  ast::List<ast::Name> ParseTypePath(const char* what, Word& last);
  TypeArgs ParseTypeArgs(Word owner, bool of_bound = false);
  void ParsePointerModes(Word owner, TypeArgs& args);
  const ast::Type* ParseLength();
  void ParseAngleList(llvm::function_ref<void()> parse_element);
  ast::Bound ParseBound();
  ast::List<ast::Bound> ParseBounds();
  ast::List<ast::TypeParam> ParseTypeParams();
  ast::List<ast::TypeParam> ParseWhere();
  uint32_t PathSize(uint32_t ahead = 0) const;

  // parse_pattern.cpp
  ast::Arm ParseArmHead();
  const ast::Pattern* ParsePattern();
  const ast::Pattern* ParseRefutable();
  void RefuseBareVariant();
  const ast::Pattern* ParseVariantPattern();
  const ast::Pattern* ParseSubPattern();
  const ast::Pattern* ParseShape();
  ast::FieldPattern ParseShapeField();
  const ast::Pattern* ParseNamePattern();
  const ast::Expr* ParsePath();
  bool AtVariantPath() const;
  const ast::Pattern* ShapeAsVariant(const ast::Pattern& pattern);
  ast::BindingPattern* NewBinding(ast::Name name);
  const ast::Pattern* NewValuePattern(const ast::Expr* value);

  // parse_expr.cpp
  const ast::Expr* ParseExpr(Context context = Context::kPlain);
  const ast::Expr* ParseBinary(Precedence lowest);
  std::optional<Operator> PeekOperator() const;
  ast::BinaryExpr* TakeOperator(Operator op, const ast::Expr* left);
  const ast::Expr* ParseCoalesceChain(const ast::Expr* first);
  const ast::Expr* ParseCast();
  const ast::Expr* ParseUnary();
  std::optional<ast::TaskOp> PeekTaskOperator() const;
  const ast::Expr* ParseSuffixes(const ast::Expr* base);
  const ast::Expr* ParseCall(const ast::Expr* callee);
  const ast::Expr* ParseIndex(const ast::Expr* base);
  const ast::Expr* ParseMember(const ast::Expr* base);
  bool AtTypeArgsOfExpr() const;
  bool AtStructLiteral(const ast::Expr& path) const;
  const ast::Expr* ParseStructLiteral(const ast::Expr* path);
  bool AtRange() const;
  bool TakeRange();

  // parse_primary.cpp
  bool AtExpr(uint32_t ahead = 0) const;
  const ast::Expr* ParsePrimary();
  const ast::Expr* ParseLiteral();
  const ast::StringExpr* TakeText();
  const ast::Expr* ParseInterpolation();
  const ast::Expr* ParseNameExpr();
  const ast::Expr* ParseParenthesized();
  const ast::Expr* ParseArray();
  const ast::Expr* ParseBraceLiteral(bool may_be_grouping);
  const ast::Expr* ParseClosure();
  const ast::Block* ParseValueBlock();
  const ast::Expr* ParseIfValue();
  const ast::Expr* ParseBranchValue();
  const ast::Expr* ParseMatchValue();
  const ast::Expr* FailExpr();

  // parse_stmt.cpp
  const ast::Block* ParseBlock();
  const ast::Block* ParseBody(uint32_t header);
  const ast::Stmt* ParseStatement();
  const ast::Stmt* ParseWordStatement();
  const ast::Stmt* ParseExprStatement();
  bool AtConst() const;
  bool AtPatternLet() const;
  const ast::Stmt* ParseLet();
  ast::LetStmt* ParseBinding();
  void SkipStorageHints();
  const ast::Stmt* ParsePatternLet();
  const ast::Stmt* ParseLetElse(Span start, const ast::Pattern* pattern,
                                const ast::Expr* value);
  const ast::Expr* ParseCondition(const ast::Pattern*& pattern);
  const ast::Stmt* ParseIf();
  const ast::Stmt* ParseMatch();
  const ast::Block* ParseArmBody();
  bool AtRepeat() const;
  const ast::Stmt* ParseLoop();
  void ParseForHead(ast::ForStmt& loop, Context context);
  template <typename Jump>
  const ast::Stmt* ParseJump();
  const ast::Stmt* ParseReturn();
  const ast::Stmt* ParseRegion();

  /// A node whose span is `start`, until `Finish` extends it.
  template <typename T>
  T* New(Span start) {
    T* node = new (tree_.arena) T();
    node->span = start;
    return node;
  }
  /// A node that starts at the next token, which this takes.
  template <typename T>
  T* TakeAs() {
    return New<T>(SpanOf(Advance()));
  }
  /// Ends the span of `node` at the last token taken.
  template <typename T>
  T* Finish(T* node) {
    node->span = From(node->span);
    return node;
  }
  template <typename T>
  ast::List<T> Keep(const Vector<T>& elements) {
    return ast::List<T>(elements).copy(tree_.arena);
  }

  ast::File& tree_;
  TypeLookahead lookahead_;
  Context context_ = Context::kPlain;
  /// Whether a `return` at the end of a line takes the next line as its value.
  bool may_return_value_ = false;
};

}  // namespace refract::parse
