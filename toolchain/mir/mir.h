// MIR: the whole program for one target, as typed control-flow graphs.
//
// Generics, traits, patterns and overloads are gone. Counting and checking are
// explicit: apart from `kRetain` and `kRelease`, and the builtins that say
// otherwise, an instruction only moves bits. It never counts the references
// that it loads or stores, never releases what it overwrites, and never checks
// an index. A new object starts with a count of one.

#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"
#include "toolchain/base/source.h"
#include "toolchain/check/access.h"
#include "toolchain/check/assembly.h"
#include "toolchain/check/builtin.h"
#include "toolchain/parse/ast.h"

namespace refract::mir {

// Types -----------------------------------------------------------------------

enum class TypeKind : uint8_t {
  kVoid,
  kBool,
  /// Any integer, `Char` or fieldless enum.
  kInt,
  kFloat,
  /// An address that is not counted.
  kPointer,
  /// 16 bytes: short text in place, or a part of a counted buffer.
  kString,
  /// `element` or none. Of a pointer it is one word, with null for none.
  kOptional,
  /// A reference to a counted struct.
  kObject,
  /// A reference to a flat struct: its address, and the counted block that
  /// holds it, which may be null.
  kFlat,
  /// An enum whose payloads hold no reference, as a plain value.
  kInlineEnum,
  /// A reference to a counted, immutable enum.
  kBoxedEnum,
  /// A reference to a counted vector. Its buffer is counted too, and holds
  /// flat structs in place.
  kVec,
  /// A `kVec` of `element`, an offset and a length.
  kSlice,
  /// `length` elements in place, none holding a reference. A plain value.
  kArray,
  /// The address of elements, their number, and the counted block that holds
  /// them, which may be null. Flat structs are held by reference.
  kView,
  /// The address of a value and a method table. Not counted.
  kDyn,
};

enum class FloatKind : uint8_t { kF16, kBF16, kF32, kF64, kF128 };

struct Type;

struct Field {
  std::string name;
  const Type* type = nullptr;
  /// Whether a flat struct lies in its owner, rather than a reference to it.
  bool embedded = false;
};

struct Variant {
  std::string name;
  /// The tag's value, as wide as the tag.
  llvm::APInt number;
  /// Never embedded.
  std::vector<Field> fields;
};

/// Types are compared by address. A layout depends on the type alone, so that
/// prebuilt code agrees with every program.
struct Type {
  TypeKind kind = TypeKind::kVoid;
  /// As a user writes it, for dumps and debuggers.
  std::string name;
  /// The same in every compilation, and different for different types.
  std::string unique_name;
  /// Whether a value holds a reference, so that counting it does something.
  bool is_counted = false;
  /// Whether it is a future or a channel, whose fields belong to its lock.
  bool is_handle = false;
  /// Shared by the types whose blocks can lie on one cycle of references. Zero
  /// if none of this type can. See cycles.h.
  uint32_t cycle_group = 0;

  unsigned bits = 0;
  bool is_signed = false;
  bool is_char = false;
  FloatKind float_kind = FloatKind::kF64;

  /// Of an optional, vector, slice, array or view; the tag of a payload enum.
  const Type* element = nullptr;
  uint32_t length = 0;

  /// Laid out in this order, as C would, or with no padding if `is_packed`.
  std::vector<Field> fields;
  bool is_packed = false;
  /// Of any enum, a fieldless one included.
  std::vector<Variant> variants;
};

// Static data -----------------------------------------------------------------

enum class ConstantKind : uint8_t {
  /// Zero, false, null, "" or none; an array or flat struct of those.
  kZero,
  /// A Bool, integer or float, as its `bits`.
  kBits,
  kString,
  /// An optional that holds `parts[0]`.
  kSome,
  /// The elements of an array or view, or the fields of a struct. Only a global
  /// has a constant view or struct, and then its block is null or immortal.
  kParts,
  /// A pointer to `text`, with a NUL after it.
  kCString,
  /// The address of `function`, as an integer.
  kFunction,
};

struct Function;

struct Constant {
  ConstantKind kind = ConstantKind::kZero;
  const Type* type = nullptr;
  llvm::APInt bits = llvm::APInt();
  std::string text;
  std::vector<const Constant*> parts;
  const Function* function = nullptr;
};

enum class Linkage : uint8_t {
  /// Defined here, and seen by no other object file.
  kInternal,
  /// Defined here, in a library, for programs to use.
  kLibrary,
  /// Defined in a library's prebuilt code.
  kImported,
  /// Defined here with C's conventions, and kept even if unused.
  kExported,
  /// Defined by foreign code, with C's conventions. Several functions may
  /// share one such symbol, with different signatures.
  kForeign,
};

struct Global {
  std::string symbol;
  std::string name;
  Span span;
  Linkage linkage = Linkage::kInternal;
  const Type* type = nullptr;
  /// Null unless defined here. A zero for a reference is a null one, which the
  /// entry function replaces before it is read.
  const Constant* value = nullptr;
  /// Whether nothing stores to the global. The fields of a flat struct that it
  /// refers to may change all the same.
  bool is_constant = false;
  ast::Placement placement;
};

// Code ------------------------------------------------------------------------

using LocalId = uint32_t;
using BlockId = uint32_t;
using ScopeId = uint32_t;

inline constexpr LocalId kNoLocal = std::numeric_limits<LocalId>::max();

struct Local {
  const Type* type = nullptr;
  /// Whether it may be assigned in several places. If not, it is a parameter,
  /// or its one assignment dominates its uses.
  bool is_variable = false;
  /// Once the counts are placed: whether it holds one wherever it is live.
  bool is_owner = false;
  /// The user's name for it, or empty.
  llvm::StringRef name;
  Span span;
  ScopeId scope = 0;
};

/// A lexical block, for debuggers. Scope 0 is the function's own.
struct Scope {
  ScopeId parent = 0;
  Span span;
};

/// Why a program stops, and the operands that its message shows.
enum class Failure : uint8_t {
  // A String, then status 101.
  kPanic,
  kEnteredUnreachable,
  kAssertion,
  kBareAssertion,
  // An index of any integer type, and a length.
  kVecIndex,
  kArrayIndex,
  kSliceIndex,
  // A start, an end and a length.
  kSliceRange,
  // The step, of any integer type.
  kStep,
  // No operand.
  kDivisionByZero,
  kExpectNone,
  // An Int: the status. No message.
  kExit,
};

/// In the comments `r` is the result and `a`, `b`, `c` are the operands. Every
/// index, length and offset is an Int.
enum class Op : uint8_t {
  /// r = `constant`.
  kConstant,
  /// r = a, which has the same representation.
  kCopy,

  // r = a op b, all of one integer, float or (for the bitwise three) Bool
  // type. Integers wrap, the minimum divided by -1 included. A divisor is not
  // zero, and a shift count is below the width.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  // The same on integers, but overflow stops the program.
  kCheckedAdd,
  kCheckedSubtract,
  kCheckedMultiply,
  /// r = a + b on integers, known not to overflow.
  kExactAdd,
  /// r = -a.
  kNegate,
  /// r = a with every bit flipped; an integer or a Bool.
  kNot,
  // r = a op b on integers, floats, Bools or (the first two) pointers.
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  /// r = a as the language's `as` converts a Bool, integer or float to an
  /// integer or float.
  kConvert,

  /// Stops with `failure` unless a. The other operands are the failure's.
  kCheck,
  /// Stops with `failure`. The block then ends as unreachable.
  kFail,

  /// r = an optional that holds a.
  kSome,
  /// r = whether the optional a holds a value.
  kIsSome,
  /// r = the value that the optional a holds.
  kUnwrap,

  /// r = a new object or flat struct, with an operand for each field. An
  /// embedded field is copied from the flat struct that its operand refers to.
  kMakeStruct,
  /// r = field `index` of a. For an embedded field, a reference into a.
  kGetField,
  /// Field `index` of a = b. An embedded field is copied, and may overlap b.
  kSetField,
  /// r = a view of the array in field `index` of a.
  kFieldView,

  /// r = variant `index`, with an operand for each of its fields.
  kMakeVariant,
  /// r = the tag of the enum a.
  kGetTag,
  /// r = field `field` of a, which is variant `index`.
  kGetPayload,

  /// r = an array of the operands; or a view of a new block that holds them.
  kMakeArray,
  /// r = a view of the array in the local a, with a null block.
  kLocalView,
  /// r = element b of the vector or view a. For a flat struct in a vector, a
  /// reference into the buffer.
  kGetElement,
  /// Element b of the vector or view a = c. A flat struct is copied into a
  /// vector, and may overlap c.
  kSetElement,
  /// r = a view of the array that is element b of the vector or view a.
  kElementView,
  /// r = the slice of the vector a at offset b with length c.
  kMakeSlice,

  /// r = `global`.
  kGetGlobal,
  /// `global` = a.
  kSetGlobal,
  /// r = a view of the array in `global`, with a null block.
  kGlobalView,

  /// r = what `access` gives, at the address a.
  kAccess,
  /// r = the output of `assembly`, if it has one, with the operands as inputs.
  kAssembly,

  /// r = `callee`(operands). Extra operands of a C variadic are promoted
  /// already.
  kCall,
  /// r = `builtin`(operands).
  kBuiltin,
  /// r = method table `index`, with the address of a copy of a in this frame.
  kMakeDyn,
  /// r = method `index` of the table in a, called with a's address and the
  /// other operands.
  kCallDyn,
  /// r = the value at the address a, where `kMakeDyn` put it.
  kDynValue,

  /// Counts one more reference for each that a holds.
  kRetain,
  /// Counts one less, destroying what nothing refers to any more. On the null
  /// reference of a global that was never set it does nothing.
  kRelease,
  /// A release of a. If that destroys the object, and variant `index` of an
  /// enum would fit it, r = the address of its block, which is not freed.
  /// Otherwise r is null.
  kRecycle,
  /// r = the object a, which lies in this frame and is not used again, moved to
  /// the place that r has there.
  kRelocate,
  /// Ends the object a, which lies in this frame: releases what it refers to.
  kEmpty,

  // The passes of this folder remove the rest before lowering.

  /// Uses its operands, so that they live up to here.
  kKeepAlive,
  // What the source does to the variable a, for the flow check. `index` is 1 if
  // it is `mut`.
  kMarkDeclared,
  kMarkAssigned,
  kMarkRead,
  kMarkMoved,
};

/// Where an instruction that makes an object puts it.
enum class Storage : uint8_t {
  kHeap,
  /// In a place of the frame that belongs to the result. It has no count.
  kFrame,
  /// In the block that a `kRecycle` gave, as an extra last operand, or else on
  /// the heap.
  kRecycled,
};

struct Instr {
  Op op = Op::kCopy;
  Storage storage = Storage::kHeap;
  /// Of float arithmetic: whether it may be fused, or reordered in a sum.
  bool is_relaxed = false;
  Failure failure = Failure::kPanic;
  check::Builtin builtin = {};
  check::Access access;
  LocalId result = kNoLocal;
  uint32_t index = 0;
  uint32_t field = 0;
  ScopeId scope = 0;
  Span span;
  union {
    const Constant* constant = nullptr;
    const Global* global;
    const Function* callee;
    const check::Assembly* assembly;
  };
  llvm::SmallVector<LocalId, 3> operands;
};

enum class ExitKind : uint8_t {
  kUnreachable,
  /// To `targets[0]`.
  kJump,
  /// To `targets[0]` if `value`, else to `targets[1]`.
  kBranch,
  /// With `value`, unless that is `kNoLocal`.
  kReturn,
};

struct Exit {
  ExitKind kind = ExitKind::kUnreachable;
  LocalId value = kNoLocal;
  llvm::SmallVector<BlockId, 2> targets;
  ScopeId scope = 0;
  Span span;
};

struct Block {
  std::vector<Instr> instrs;
  Exit exit;
};

struct Param {
  const Type* type = nullptr;
  /// Whether the callee takes over the argument's references.
  bool is_owned = false;
  /// Whether the argument must lie on the heap, since the callee may count it
  /// or keep it.
  bool may_escape = true;
};

/// A class of places that hold references and can be overwritten: one field of
/// a struct type, the slots of a vector or view type, or a global. It is a hash
/// of their names, and so is the same in every compilation.
using Location = uint64_t;

/// The references that a call of a library's function may drop.
enum class Drops : uint8_t {
  kAny,
  /// Those that its parameters and the library's globals lead to. The standard
  /// library's prebuilt code keeps no other object of a program.
  kByTypes,
  /// Those in `Function::changed`.
  kListed,
};

struct Function {
  std::string symbol;
  /// The user's name for it, for debuggers.
  std::string name;
  /// Empty for a function that the compiler made up.
  Span span;
  Linkage linkage = Linkage::kInternal;
  ast::Markers markers;
  std::vector<Param> params;
  const Type* result = nullptr;
  bool is_c_variadic = false;
  /// Whether its source is in the standard library or in a package.
  bool is_from_library = false;
  /// Whether it is of the part of the standard library that is prebuilt apart.
  bool is_extension = false;
  /// Whether foreign code may call it, by name or by address, as C does.
  bool is_callback = false;
  /// Whether it moves its result, which it has made, into a place that the
  /// caller gives. A call of it is then an instruction that makes an object.
  bool fills_result = false;
  /// For `kLibrary` and `kImported`.
  Drops drops = Drops::kAny;
  std::vector<Location> changed;

  /// The first locals are the parameters.
  std::vector<Local> locals;
  std::vector<Scope> scopes;
  /// Empty unless defined here and needed. All are reachable, and they stand in
  /// reverse post-order, so block 0 is the entry and follows no other.
  std::vector<Block> blocks;
};

/// The methods of one type for one `dyn` trait. Each takes the address of the
/// value first.
using MethodTable = std::vector<const Function*>;

/// The exported function of a program that the runtime calls, and that of a
/// freestanding one. Each reads no argument, and gives the exit status.
inline constexpr llvm::StringLiteral kEntrySymbol = "refract_main";
inline constexpr llvm::StringLiteral kFreestandingEntrySymbol = "main";
/// What a C library has instead, if it has globals to compute.
inline constexpr llvm::StringLiteral kStartGlobalsSymbol =
    "refract_start_globals";

struct Module {
  /// The entry file, or no file for a library.
  FileId entry_file = 0;
  /// The root of a library's modules, or empty for a program.
  std::string library_name;
  /// Whether it is a program, and has no prebuilt code but the standard
  /// library.
  bool is_whole_program = true;
  /// Whether some function `is_callback`. Such a one may run on another thread,
  /// as a task's does.
  bool has_callbacks = false;
  /// Whether it, or prebuilt code that it uses, may call a function that
  /// `is_extension`.
  bool uses_extensions = false;
  std::deque<Type> types;
  std::deque<Constant> constants;
  std::deque<Global> globals;
  std::deque<Function> functions;
  std::vector<MethodTable> method_tables;
  std::deque<check::Assembly> assemblies;
  /// Assembly that stands outside any function.
  std::vector<llvm::StringRef> top_level_assembly;
};

}  // namespace refract::mir
