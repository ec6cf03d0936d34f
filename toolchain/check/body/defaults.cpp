#include "toolchain/check/body/defaults.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/body/collections.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"

namespace refract::check {
namespace {

class ZeroMaker {
 public:
  ZeroMaker(Body& body, Span span, bool is_left_out)
      : body_(body), make_(body.make), span_(span), is_left_out_(is_left_out) {}

  /// Null if `type` has none.
  Expr* Make(const Type* type) {
    Zero zero = Of(type);
    if (zero.parts <= limits::kDefaultParts) return zero.value;
    return body_.Fail(span_,
                      "the default of `{0}` has over {1} parts, the limit",
                      type, limits::kDefaultParts);
  }

 private:
  struct Zero {
    Expr* value = nullptr;
    /// The nodes that code is made for, which a shared subtree counts anew.
    uint64_t parts = 1;
  };

  Zero Of(const Type* type) {
    // Each evaluation makes a value of its own, so one tree serves every use.
    if (auto [known, is_new] = made_.try_emplace(type); !is_new) {
      return known->second;
    }
    Zero zero = Build(type);
    return made_[type] = zero;
  }

  Zero Build(const Type* type) {
    switch (type->kind) {
      case TypeKind::kError:
        return {make_.Error(span_)};
      case TypeKind::kVec:
        return {MakeVec(body_, type, {}, span_)};
      case TypeKind::kArray:
        return BuildArray(type);
      case TypeKind::kStruct:
        return type->decl->is_handle ? Zero() : BuildStruct(type);
      case TypeKind::kEnum:
        return is_left_out_ ? BuildEnum(type) : Zero();
      case TypeKind::kSlice:
        return is_left_out_ ? BuildSlice(type) : Zero();
      case TypeKind::kPtr:
        return {type->IsTypedPointer() ? nullptr : make_.Zero(type, span_)};
      case TypeKind::kVoid:
      case TypeKind::kView:
      case TypeKind::kDyn:
      case TypeKind::kClosure:
        return {};
      default:
        return {make_.Zero(type, span_)};
    }
  }

  struct Zeros {
    Statements values;
    uint64_t parts = 1;
  };

  std::optional<Zeros> OfEach(llvm::ArrayRef<Field> fields) {
    Zeros zeros;
    for (const Field& field : fields) {
      Zero zero = Of(field.type);
      if (!zero.value) return std::nullopt;
      zeros.values.push_back(zero.value);
      zeros.parts = llvm::SaturatingAdd(zeros.parts, zero.parts);
    }
    return zeros;
  }

  Zero BuildStruct(const Type* type) {
    std::optional<Zeros> zeros = OfEach(MembersOf(body_.context, type).fields);
    if (!zeros) return {};
    auto fields = llvm::to_vector(llvm::seq<uint32_t>(zeros->values.size()));
    return {make_.Struct(type, fields, zeros->values, span_), zeros->parts};
  }

  /// The first variant that can be made of zeros, so not one that holds `type`.
  Zero BuildEnum(const Type* type) {
    const Members& members = MembersOf(body_.context, type);
    for (auto [index, variant] : llvm::enumerate(members.variants)) {
      if (type->IsPlainEnum())
        return {make_.Scalar(type, variant.number, span_)};
      if (std::optional<Zeros> zeros = OfEach(variant.fields)) {
        return {make_.Op(Operation::kVariant, type, zeros->values, span_,
                         static_cast<uint32_t>(index)),
                zeros->parts};
      }
    }
    return {};
  }

  Zero BuildSlice(const Type* type) {
    const Type* vec = body_.types.Container(TypeKind::kVec, type->element());
    return {make_.Op(Operation::kSlice, type,
                     {MakeVec(body_, vec, {}, span_), make_.Int(0, span_),
                      make_.Int(0, span_)},
                     span_)};
  }

  Zero BuildArray(const Type* type) {
    Zero element = Of(type->element());
    if (!element.value) return {};
    const auto* constant = llvm::dyn_cast<ConstantExpr>(element.value);
    if (type->IsValueArray() && constant &&
        (!constant->bits || constant->bits->isZero())) {
      return {make_.Zero(type, span_)};
    }
    uint64_t parts =
        llvm::SaturatingMultiply<uint64_t>(element.parts, type->size);
    if (parts > limits::kDefaultParts) return {make_.Error(span_), parts};
    return {make_.Op(Operation::kArray, type,
                     std::vector<Expr*>(type->size, element.value), span_),
            parts};
  }

  Body& body_;
  TreeBuilder& make_;
  Span span_;
  bool is_left_out_;
  llvm::DenseMap<const Type*, Zero> made_;
};

}  // namespace

Expr* MakeDefault(Body& body, const Type* type, Span span) {
  Expr* value = ZeroMaker(body, span, /*is_left_out=*/false).Make(type);
  return value ? value : body.Fail(span, "`{0}` has no `default`", type);
}

Expr* FindZero(Body& body, const Type* type, Span span) {
  return ZeroMaker(body, span, /*is_left_out=*/true).Make(type);
}

bool StartsEmpty(const Type* type) {
  return type->Is(TypeKind::kVec) || IsLibraryType(type, "HashMap") ||
         IsLibraryType(type, "HashSet");
}

Expr* MakeInitial(Body& body, const Type* type, Span span) {
  if (StartsEmpty(type)) return MakeDefault(body, type, span);
  if (!type->Is(TypeKind::kArray)) return nullptr;
  const Type* innermost = type;
  while (innermost->Is(TypeKind::kArray)) innermost = innermost->element();
  if (Expr* zeros = innermost->WithoutOptional()->IsScalar()
                        ? FindZero(body, type, span)
                        : nullptr) {
    return zeros;
  }
  return body.Fail(span, "`{0}` has no zero, so this array needs a value",
                   innermost);
}

}  // namespace refract::check
