#include "toolchain/lower/debug_types.h"

#include <algorithm>

#include "llvm/ADT/APSInt.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/ErrorHandling.h"

namespace refract::lower {
namespace {

namespace dwarf = llvm::dwarf;
using mir::TypeKind;

constexpr uint64_t kByte = 8;

/// The size of what a reference to a struct, enum or vector points to.
uint64_t ContentsSize(Layouts& layouts, const mir::Type& type) {
  switch (type.kind) {
    case TypeKind::kFlat:
      return layouts.Fields(type).size;
    case TypeKind::kObject:
      return layouts.Fields(type).BlockSize();
    case TypeKind::kBoxedEnum: {
      uint64_t size = 0;
      for (const Record& record : layouts.Variants(type)) {
        size = std::max(size, record.BlockSize());
      }
      return size;
    }
    default:
      return kVecSize;
  }
}

}  // namespace

llvm::DIType* DebugTypes::Of(const mir::Type& type) {
  if (llvm::DIType* known = types_.lookup(&type)) {
    return known;
  }
  llvm::DIType* described = Describe(type);
  types_[&type] = described;
  return described;
}

llvm::DIType* DebugTypes::Describe(const mir::Type& type) {
  uint64_t size = unit_.layouts.Of(type).size;
  switch (type.kind) {
    case TypeKind::kVoid:
      return nullptr;
    case TypeKind::kBool:
      return builder_.createBasicType(type.name, kByte, dwarf::DW_ATE_boolean);
    case TypeKind::kInt:
      return Integer(type, size);
    case TypeKind::kFloat:
      return Float(type);
    case TypeKind::kPointer:
      return Pointer(nullptr);
    case TypeKind::kString:
      return String(type);
    case TypeKind::kOptional:
      return Optional(type);
    case TypeKind::kObject:
    case TypeKind::kBoxedEnum:
    case TypeKind::kVec:
    // The block is left out, so that `point.x` means what it does in source.
    case TypeKind::kFlat:
      return Pointer(Contents(type));
    case TypeKind::kInlineEnum:
      return Fill(NewStruct(type.name, size), VariantsOf(type, 0));
    case TypeKind::kSlice:
      return Parts(type, {{"vec", Pointer(Contents(type))},
                          {"offset", Int()},
                          {"length", Int()}});
    case TypeKind::kArray:
      return Array(Of(*type.element), type.length, size);
    case TypeKind::kView:
      return Parts(type, {{"data", Pointer(Of(*type.element))},
                          {"length", Int()},
                          {"block", Pointer(nullptr)}});
    case TypeKind::kDyn:
      return Parts(
          type, {{"value", Pointer(nullptr)}, {"methods", Pointer(nullptr)}});
  }
  llvm_unreachable("unknown type kind");
}

llvm::DIType* DebugTypes::Integer(const mir::Type& type, uint64_t size) {
  uint64_t bits = size * kByte;
  unsigned encoding =
      type.is_signed ? dwarf::DW_ATE_signed : dwarf::DW_ATE_unsigned;
  llvm::DIType* number = builder_.createBasicType(
      type.name, bits, type.is_char ? dwarf::DW_ATE_unsigned_char : encoding);
  if (type.variants.empty()) {
    return number;
  }
  llvm::SmallVector<llvm::Metadata*> variants;
  for (const mir::Variant& variant : type.variants) {
    variants.push_back(builder_.createEnumerator(
        variant.name, llvm::APSInt(variant.number, !type.is_signed)));
  }
  return builder_.createEnumerationType(
      nullptr, type.name, nullptr, 0, bits, /*AlignInBits=*/0,
      builder_.getOrCreateArray(variants), number);
}

// Debuggers tell the formats of one size apart by C's names for them.
llvm::DIType* DebugTypes::Float(const mir::Type& type) {
  uint64_t bits = unit_.layouts.Of(type).size * kByte;
  llvm::StringRef name = type.name;
  if (type.float_kind == mir::FloatKind::kBF16) {
    name = "__bf16";
  } else if (type.float_kind == mir::FloatKind::kF128) {
    name = "_Float128";
  }
  return builder_.createBasicType(name, bits, dwarf::DW_ATE_float);
}

// `text` is good up to 12 bytes, and `buffer->bytes + offset` beyond.
llvm::DIType* DebugTypes::String(const mir::Type& type) {
  llvm::DIType* byte =
      builder_.createBasicType("Char", kByte, dwarf::DW_ATE_unsigned_char);
  llvm::DIType* buffer =
      Fill(NewStruct("StringBuffer", kRefractBufferPrefix),
           {{"bytes", Array(byte, 0, 0), kRefractBufferPrefix}});
  return Fill(NewStruct(type.name, unit_.layouts.Of(type).size),
              {{"length", Int(), 0},
               {"text", Array(byte, kInlineStringLimit, kInlineStringLimit), 4},
               {"offset", Int(), 4},
               {"buffer", Pointer(buffer), 8}});
}

llvm::DIType* DebugTypes::Optional(const mir::Type& type) {
  llvm::DIType* held = Of(*type.element);
  if (NoneFormOf(type) != NoneForm::kFlag) {
    return held;
  }
  return Fill(NewStruct(type.name, unit_.layouts.Of(type).size),
              {{"value", held, 0},
               {"present",
                builder_.createBasicType("Bool", kByte, dwarf::DW_ATE_boolean),
                unit_.layouts.Of(*type.element).size}});
}

// Every recursive type passes through here, so the struct is entered before its
// members are described.
llvm::DIType* DebugTypes::Contents(const mir::Type& type) {
  if (llvm::DIType* known = contents_.lookup(&type)) {
    return known;
  }
  Layouts& layouts = unit_.layouts;
  llvm::DICompositeType* contents =
      NewStruct(type.name, ContentsSize(layouts, type));
  contents_[&type] = contents;
  switch (type.kind) {
    case TypeKind::kFlat:
      return Fill(contents, FieldsOf(type.fields, layouts.Fields(type), 0));
    case TypeKind::kObject:
      return Fill(contents, FieldsOf(type.fields, layouts.Fields(type),
                                     layouts.Fields(type).OffsetInBlock()));
    case TypeKind::kBoxedEnum:
      return Fill(
          contents,
          VariantsOf(type, layouts.Variants(type).front().OffsetInBlock()));
    default:
      return Fill(contents, VecWordsOf(*type.element));
  }
}

DebugTypes::Members DebugTypes::FieldsOf(llvm::ArrayRef<mir::Field> fields,
                                         const Record& record, uint64_t start) {
  Members members;
  for (auto [field, offset] : llvm::zip_equal(fields, record.offsets)) {
    members.push_back({field.name,
                       field.embedded ? Contents(*field.type) : Of(*field.type),
                       start + offset});
  }
  return members;
}

// The variants overlap one another and the tag, which says which one is good.
DebugTypes::Members DebugTypes::VariantsOf(const mir::Type& type,
                                           uint64_t start) {
  mir::Type tag = *type.element;
  tag.name = type.name + ".tag";
  tag.variants = type.variants;
  Members members = {
      {"tag", Integer(tag, unit_.layouts.Of(*type.element).size), start}};
  for (auto [variant, record] :
       llvm::zip_equal(type.variants, unit_.layouts.Variants(type))) {
    if (!variant.fields.empty()) {
      members.push_back({variant.name,
                         Fill(NewStruct("", record.size),
                              FieldsOf(variant.fields, record, 0)),
                         start});
    }
  }
  return members;
}

DebugTypes::Members DebugTypes::VecWordsOf(const mir::Type& element) {
  llvm::DIType* slot =
      element.kind == TypeKind::kFlat ? Contents(element) : Of(element);
  return {{"data", Pointer(slot), kVecDataOffset},
          {"length", Int(), kVecLengthOffset},
          {"capacity", Int(), kVecCapacityOffset}};
}

llvm::DIType* DebugTypes::Parts(const mir::Type& type, Members members) {
  const Layout& layout = unit_.layouts.Of(type);
  for (auto [member, part] : llvm::zip_equal(members, layout.parts)) {
    member.offset = part.offset;
  }
  return Fill(NewStruct(type.name, layout.size), members);
}

llvm::DIType* DebugTypes::Int() {
  return builder_.createBasicType("Int", 32, dwarf::DW_ATE_signed);
}

llvm::DIType* DebugTypes::Pointer(llvm::DIType* pointee) {
  return builder_.createPointerType(pointee, unit_.target.pointer_bits);
}

llvm::DIType* DebugTypes::Array(llvm::DIType* element, uint64_t length,
                                uint64_t size) {
  llvm::Metadata* range =
      builder_.getOrCreateSubrange(0, static_cast<int64_t>(length));
  return builder_.createArrayType(size * kByte, /*AlignInBits=*/0, element,
                                  builder_.getOrCreateArray(range));
}

// A distinct node keeps its address when its members are filled in.
llvm::DICompositeType* DebugTypes::NewStruct(llvm::StringRef name,
                                             uint64_t size) {
  return llvm::MDNode::replaceWithDistinct(
      llvm::TempDICompositeType(builder_.createReplaceableCompositeType(
          dwarf::DW_TAG_structure_type, name, nullptr, nullptr, 0,
          /*RuntimeLang=*/0, size * kByte, /*AlignInBits=*/0,
          llvm::DINode::FlagZero)));
}

llvm::DIType* DebugTypes::Fill(llvm::DICompositeType* composite,
                               llvm::ArrayRef<Member> members) {
  llvm::SmallVector<llvm::Metadata*> elements;
  for (const Member& member : members) {
    elements.push_back(builder_.createMemberType(
        composite, member.name, nullptr, 0, member.type->getSizeInBits(),
        /*AlignInBits=*/0, member.offset * kByte, llvm::DINode::FlagZero,
        member.type));
  }
  builder_.replaceArrays(composite, builder_.getOrCreateArray(elements));
  return composite;
}

}  // namespace refract::lower
