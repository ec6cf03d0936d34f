// The checker's types. They are interned, so two are equal exactly when their
// addresses are.
//
// A type that mentions a type parameter is a *pattern*. Patterns only describe
// generic signatures and impls, for inference and coherence. Bodies are checked
// once for each list of type arguments, and see concrete types alone.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/parse/ast.h"

namespace llvm {
struct fltSemantics;
}  // namespace llvm

namespace refract::check {

struct Instance;
struct Trait;
struct Type;
struct TypeDecl;

using TypeList = llvm::SmallVector<const Type*, 2>;

enum class TypeKind : uint8_t {
  /// Of something already reported. It fits everywhere, so errors do not
  /// cascade.
  kError,
  kVoid,
  kBool,
  kChar,
  kInt,
  kFloat,
  /// `Ptr`, or with a type argument `Ptr<T>`.
  kPtr,
  kString,
  kOptional,
  kStruct,
  kEnum,
  kVec,
  kSlice,
  kArray,
  /// `[T]`: an array whose length is not part of its type.
  kView,
  kDyn,
  kClosure,
  /// In a pattern, a type parameter.
  kParam,
  /// In a pattern, a type such as `T.Item` that says nothing about `T`.
  kProjection,
};

enum class FloatKind : uint8_t { kF16, kBF16, kF32, kF64, kF128 };

/// The bits of a typed pointer's `size`.
enum PointerMode : uint8_t { kPointerMut = 1, kPointerVolatile = 2 };

struct Field {
  llvm::StringRef name;
  const Type* type = nullptr;
  ast::Visibility visibility = ast::Visibility::kPublic;
};

struct Variant {
  llvm::StringRef name;
  /// As wide as the enum's representation.
  llvm::APInt number;
  std::vector<Field> fields;
};

enum class Progress : uint8_t { kNotStarted, kStarted, kDone };

/// What a struct, enum or closure holds. `MembersOf` fills it on first use.
struct Members {
  Progress progress = Progress::kNotStarted;
  std::vector<Field> fields;
  bool is_flat = false;
  /// An upper bound on the bytes of the fields.
  uint64_t bytes = 0;
  std::vector<Variant> variants;
  const Type* representation = nullptr;
  /// A closure's body.
  Instance* call = nullptr;
};

struct Type {
  TypeKind kind = TypeKind::kError;
  /// An integer's or float's bits, an array's length, a type parameter's
  /// position, a pointer's modes, or a closure's serial number.
  uint32_t size = 0;
  bool is_signed = false;
  bool is_pointer_sized = false;
  FloatKind float_kind = FloatKind::kF64;
  const TypeDecl* decl = nullptr;
  const Trait* trait = nullptr;
  /// The type arguments; the one element type of a built-in container.
  TypeList args;

  bool is_pattern = false;
  /// The height and the node count of the type as a tree.
  uint32_t depth = 1;
  uint32_t weight = 1;
  mutable Members members;

  bool Is(TypeKind other) const { return kind == other; }
  const Type* element() const { return args.front(); }

  bool IsError() const { return Is(TypeKind::kError); }
  bool IsNumber() const { return Is(TypeKind::kInt) || Is(TypeKind::kFloat); }
  bool IsArrayOrView() const {
    return Is(TypeKind::kArray) || Is(TypeKind::kView);
  }
  bool IsTypedPointer() const { return Is(TypeKind::kPtr) && !args.empty(); }
  /// Of a pointer. The opaque one has neither.
  bool HasMode(PointerMode mode) const { return (size & mode) != 0; }
  /// Whether this is a scalar or an optional pointer, which is one word too.
  bool IsWord() const {
    return IsScalar() || WithoutOptional()->Is(TypeKind::kPtr);
  }
  bool IsPlainEnum() const;
  bool IsScalar() const;
  /// Whether storing a variable of this type makes the variable unusable.
  bool IsMoveOnly() const;
  /// Whether this is an array that assignment copies. Other arrays are shared.
  bool IsValueArray() const;
  /// The value type of an optional, and any other type itself.
  const Type* WithoutOptional() const {
    return Is(TypeKind::kOptional) ? element() : this;
  }
};

/// The type as a user writes it.
std::string NameOf(const Type* type);
/// The same with module paths, so that different types have different names.
std::string UniqueNameOf(const Type* type);

const llvm::fltSemantics& SemanticsOf(const Type* float_type);

/// Owns every type of one program. A type built from the error type is the
/// error type.
class TypeStore {
 public:
  explicit TypeStore(unsigned pointer_bits);

  const Type* Error() const { return error_; }
  const Type* Void() const { return void_; }
  const Type* Bool() const { return bool_; }
  const Type* Char() const { return char_; }
  const Type* Int() const { return int_; }
  const Type* Usize() const { return FindBuiltin("Usize"); }
  const Type* Ptr() const { return ptr_; }
  const Type* String() const { return string_; }

  const Type* Integer(uint32_t bits, bool is_signed);
  const Type* Float(FloatKind kind = FloatKind::kF64);
  /// The optional of an optional is that optional.
  const Type* Optional(const Type* value);
  /// A `kVec`, `kSlice` or `kView`.
  const Type* Container(TypeKind kind, const Type* element);
  const Type* Array(const Type* element, uint32_t length);
  /// `modes` are bits of `PointerMode`.
  const Type* Pointer(const Type* pointee, uint32_t modes);
  const Type* Named(const TypeDecl& decl, llvm::ArrayRef<const Type*> args);
  const Type* Dyn(const Trait& trait, llvm::ArrayRef<const Type*> args);
  const Type* Param(uint32_t position);
  const Type* Projection();
  const Type* NewClosure();

  /// The built-in type that `name` means on its own, or null.
  const Type* FindBuiltin(llvm::StringRef name) const;
  std::vector<llvm::StringRef> BuiltinNames() const;

  /// Replaces each parameter of `pattern` that has an entry in `args`.
  const Type* Substitute(const Type* pattern, llvm::ArrayRef<const Type*> args);

  const std::deque<Type>& all() const { return types_; }

 private:
  using Key = std::tuple<TypeKind, uint32_t, bool, bool, FloatKind,
                         const TypeDecl*, const Trait*, TypeList>;

  const Type* Intern(Type type);
  const Type* Simple(TypeKind kind, uint32_t size = 0);

  std::deque<Type> types_;
  std::map<Key, const Type*> interned_;
  std::map<llvm::StringRef, const Type*> builtins_;
  uint32_t closure_count_ = 0;
  const Type* error_ = Simple(TypeKind::kError);
  const Type* void_ = Simple(TypeKind::kVoid);
  const Type* bool_ = Simple(TypeKind::kBool, 1);
  const Type* char_ = Simple(TypeKind::kChar, 8);
  const Type* int_ = Integer(32, true);
  const Type* ptr_ = Simple(TypeKind::kPtr);
  const Type* string_ = Simple(TypeKind::kString);
};

/// Whether `type` has the shape of `pattern`. Fills the null entries of `args`
/// on the way, and requires the others to agree.
bool Unify(const Type* pattern, const Type* type,
           llvm::MutableArrayRef<const Type*> args);

/// Whether some choice of parameters, made apart for each side, makes the two
/// lists of patterns equal.
bool CanOverlap(llvm::ArrayRef<const Type*> left,
                llvm::ArrayRef<const Type*> right);

/// Whether `pattern` mentions the parameter at `position`.
bool Mentions(const Type* pattern, uint32_t position);

}  // namespace refract::check
