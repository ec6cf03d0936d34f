// The typed tree: what the checker makes of a function's body.
//
// Names, overloads and conversions are resolved, and sugar is gone. A `match`
// is a chain of `if`s, a `for` is a counting loop, and an operator on a library
// type is a call. A statement is an expression without a value. Operands are
// evaluated left to right.

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"
#include "toolchain/base/node.h"
#include "toolchain/base/source.h"
#include "toolchain/check/access.h"
#include "toolchain/check/assembly.h"
#include "toolchain/check/entities.h"
#include "toolchain/check/types.h"

namespace refract::check {

/// What using a variable of a move-only type does to it.
enum class Ownership : uint8_t {
  /// Storing or consuming it moves it.
  kOwner,
  /// Storing it makes an alias, and consuming it is an error.
  kBorrowed,
  /// Either makes an alias.
  kShared,
};

struct Variable {
  /// Empty for one that the checker made up.
  llvm::StringRef name;
  Span span;
  const Type* type = nullptr;
  const Instance* instance = nullptr;
  Ownership ownership = Ownership::kShared;
  ast::ParamMode mode = ast::ParamMode::kBorrow;
  bool is_param = false;
  bool is_mut = false;
  /// Whether its elements may change, and it may be passed as `inout`.
  bool is_changeable = true;
  /// Whether its type is written, so that a constant's value must fit it.
  bool is_annotated = false;
  /// Whether it was declared without a value.
  bool is_late = false;
  /// Whether it is a slice that nothing may be stored through.
  bool is_read_only = false;
  /// Whether it may be a view of an array in this function's frame.
  bool views_frame = false;
  /// Whether an address was taken from it, so that it must live to the end of
  /// its block rather than to its last use.
  bool is_pinned = false;
  /// Of a pinned variable: what runs on every path that leaves its block.
  const Expr* on_exit = nullptr;
  /// In a closure, the field of the closure that this stands for.
  std::optional<uint32_t> capture;
};

/// Whether control can get past a statement.
enum class Flow : uint8_t {
  kContinues,
  /// It cannot, but the language allows code after it all the same.
  kLeavesQuietly,
  kLeaves,
};

enum class ExprKind : uint8_t {
  kError,
  kConstant,
  kLocal,
  kGlobal,
  kOperation,
  kCall,
  kBuiltin,
  kAccess,
  kAddress,
  kAssembly,
  kStruct,
  kDyn,
  kBlock,
  kLet,
  kAssign,
  kIf,
  kLoop,
  kJump,
  kReturn,
};

struct Expr {
  ExprKind kind;
  Flow flow = Flow::kContinues;
  const Type* type = nullptr;
  Span span;
};

using Exprs = llvm::MutableArrayRef<Expr*>;

struct ErrorExpr : Node<Expr, ExprKind::kError> {};

/// A scalar's `bits` or a string's `text`. With neither, the type's zero: none,
/// or an array of zeros.
struct ConstantExpr : Node<Expr, ExprKind::kConstant> {
  const llvm::APInt* bits = nullptr;
  llvm::StringRef text;
};

struct LocalExpr : Node<Expr, ExprKind::kLocal> {
  Variable* variable = nullptr;
  bool moves = false;
};

struct GlobalExpr : Node<Expr, ExprKind::kGlobal> {
  const Global* global = nullptr;
};

enum class Operation : uint8_t {
  /// `binary` on two scalars. `and` and `or` skip the second when they can.
  kBinary,
  kNegate,
  /// Flips every bit of a `Bool` or an integer.
  kNot,
  /// `as` between scalars.
  kConvert,
  /// The operand, no longer seen as a variable that could be moved. A pointer
  /// may become another kind of pointer.
  kAlias,

  kSome,
  kIsSome,
  kUnwrap,
  /// `kUnwrap` that stops the program on none.
  kExpect,

  /// Field `index`.
  kField,
  /// Variant `index`, from its payloads.
  kVariant,
  /// The number of a payload enum's variant.
  kTag,
  /// Field `field` of variant `index`.
  kPayload,

  /// An array, or a view of a new one, from its elements.
  kArray,
  /// A view of an array.
  kView,
  /// A checked element of a vector, slice, array or view.
  kElement,
  /// An index as an `Int`, checked against the array length `index`.
  kCheckedIndex,
  /// A checked slice of a vector or slice, from a start to an end (Ints), which
  /// is inclusive when `index` is 1.
  kSlice,

  /// Method `index` of a `dyn` value.
  kCallDyn,

  // These end the program.
  kPanic,
  kEnteredUnreachable,
  kAssertion,
  /// An assertion without a message, which shows source text instead.
  kBareAssertion,
  kExit,
  /// Where the arms of a total `match` run out.
  kUnreachable,
};

struct OperationExpr : Node<Expr, ExprKind::kOperation> {
  Operation operation = Operation::kAlias;
  ast::BinaryOp binary = ast::BinaryOp::kAdd;
  uint32_t index = 0;
  uint32_t field = 0;
  Exprs operands;
};

struct CallExpr : Node<Expr, ExprKind::kCall> {
  Instance* callee = nullptr;
  Exprs args;
  /// Whether the source reads like a part of the receiver: `x[i]`, `x.first`.
  bool is_accessor = false;
};

struct BuiltinExpr : Node<Expr, ExprKind::kBuiltin> {
  Builtin builtin = {};
  Exprs args;
};

struct AccessExpr : Node<Expr, ExprKind::kAccess> {
  Access access;
  Exprs operands;
  /// Whether it loads `p.field` or `p.field[i]`, which can be assigned instead.
  bool is_place = false;
  /// Whether the pointer that led there allows that.
  bool is_writable = false;
};

/// What the linker decides: the address at which C can call `function`, or else
/// that of `text` with a NUL after it.
struct AddressExpr : Node<Expr, ExprKind::kAddress> {
  const Instance* function = nullptr;
  llvm::StringRef text;
};

/// Its type and those of its operands are `Usize`, unless it has no output.
struct AssemblyExpr : Node<Expr, ExprKind::kAssembly> {
  Assembly assembly;
  Exprs operands;
};

/// A new struct or closure. `values[i]` is for the field `fields[i]`.
struct StructExpr : Node<Expr, ExprKind::kStruct> {
  llvm::ArrayRef<uint32_t> fields;
  Exprs values;
};

struct DynExpr : Node<Expr, ExprKind::kDyn> {
  Expr* value = nullptr;
  llvm::ArrayRef<const Instance*> methods;
};

/// Runs `statements`, then gives `value` if there is one.
struct BlockExpr : Node<Expr, ExprKind::kBlock> {
  Exprs statements;
  Expr* value = nullptr;
  /// Whether it is a block of the source, where its variables end.
  bool is_scope = false;
  /// Whether it builds the value of a `Vec` literal, which nothing else holds.
  bool is_literal = false;
};

struct LetExpr : Node<Expr, ExprKind::kLet> {
  Variable* variable = nullptr;
  Expr* value = nullptr;
};

/// Evaluates the base and index of `target`, binds `current` (if set) to what
/// it holds, evaluates `value`, and only then finds the slot and stores.
struct AssignExpr : Node<Expr, ExprKind::kAssign> {
  Expr* target = nullptr;
  Variable* current = nullptr;
  Expr* value = nullptr;
};

/// Variables that `condition` declares may be used in `then`.
struct IfExpr : Node<Expr, ExprKind::kIf> {
  Expr* condition = nullptr;
  Expr* then = nullptr;
  Expr* otherwise = nullptr;
};

/// Endless, unless `counter` runs from `start` to `end`.
struct LoopExpr : Node<Expr, ExprKind::kLoop> {
  Variable* counter = nullptr;
  Expr* start = nullptr;
  Expr* end = nullptr;
  Expr* step = nullptr;
  bool inclusive = false;
  /// Whether an end below the start means no pass, rather than counting down.
  bool only_upward = false;
  Expr* body = nullptr;
};

/// `break` or `continue`.
struct JumpExpr : Node<Expr, ExprKind::kJump> {
  const LoopExpr* loop = nullptr;
  bool is_break = false;
};

struct ReturnExpr : Node<Expr, ExprKind::kReturn> {
  Expr* value = nullptr;
};

/// The expression as that operation, or null.
inline OperationExpr* AsOperation(Expr* expr, Operation operation) {
  auto* found = llvm::dyn_cast<OperationExpr>(expr);
  return found && found->operation == operation ? found : nullptr;
}

/// A checked program for one target. It owns all that its trees refer to,
/// except the syntax.
struct Program {
  explicit Program(unsigned pointer_bits) : types(pointer_bits) {}

  TypeStore types;
  std::deque<Module> modules;
  std::deque<TypeDecl> type_decls;
  std::deque<Trait> traits;
  std::deque<Typelist> typelists;
  std::deque<Impl> impls;
  std::deque<Global> globals;
  std::deque<Function> functions;
  std::deque<NestedFunctions> nested_functions;
  std::deque<Instance> instances;
  std::deque<Variable> variables;
  std::deque<llvm::APInt> numbers;
  llvm::BumpPtrAllocator arena;

  /// The root of the library that is compiled, or empty for a program.
  std::string library_name;
  /// The roots of the packages that were imported, directly or not, and of
  /// those among them whose code is prebuilt.
  std::vector<std::string> packages;
  std::vector<std::string> prebuilt_packages;
  /// The texts of the top-level `asm` declarations that are not prebuilt.
  std::vector<llvm::StringRef> assembly;
  bool is_freestanding = false;
  /// Null for a library.
  const Module* entry = nullptr;
  const Instance* main = nullptr;
};

}  // namespace refract::check
