#include "toolchain/mir/type_table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "toolchain/check/entities.h"

namespace refract::mir {
namespace {

std::string ContainerName(const Type& container, const std::string& element) {
  switch (container.kind) {
    case TypeKind::kOptional:
      return element + "?";
    case TypeKind::kVec:
      return "Vec<" + element + ">";
    case TypeKind::kSlice:
      return "Slice<" + element + ">";
    case TypeKind::kArray:
      return "Array<" + element + ", " + std::to_string(container.length) + ">";
    default:
      return "[" + element + "]";
  }
}

FloatKind FloatKindOf(check::FloatKind kind) {
  switch (kind) {
    case check::FloatKind::kF16:
      return FloatKind::kF16;
    case check::FloatKind::kBF16:
      return FloatKind::kBF16;
    case check::FloatKind::kF32:
      return FloatKind::kF32;
    case check::FloatKind::kF64:
      return FloatKind::kF64;
    case check::FloatKind::kF128:
      return FloatKind::kF128;
  }
  llvm_unreachable("unknown float kind");
}

}  // namespace

const Type* TypeTable::Of(const check::Type* type) {
  if (const Type* known = converted_.lookup(type)) return known;
  const Type* made = Convert(type);
  converted_[type] = made;
  return made;
}

const Type* TypeTable::Integer(unsigned bits, bool is_signed) {
  return Simple(
      TypeKind::kInt,
      {.kind = check::TypeKind::kInt, .size = bits, .is_signed = is_signed});
}

const Type* TypeTable::Vec(const Type* element) {
  return Container(TypeKind::kVec, element);
}

const Type* TypeTable::View(const Type* element) {
  return Container(TypeKind::kView, element);
}

const Type* TypeTable::Convert(const check::Type* source) {
  switch (source->kind) {
    case check::TypeKind::kError:
    case check::TypeKind::kParam:
    case check::TypeKind::kProjection:
    case check::TypeKind::kVoid:
      return Simple(TypeKind::kVoid, *store_.Void());
    case check::TypeKind::kBool:
      return Simple(TypeKind::kBool, *source);
    case check::TypeKind::kChar:
    case check::TypeKind::kInt:
      return Simple(TypeKind::kInt, *source);
    case check::TypeKind::kFloat:
      return Simple(TypeKind::kFloat, *source);
    case check::TypeKind::kPtr:
      return Simple(TypeKind::kPointer, *store_.Ptr());
    case check::TypeKind::kString:
      return Simple(TypeKind::kString, *source);
    case check::TypeKind::kDyn:
      return Simple(TypeKind::kDyn, *source);
    case check::TypeKind::kOptional:
      return Container(TypeKind::kOptional, Of(source->element()));
    case check::TypeKind::kVec:
      return Vec(Of(source->element()));
    case check::TypeKind::kSlice:
      // The module needs the type of the vector that a slice holds too.
      return Container(TypeKind::kSlice, Vec(Of(source->element()))->element);
    case check::TypeKind::kArray:
    case check::TypeKind::kView:
      return source->IsValueArray()
                 ? Container(TypeKind::kArray, Of(source->element()),
                             source->size)
                 : View(Of(source->element()));
    case check::TypeKind::kStruct:
    case check::TypeKind::kClosure:
      return Struct(source);
    case check::TypeKind::kEnum:
      return Enum(source);
  }
  llvm_unreachable("unknown type kind");
}

const Type* TypeTable::Simple(TypeKind kind, const check::Type& source) {
  std::string unique_name = check::UniqueNameOf(&source);
  const Type*& known = simple_[unique_name];
  if (!known) {
    known = &module_.types.emplace_back(
        Type{.kind = kind,
             .name = check::NameOf(&source),
             .unique_name = std::move(unique_name),
             .is_counted = kind == TypeKind::kString,
             .bits = source.size,
             .is_signed = source.is_signed,
             .is_char = source.Is(check::TypeKind::kChar),
             .float_kind = FloatKindOf(source.float_kind)});
  }
  return known;
}

const Type* TypeTable::Container(TypeKind kind, const Type* element,
                                 uint32_t length) {
  const Type*& known = containers_[{kind, element, length}];
  if (!known) {
    Type& type = module_.types.emplace_back(
        Type{.kind = kind, .element = element, .length = length});
    type.name = ContainerName(type, element->name);
    type.unique_name = ContainerName(type, element->unique_name);
    bool is_in_place = kind == TypeKind::kOptional || kind == TypeKind::kArray;
    type.is_counted = !is_in_place || element->is_counted;
    known = &type;
  }
  return known;
}

const Type* TypeTable::Struct(const check::Type* source) {
  Type& type = Declare(
      source->members.is_flat ? TypeKind::kFlat : TypeKind::kObject, source);
  type.is_packed = source->decl && source->decl->struct_syntax->is_packed;
  type.is_handle = source->decl && source->decl->is_handle;
  type.fields = FieldsOf(source->members.fields,
                         /*may_embed=*/source->Is(check::TypeKind::kStruct));
  return &type;
}

// An enum counts as boxed while its payloads are converted. One that meets
// itself among them therefore holds a reference, and stays boxed.
const Type* TypeTable::Enum(const check::Type* source) {
  const check::Members& members = source->members;
  Type& type = Declare(TypeKind::kBoxedEnum, source);
  bool holds_reference = false;
  for (const check::Variant& variant : members.variants) {
    type.variants.push_back({variant.name.str(), variant.number,
                             FieldsOf(variant.fields, /*may_embed=*/false)});
    holds_reference |=
        llvm::any_of(type.variants.back().fields,
                     [](const Field& field) { return field.type->is_counted; });
  }

  const Type* tag = members.representation ? Of(members.representation) : Int();
  type.is_counted = holds_reference;
  if (source->IsPlainEnum()) {
    type.kind = TypeKind::kInt;
    type.bits = tag->bits;
    type.is_signed = tag->is_signed;
  } else {
    type.kind = holds_reference ? TypeKind::kBoxedEnum : TypeKind::kInlineEnum;
    type.element = tag;
  }
  return &type;
}

Type& TypeTable::Declare(TypeKind kind, const check::Type* source) {
  Type& type = module_.types.emplace_back(
      Type{.kind = kind,
           .name = check::NameOf(source),
           .unique_name = check::UniqueNameOf(source),
           .is_counted = true});
  converted_[source] = &type;
  return type;
}

std::vector<Field> TypeTable::FieldsOf(llvm::ArrayRef<check::Field> fields,
                                       bool may_embed) {
  std::vector<Field> converted;
  for (const check::Field& field : fields) {
    const Type* type = Of(field.type);
    converted.push_back(
        {.name = field.name.str(),
         .type = type,
         .embedded = may_embed && type->kind == TypeKind::kFlat});
  }
  return converted;
}

}  // namespace refract::mir
