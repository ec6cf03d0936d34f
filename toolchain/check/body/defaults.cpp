#include "toolchain/check/body/defaults.h"

#include <cstdint>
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
  ZeroMaker(Body& body, Span span, bool with_enums)
      : body_(body), make_(body.make), span_(span), with_enums_(with_enums) {}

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
      case TypeKind::kEnum: {
        const Members& members = MembersOf(body_.context, type);
        if (!with_enums_ || !type->IsPlainEnum() || members.variants.empty()) {
          return {};
        }
        return {make_.Scalar(type, members.variants.front().number, span_)};
      }
      case TypeKind::kPtr:
        return {type->IsTypedPointer() ? nullptr : make_.Zero(type, span_)};
      case TypeKind::kVoid:
      case TypeKind::kSlice:
      case TypeKind::kView:
      case TypeKind::kDyn:
      case TypeKind::kClosure:
        return {};
      default:
        return {make_.Zero(type, span_)};
    }
  }

  Zero BuildStruct(const Type* type) {
    Statements values;
    uint64_t parts = 1;
    for (const Field& field : MembersOf(body_.context, type).fields) {
      Zero zero = Of(field.type);
      if (!zero.value) return {};
      values.push_back(zero.value);
      parts = llvm::SaturatingAdd(parts, zero.parts);
    }
    auto fields = llvm::to_vector(llvm::seq<uint32_t>(values.size()));
    return {make_.Struct(type, fields, values, span_), parts};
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
  bool with_enums_;
  llvm::DenseMap<const Type*, Zero> made_;
};

}  // namespace

Expr* MakeDefault(Body& body, const Type* type, Span span) {
  Expr* value = ZeroMaker(body, span, /*with_enums=*/false).Make(type);
  return value ? value : body.Fail(span, "`{0}` has no `default`", type);
}

Expr* FindZero(Body& body, const Type* type, Span span) {
  return ZeroMaker(body, span, /*with_enums=*/true).Make(type);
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
