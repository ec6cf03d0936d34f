#include "toolchain/check/types.h"

#include <algorithm>
#include <array>
#include <utility>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/entities.h"

namespace refract::check {
namespace {

struct FloatFormat {
  const char* name;
  uint32_t bits;
  llvm::APFloat::Semantics semantics;
};

const FloatFormat& FormatOf(FloatKind kind) {
  static constexpr std::array<FloatFormat, 5> kFormats = {{
      {"F16", 16, llvm::APFloat::S_IEEEhalf},
      {"BF16", 16, llvm::APFloat::S_BFloat},
      {"F32", 32, llvm::APFloat::S_IEEEsingle},
      {"Float", 64, llvm::APFloat::S_IEEEdouble},
      {"F128", 128, llvm::APFloat::S_IEEEquad},
  }};
  return kFormats[static_cast<size_t>(kind)];
}

std::string IntegerName(const Type* type) {
  std::string bits = std::to_string(type->size);
  if (type->is_pointer_sized) return type->is_signed ? "Isize" : "Usize";
  if (type->size == 32 && type->is_signed) return "Int";
  if (llvm::is_contained({8U, 16U, 32U, 64U}, type->size)) {
    return (type->is_signed ? "I" : "U") + bits;
  }
  return (type->is_signed ? "Int<" : "UInt<") + bits + ">";
}

std::string Spell(const Type* type, bool unique) {
  std::string args;
  llvm::ListSeparator comma;
  for (const Type* arg : type->args) {
    args += llvm::StringRef(comma);
    args += Spell(arg, unique);
  }
  auto applied = [&](const Entity& entity, llvm::StringRef name) {
    return (unique ? entity.module->path + "." : "") + name.str() +
           (args.empty() ? "" : "<" + args + ">");
  };
  switch (type->kind) {
    case TypeKind::kError:
    case TypeKind::kParam:
    case TypeKind::kProjection:
      return "_";
    case TypeKind::kVoid:
      return "nothing";
    case TypeKind::kBool:
      return "Bool";
    case TypeKind::kChar:
      return "Char";
    case TypeKind::kInt:
      return IntegerName(type);
    case TypeKind::kFloat:
      return FormatOf(type->float_kind).name;
    case TypeKind::kPtr:
      if (args.empty()) return "Ptr";
      return std::string("Ptr<") + (type->HasMode(kPointerMut) ? "mut " : "") +
             (type->HasMode(kPointerVolatile) ? "volatile " : "") + args + ">";
    case TypeKind::kString:
      return "String";
    case TypeKind::kOptional:
      return args + "?";
    case TypeKind::kStruct:
    case TypeKind::kEnum:
      return type->decl->is_tuple ? "(" + args + ")"
                                  : applied(*type->decl, type->decl->full_name);
    case TypeKind::kVec:
      return "Vec<" + args + ">";
    case TypeKind::kSlice:
      return "Slice<" + args + ">";
    case TypeKind::kArray:
      return "Array<" + args + ", " + std::to_string(type->size) + ">";
    case TypeKind::kView:
      return "[" + args + "]";
    case TypeKind::kDyn:
      return "dyn " + applied(*type->trait, type->trait->name);
    case TypeKind::kClosure:
      return unique ? "closure#" + std::to_string(type->size) : "closure";
  }
  llvm_unreachable("unknown type kind");
}

/// Whether the two differ at most in their type arguments.
bool SameConstructor(const Type* left, const Type* right) {
  if (left->args.empty()) return left == right;
  return left->kind == right->kind && left->size == right->size &&
         left->decl == right->decl && left->trait == right->trait &&
         left->args.size() == right->args.size();
}

/// Unification with parameters on both sides.
class OverlapSolver {
 public:
  /// A pattern, and which of the two sides its parameters belong to.
  using Term = std::pair<const Type*, bool>;

  bool Unify(Term left, Term right, unsigned depth) {
    left = Follow(left);
    right = Follow(right);
    if (left == right) return true;
    // Only a parameter that would have to contain itself gets this deep.
    if (depth > limits::kNestingDepth) return false;
    if (right.first->Is(TypeKind::kParam)) std::swap(left, right);
    if (left.first->Is(TypeKind::kParam)) {
      solved_[left] = right;
      return true;
    }
    if (!SameConstructor(left.first, right.first)) return false;
    for (auto [a, b] : llvm::zip(left.first->args, right.first->args)) {
      if (!Unify({a, left.second}, {b, right.second}, depth + 1)) return false;
    }
    return true;
  }

 private:
  Term Follow(Term term) const {
    for (auto it = solved_.find(term); it != solved_.end();
         it = solved_.find(term)) {
      term = it->second;
    }
    return term;
  }

  std::map<Term, Term> solved_;
};

}  // namespace

bool Type::IsPlainEnum() const {
  return Is(TypeKind::kEnum) && !decl->has_payload;
}

bool Type::IsScalar() const {
  return IsNumber() || Is(TypeKind::kBool) || Is(TypeKind::kChar) ||
         Is(TypeKind::kPtr) || IsPlainEnum();
}

bool Type::IsMoveOnly() const {
  switch (kind) {
    case TypeKind::kString:
    case TypeKind::kVec:
    case TypeKind::kClosure:
      return true;
    case TypeKind::kStruct:
      return !decl->is_handle;
    case TypeKind::kEnum:
      return decl->has_payload;
    case TypeKind::kOptional:
      return element()->IsMoveOnly();
    default:
      return false;
  }
}

bool Type::IsValueArray() const {
  return Is(TypeKind::kArray) && element()->WithoutOptional()->IsScalar();
}

std::string NameOf(const Type* type) { return Spell(type, false); }
std::string UniqueNameOf(const Type* type) { return Spell(type, true); }

const llvm::fltSemantics& SemanticsOf(const Type* float_type) {
  return llvm::APFloat::EnumToSemantics(
      FormatOf(float_type->float_kind).semantics);
}

TypeStore::TypeStore(unsigned pointer_bits) {
  auto pointer_sized = [&](bool is_signed) {
    Type type = *Integer(pointer_bits, is_signed);
    type.is_pointer_sized = true;
    return Intern(std::move(type));
  };
  builtins_ = {
      {"Bool", bool_},
      {"Char", char_},
      {"Ptr", ptr_},
      {"String", string_},
      {"I8", Integer(8, true)},
      {"I16", Integer(16, true)},
      {"I32", int_},
      {"Int", int_},
      {"I64", Integer(64, true)},
      {"Isize", pointer_sized(true)},
      {"U8", Integer(8, false)},
      {"U16", Integer(16, false)},
      {"U32", Integer(32, false)},
      {"U64", Integer(64, false)},
      {"Usize", pointer_sized(false)},
      {"F16", Float(FloatKind::kF16)},
      {"BF16", Float(FloatKind::kBF16)},
      {"F32", Float(FloatKind::kF32)},
      {"F64", Float()},
      {"Float", Float()},
      {"F128", Float(FloatKind::kF128)},
  };
}

const Type* TypeStore::Intern(Type type) {
  type.is_pattern = type.Is(TypeKind::kParam) || type.Is(TypeKind::kProjection);
  type.depth = 1;
  type.weight = 1;
  for (const Type* arg : type.args) {
    if (arg->IsError()) return arg;
    type.is_pattern |= arg->is_pattern;
    type.depth = std::max(type.depth, arg->depth + 1);
    type.weight = llvm::SaturatingAdd(type.weight, arg->weight);
  }
  auto [it, is_new] = interned_.try_emplace(
      Key{type.kind, type.size, type.is_signed, type.is_pointer_sized,
          type.float_kind, type.decl, type.trait, type.args});
  if (is_new) it->second = &types_.emplace_back(std::move(type));
  return it->second;
}

const Type* TypeStore::Simple(TypeKind kind, uint32_t size) {
  return Intern({.kind = kind, .size = size});
}

const Type* TypeStore::Integer(uint32_t bits, bool is_signed) {
  return Intern({.kind = TypeKind::kInt, .size = bits, .is_signed = is_signed});
}

const Type* TypeStore::Float(FloatKind kind) {
  return Intern({.kind = TypeKind::kFloat,
                 .size = FormatOf(kind).bits,
                 .float_kind = kind});
}

const Type* TypeStore::Optional(const Type* value) {
  return value->Is(TypeKind::kOptional) ? value
                                        : Container(TypeKind::kOptional, value);
}

const Type* TypeStore::Container(TypeKind kind, const Type* element) {
  return Intern({.kind = kind, .args = {element}});
}

const Type* TypeStore::Array(const Type* element, uint32_t length) {
  return Intern({.kind = TypeKind::kArray, .size = length, .args = {element}});
}

const Type* TypeStore::Pointer(const Type* pointee, uint32_t modes) {
  return Intern({.kind = TypeKind::kPtr, .size = modes, .args = {pointee}});
}

const Type* TypeStore::Named(const TypeDecl& decl,
                             llvm::ArrayRef<const Type*> args) {
  return Intern({.kind = decl.enum_syntax ? TypeKind::kEnum : TypeKind::kStruct,
                 .decl = &decl,
                 .args = TypeList(args)});
}

const Type* TypeStore::Dyn(const Trait& trait,
                           llvm::ArrayRef<const Type*> args) {
  return Intern(
      {.kind = TypeKind::kDyn, .trait = &trait, .args = TypeList(args)});
}

const Type* TypeStore::Param(uint32_t position) {
  return Simple(TypeKind::kParam, position);
}

const Type* TypeStore::Projection() { return Simple(TypeKind::kProjection); }

const Type* TypeStore::NewClosure() {
  return Simple(TypeKind::kClosure, closure_count_++);
}

const Type* TypeStore::FindBuiltin(llvm::StringRef name) const {
  auto it = builtins_.find(name);
  return it == builtins_.end() ? nullptr : it->second;
}

std::vector<llvm::StringRef> TypeStore::BuiltinNames() const {
  auto names = llvm::make_first_range(builtins_);
  return {names.begin(), names.end()};
}

const Type* TypeStore::Substitute(const Type* pattern,
                                  llvm::ArrayRef<const Type*> args) {
  if (!pattern->is_pattern) return pattern;
  if (pattern->Is(TypeKind::kParam)) {
    return args[pattern->size] ? args[pattern->size] : pattern;
  }
  if (pattern->Is(TypeKind::kOptional)) {
    return Optional(Substitute(pattern->element(), args));
  }
  Type type = {.kind = pattern->kind,
               .size = pattern->size,
               .decl = pattern->decl,
               .trait = pattern->trait};
  for (const Type* arg : pattern->args) {
    type.args.push_back(Substitute(arg, args));
  }
  return Intern(std::move(type));
}

bool Unify(const Type* pattern, const Type* type,
           llvm::MutableArrayRef<const Type*> args) {
  if (!pattern->is_pattern) return pattern == type;
  if (pattern->Is(TypeKind::kProjection)) return true;
  if (pattern->Is(TypeKind::kParam)) {
    const Type*& arg = args[pattern->size];
    if (!arg) arg = type;
    return arg == type;
  }
  if (!SameConstructor(pattern, type)) return false;
  bool fits = true;
  for (auto [part, arg] : llvm::zip(pattern->args, type->args)) {
    fits &= Unify(part, arg, args);
  }
  return fits;
}

bool CanOverlap(llvm::ArrayRef<const Type*> left,
                llvm::ArrayRef<const Type*> right) {
  OverlapSolver solver;
  return llvm::all_of(llvm::zip(left, right), [&](auto pair) {
    return solver.Unify({std::get<0>(pair), false}, {std::get<1>(pair), true},
                        0);
  });
}

bool Mentions(const Type* pattern, uint32_t position) {
  if (pattern->Is(TypeKind::kParam)) return pattern->size == position;
  return llvm::any_of(pattern->args,
                      [&](const Type* arg) { return Mentions(arg, position); });
}

}  // namespace refract::check
