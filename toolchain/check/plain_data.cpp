#include "toolchain/check/plain_data.h"

#include <algorithm>
#include <bit>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "toolchain/check/members.h"

namespace refract::check {
namespace {

PlainLayout LayOutNumber(const Context& context, uint32_t bits) {
  auto bytes = static_cast<uint32_t>(llvm::divideCeil(bits, 8));
  uint32_t unit =
      std::min<uint32_t>(std::bit_ceil(bytes), context.target.alignment_128);
  return {.size = llvm::alignTo(bytes, unit),
          .align = unit == 8 ? context.target.alignment_64 : unit};
}

PlainLayout LayOutStruct(Context& context, const Type* type) {
  bool is_packed = type->decl->struct_syntax->is_packed;
  PlainLayout layout;
  for (const Field& field : MembersOf(context, type).fields) {
    const PlainLayout& part = LayoutOf(context, field.type);
    if (!is_packed) {
      layout.align = std::max(layout.align, part.align);
      layout.size = llvm::alignTo(layout.size, part.align);
    }
    layout.offsets.push_back(layout.size);
    layout.size += part.size;
  }
  layout.size = llvm::alignTo(layout.size, layout.align);
  return layout;
}

PlainLayout LayOut(Context& context, const Type* type) {
  switch (type->kind) {
    case TypeKind::kBool:
    case TypeKind::kChar:
    case TypeKind::kInt:
    case TypeKind::kFloat:
      return LayOutNumber(context, type->size);
    case TypeKind::kEnum:
      return LayOutNumber(context,
                          MembersOf(context, type).representation->size);
    case TypeKind::kArray: {
      const PlainLayout& element = LayoutOf(context, type->element());
      return {.size = element.size * type->size, .align = element.align};
    }
    case TypeKind::kStruct:
      return LayOutStruct(context, type);
    default:
      return LayOutNumber(context, context.target.pointer_bits);
  }
}

}  // namespace

bool IsPlainData(Context& context, const Type* type) {
  if (type->Is(TypeKind::kArray)) return type->element()->IsWord();
  return type->IsWord() ||
         (type->Is(TypeKind::kStruct) && MembersOf(context, type).is_flat);
}

bool CheckPlainData(Context& context, const Type* type, Span span) {
  if (IsPlainData(context, type)) return true;
  // A faulty field is what kept its struct from being flat.
  if (type->IsError() ||
      llvm::any_of(type->members.fields,
                   [](const Field& field) { return field.type->IsError(); })) {
    return false;
  }
  context.Error(span, "`{0}` is not plain data", type)
      .Note({},
            "raw memory holds scalars, optional pointers, and arrays and "
            "structs of those");
  return false;
}

bool HasFixedLayout(const Type* type) {
  const ast::StructDecl* syntax =
      type->decl ? type->decl->struct_syntax : nullptr;
  return syntax && (syntax->is_repr_c || syntax->is_packed);
}

const PlainLayout& LayoutOf(Context& context, const Type* type) {
  // The entry comes first, so that a struct which holds itself ends the walk.
  auto [entry, is_new] = context.plain_layouts.try_emplace(type);
  if (is_new) entry->second = LayOut(context, type);
  return entry->second;
}

}  // namespace refract::check
