// The syntax tree of one file.
//
// Nodes live in their file's arena, are never destroyed, and never change after
// parsing, so every target's check shares them. A node's class is found with
// `llvm::dyn_cast`. Names are in NFC.

#pragma once

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Casting.h"
#include "toolchain/base/node.h"
#include "toolchain/base/source.h"

namespace refract::ast {

template <typename T>
using List = llvm::ArrayRef<T>;

/// A name as written. `text` is empty where an optional name was left out.
struct Name {
  llvm::StringRef text;
  Span span;
};

struct Expr;
struct Block;
struct FunctionDecl;

// Types -----------------------------------------------------------------------

enum class TypeKind : uint8_t {
  kNamed,
  kOptional,
  kView,
  kTuple,
  kDyn,
  kImpl,
  kValue,
};

struct Type {
  TypeKind kind;
  Span span;
};

/// `Item = Int` in a bound.
struct AssociatedBinding {
  Name name;
  const Type* type = nullptr;
};

/// `Trait<A, Item = B>`, or `Fn(A, B) -> R` when `result` is set.
struct Bound {
  Span span;
  List<Name> path;
  List<const Type*> args;
  List<AssociatedBinding> bindings;
  const Type* result = nullptr;
};

/// `a.b.Name<Args>`. The modes are those of `Ptr<mut volatile T>`.
struct NamedType : Node<Type, TypeKind::kNamed> {
  List<Name> path;
  List<const Type*> args;
  bool pointer_mut = false;
  bool pointer_volatile = false;
};

struct OptionalType : Node<Type, TypeKind::kOptional> {
  const Type* value = nullptr;
};

/// `[T]`.
struct ViewType : Node<Type, TypeKind::kView> {
  const Type* element = nullptr;
};

struct TupleType : Node<Type, TypeKind::kTuple> {
  List<const Type*> elements;
};

struct DynType : Node<Type, TypeKind::kDyn> {
  Bound bound;
};

struct ImplType : Node<Type, TypeKind::kImpl> {
  List<Bound> bounds;
};

/// The `N` of `Array<T, N>`, `Int<N>` and `UInt<N>`, even when it is a name.
struct ValueType : Node<Type, TypeKind::kValue> {
  const Expr* value = nullptr;
};

// Patterns --------------------------------------------------------------------

enum class PatternKind : uint8_t {
  kWildcard,
  kBinding,
  kValue,
  kRange,
  kVariant,
  kStruct,
  kTuple,
};

struct Pattern {
  PatternKind kind;
  Span span;
};

struct WildcardPattern : Node<Pattern, PatternKind::kWildcard> {};

/// A name that binds: inside brackets, before a guard, or after `if let`.
struct BindingPattern : Node<Pattern, PatternKind::kBinding> {
  Name name;
  bool is_mut = false;
};

/// An expression to compare with. A dotted name with no brackets after it
/// (`Suit.Clubs`, `Slot<Int>.Vacant`, `limits.MAX`) is always parsed as this,
/// in every position; the checker tells variants from constants.
struct ValuePattern : Node<Pattern, PatternKind::kValue> {
  const Expr* value = nullptr;
};

struct RangePattern : Node<Pattern, PatternKind::kRange> {
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  bool inclusive = false;
};

/// `field: pattern`. For a lone `field` the pattern binds that name.
struct FieldPattern {
  Name field;
  const Pattern* pattern = nullptr;
};

/// `E.V(p, q)`, where the fields have no names, or `E.V { f, g }`. `path` is a
/// chain of `MemberExpr` over a `NameExpr`.
struct VariantPattern : Node<Pattern, PatternKind::kVariant> {
  const Expr* path = nullptr;
  List<FieldPattern> fields;
  bool braced = false;
};

/// `Path { a, b: p, .. }` in a destructuring `let`.
struct StructPattern : Node<Pattern, PatternKind::kStruct> {
  const NamedType* type = nullptr;
  List<FieldPattern> fields;
};

struct TuplePattern : Node<Pattern, PatternKind::kTuple> {
  List<const Pattern*> elements;
};

// Expressions -----------------------------------------------------------------

enum class ExprKind : uint8_t {
  kInt,
  kFloat,
  kChar,
  kString,
  kInterpolation,
  kBool,
  kNone,
  kDefault,
  kName,
  kParen,
  kUnary,
  kBinary,
  kCast,
  kCall,
  kSpread,
  kIndex,
  kSlice,
  kMember,
  kTry,
  kStruct,
  kBrace,
  kArray,
  kTuple,
  kClosure,
  kIf,
  kMatch,
  kTask,
};

struct Expr {
  ExprKind kind;
  Span span;
};

/// `digits` has neither the radix prefix nor underscores.
struct IntExpr : Node<Expr, ExprKind::kInt> {
  llvm::StringRef digits;
  uint8_t radix = 10;
};

/// `text` has no underscores.
struct FloatExpr : Node<Expr, ExprKind::kFloat> {
  llvm::StringRef text;
};

struct CharExpr : Node<Expr, ExprKind::kChar> {
  uint8_t value = 0;
};

/// `value` has its escapes resolved.
struct StringExpr : Node<Expr, ExprKind::kString> {
  llvm::StringRef value;
};

/// A string with holes: its non-empty texts and its holes, in order.
struct InterpolationExpr : Node<Expr, ExprKind::kInterpolation> {
  List<const Expr*> parts;
};

struct BoolExpr : Node<Expr, ExprKind::kBool> {
  bool value = false;
};

struct NoneExpr : Node<Expr, ExprKind::kNone> {};
struct DefaultExpr : Node<Expr, ExprKind::kDefault> {};

/// `name` or `name<Args>`. The modes are those of `Ptr<mut volatile T>`.
struct NameExpr : Node<Expr, ExprKind::kName> {
  llvm::StringRef name;
  List<const Type*> type_args;
  bool pointer_mut = false;
  bool pointer_volatile = false;
};

struct ParenExpr : Node<Expr, ExprKind::kParen> {
  const Expr* inner = nullptr;
};

enum class UnaryOp : uint8_t { kNegate, kNot, kComplement };

struct UnaryExpr : Node<Expr, ExprKind::kUnary> {
  UnaryOp op = UnaryOp::kNegate;
  const Expr* operand = nullptr;
};

/// `is` and `is not` are `kEqual` and `kNotEqual`.
enum class BinaryOp : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kBitAnd,
  kBitOr,
  kBitXor,
  kShiftLeft,
  kShiftRight,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kAnd,
  kOr,
  kCoalesce,
};

/// The operator as it is written, such as "<<".
llvm::StringRef Spelling(BinaryOp op);

struct BinaryExpr : Node<Expr, ExprKind::kBinary> {
  BinaryOp op = BinaryOp::kAdd;
  Span op_span;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

struct CastExpr : Node<Expr, ExprKind::kCast> {
  const Expr* operand = nullptr;
  const Type* type = nullptr;
};

struct CallExpr : Node<Expr, ExprKind::kCall> {
  const Expr* callee = nullptr;
  List<const Expr*> args;
};

/// `...pack` among a call's arguments.
struct SpreadExpr : Node<Expr, ExprKind::kSpread> {
  Name pack;
};

struct IndexExpr : Node<Expr, ExprKind::kIndex> {
  const Expr* base = nullptr;
  const Expr* index = nullptr;
};

struct SliceExpr : Node<Expr, ExprKind::kSlice> {
  const Expr* base = nullptr;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  bool inclusive = false;
};

/// `base.name` or `base.name<Args>`. The tuple position `.1` has the name "_1".
struct MemberExpr : Node<Expr, ExprKind::kMember> {
  const Expr* base = nullptr;
  Name name;
  List<const Type*> type_args;
};

/// The postfix `?`.
struct TryExpr : Node<Expr, ExprKind::kTry> {
  const Expr* operand = nullptr;
};

struct FieldInit {
  Name name;
  const Expr* value = nullptr;
};

/// `Path { name: value }`, a struct or a struct variant. `path` is a `NameExpr`
/// or a chain of `MemberExpr` over one.
struct StructExpr : Node<Expr, ExprKind::kStruct> {
  const Expr* path = nullptr;
  List<FieldInit> fields;
};

struct BraceEntry {
  const Expr* key = nullptr;
  const Expr* value = nullptr;
};

/// `{ key: value }`: a map, or a struct where one is expected.
struct BraceExpr : Node<Expr, ExprKind::kBrace> {
  List<BraceEntry> entries;
};

struct ArrayExpr : Node<Expr, ExprKind::kArray> {
  List<const Expr*> elements;
};

struct TupleExpr : Node<Expr, ExprKind::kTuple> {
  List<const Expr*> elements;
};

enum class ParamMode : uint8_t { kBorrow, kInout, kSink };

/// What C may do with an argument of an `extern fn`, or gives as its result.
enum class ContractKind : uint8_t {
  kNone,
  kBorrow,
  kBytes,
  kRetain,
  kRetainIn,
  kConsume,
  kOut,
  kAlias,
  kProduce,
};

struct Contract {
  ContractKind kind = ContractKind::kNone;
  Span span;
  /// The `k` of `retain_in(k)`.
  uint32_t holder = 0;
  /// The `f` of `produce(f)`.
  llvm::StringRef deallocator;
};

struct Param {
  Name name;
  /// Null for a bare `self`.
  const Type* type = nullptr;
  ParamMode mode = ParamMode::kBorrow;
  bool is_unique = false;
  bool is_pack = false;
  Contract contract;
};

/// Exactly one of `value` and `block` is set.
struct ClosureExpr : Node<Expr, ExprKind::kClosure> {
  List<Param> params;
  const Expr* value = nullptr;
  const Block* block = nullptr;
};

/// `if` as a value; `if let` when `pattern` is set.
struct IfExpr : Node<Expr, ExprKind::kIf> {
  const Pattern* pattern = nullptr;
  const Expr* condition = nullptr;
  const Expr* then_value = nullptr;
  const Expr* else_value = nullptr;
};

/// An arm has `value` in a `MatchExpr` and `body` in a `MatchStmt`, where a
/// lone statement, or none, is wrapped in a block.
struct Arm {
  const Pattern* pattern = nullptr;
  const Expr* guard = nullptr;
  const Expr* value = nullptr;
  const Block* body = nullptr;
};

struct MatchExpr : Node<Expr, ExprKind::kMatch> {
  const Expr* subject = nullptr;
  List<Arm> arms;
};

enum class TaskOp : uint8_t { kSpawn, kAwait, kJoin };

/// `spawn e`, `await e`, `join e`, or `spawn { }` when `block` is set.
struct TaskExpr : Node<Expr, ExprKind::kTask> {
  TaskOp op = TaskOp::kSpawn;
  const Expr* operand = nullptr;
  const Block* block = nullptr;
};

// Statements ------------------------------------------------------------------

enum class StmtKind : uint8_t {
  kBlock,
  kLet,
  kDestructure,
  kLetElse,
  kFunction,
  kIf,
  kMatch,
  kWhile,
  kLoop,
  kRepeat,
  kFor,
  kBreak,
  kContinue,
  kReturn,
  kScope,
  kPlatform,
  kAssign,
  kExpr,
};

/// A statement's span starts at its first token.
struct Stmt {
  StmtKind kind;
  Span span;
};

/// `{ }`. A `region` is parsed as its block.
struct Block : Node<Stmt, StmtKind::kBlock> {
  List<const Stmt*> statements;
};

/// `let` or `const`. The `unique` and `pin` annotations are dropped.
struct LetStmt : Node<Stmt, StmtKind::kLet> {
  Name name;
  const Type* type = nullptr;
  const Expr* value = nullptr;
  bool is_mut = false;
  bool is_const = false;
};

struct DestructureStmt : Node<Stmt, StmtKind::kDestructure> {
  const Pattern* pattern = nullptr;
  const Expr* value = nullptr;
  bool is_mut = false;
};

struct LetElseStmt : Node<Stmt, StmtKind::kLetElse> {
  const Pattern* pattern = nullptr;
  const Expr* value = nullptr;
  const Block* otherwise = nullptr;
};

struct FunctionStmt : Node<Stmt, StmtKind::kFunction> {
  const FunctionDecl* function = nullptr;
};

/// `if let` when `pattern` is set. `otherwise` is a block, an `if` or null.
struct IfStmt : Node<Stmt, StmtKind::kIf> {
  const Pattern* pattern = nullptr;
  const Expr* condition = nullptr;
  const Block* then = nullptr;
  const Stmt* otherwise = nullptr;
};

struct MatchStmt : Node<Stmt, StmtKind::kMatch> {
  const Expr* subject = nullptr;
  List<Arm> arms;
};

/// `while let` when `pattern` is set.
struct WhileStmt : Node<Stmt, StmtKind::kWhile> {
  Name label;
  const Pattern* pattern = nullptr;
  const Expr* condition = nullptr;
  const Block* body = nullptr;
};

struct LoopStmt : Node<Stmt, StmtKind::kLoop> {
  Name label;
  const Block* body = nullptr;
};

struct RepeatStmt : Node<Stmt, StmtKind::kRepeat> {
  Name label;
  const Expr* count = nullptr;
  const Block* body = nullptr;
};

/// A range from `source` to `end` when `end` is set. `second` is the `b` of
/// `for (a, b) in`.
struct ForStmt : Node<Stmt, StmtKind::kFor> {
  Name label;
  Name first;
  Name second;
  const Expr* source = nullptr;
  const Expr* end = nullptr;
  const Expr* step = nullptr;
  bool inclusive = false;
  const Block* body = nullptr;
};

struct BreakStmt : Node<Stmt, StmtKind::kBreak> {
  Name label;
};

struct ContinueStmt : Node<Stmt, StmtKind::kContinue> {
  Name label;
};

struct ReturnStmt : Node<Stmt, StmtKind::kReturn> {
  const Expr* value = nullptr;
};

struct ScopeStmt : Node<Stmt, StmtKind::kScope> {
  const Block* body = nullptr;
};

/// `system` is "linux", "macos" or "windows".
struct PlatformStmt : Node<Stmt, StmtKind::kPlatform> {
  llvm::StringRef system;
  const Block* body = nullptr;
};

/// `target = value`, or `target op= value` when `is_compound`.
struct AssignStmt : Node<Stmt, StmtKind::kAssign> {
  const Expr* target = nullptr;
  const Expr* value = nullptr;
  bool is_compound = false;
  BinaryOp op = BinaryOp::kAdd;
  Span op_span;
};

struct ExprStmt : Node<Stmt, StmtKind::kExpr> {
  const Expr* value = nullptr;
};

// Declarations ----------------------------------------------------------------

enum class Visibility : uint8_t { kUnmarked, kPrivate, kInternal, kPublic };

enum class DeclKind : uint8_t {
  kImport,
  kFunction,
  kGlobal,
  kStruct,
  kEnum,
  kTypelist,
  kTrait,
  kImpl,
  kPlatform,
  kAsm,
};

/// A `workload` is parsed and dropped.
struct Decl {
  DeclKind kind;
  Span span;
  Visibility visibility = Visibility::kUnmarked;
  /// Empty for an import, an `impl`, a platform block and `asm`.
  Name name;
};

/// One module's import; a group becomes one of these for each entry.
struct ImportDecl : Node<Decl, DeclKind::kImport> {
  List<Name> path;
  Name alias;
  bool is_wildcard = false;
  bool from_group = false;
};

/// `T: A + B`, as a type parameter or a `where` clause.
struct TypeParam {
  Name name;
  List<Bound> bounds;
};

struct Generics {
  List<TypeParam> params;
  List<TypeParam> where;
};

/// `export`, `section("s")` and `align(n)`.
struct Placement {
  bool is_export = false;
  llvm::StringRef section;
  uint32_t align = 0;
};

/// `noinline` and `inline(never)` are both `kNever`.
enum class Inlining : uint8_t { kDefault, kHint, kAlways, kNever };

/// The parser has refused repeated and contradictory markers.
struct Markers {
  Inlining inlining = Inlining::kDefault;
  bool is_cold = false;
  bool is_hot = false;
  bool is_noreturn = false;
  bool is_const = false;
  bool is_async = false;
  bool is_naked = false;
  bool is_tracked = false;
  bool is_test = false;
  /// Of a test: whether it passes by panicking.
  bool must_panic = false;
  Placement placement;
};

/// A function, property, `extern fn` or trait method.
struct FunctionDecl : Node<Decl, DeclKind::kFunction> {
  Markers markers;
  Generics generics;
  List<Param> params;
  const Type* result = nullptr;
  Contract result_contract;
  /// Null for an `extern fn` and for a trait method without a default.
  const Block* body = nullptr;
  bool is_property = false;
  bool is_extern = false;
  bool is_c_variadic = false;
};

/// A top-level `let`, `const` or `extern let`, or an associated constant.
struct GlobalDecl : Node<Decl, DeclKind::kGlobal> {
  const Type* type = nullptr;
  const Expr* value = nullptr;
  bool is_mut = false;
  bool is_const = false;
  bool is_extern = false;
  Placement placement;
};

/// A field of a struct or variant. A positional payload has no name.
struct Field {
  Visibility visibility = Visibility::kUnmarked;
  Name name;
  const Type* type = nullptr;
};

/// `heat: struct { }` is parsed as a nested struct `heat` and a field whose
/// type is the name `heat`.
struct StructDecl : Node<Decl, DeclKind::kStruct> {
  Generics generics;
  List<Field> fields;
  List<const StructDecl*> nested;
  bool is_repr_c = false;
  bool is_packed = false;
};

struct Variant {
  Name name;
  List<Field> fields;
  const Expr* number = nullptr;
};

/// An `enum`, or a `codeset`.
struct EnumDecl : Node<Decl, DeclKind::kEnum> {
  Generics generics;
  const Type* representation = nullptr;
  List<Variant> variants;
  bool is_codeset = false;
};

struct TypelistDecl : Node<Decl, DeclKind::kTypelist> {
  List<Field> entries;
  bool is_sequence = false;
};

/// The members of a trait, where associated types and constants have no value,
/// or of an `impl`.
struct Members {
  List<const FunctionDecl*> functions;
  List<AssociatedBinding> types;
  List<const GlobalDecl*> constants;
};

struct TraitDecl : Node<Decl, DeclKind::kTrait> {
  Generics generics;
  List<Bound> supertraits;
  Members members;
};

struct ImplDecl : Node<Decl, DeclKind::kImpl> {
  Generics generics;
  /// Null for an inherent `impl`.
  const Bound* trait = nullptr;
  const Type* target = nullptr;
  Members members;
};

struct PlatformDecl : Node<Decl, DeclKind::kPlatform> {
  llvm::StringRef system;
  List<const Decl*> decls;
};

struct AsmDecl : Node<Decl, DeclKind::kAsm> {
  llvm::StringRef text;
};

struct File {
  FileId id = 0;
  /// The `unsafe module` that the file starts with, if it does.
  Span unsafe_marker;
  List<const Decl*> decls;
  llvm::BumpPtrAllocator arena;
};

}  // namespace refract::ast
