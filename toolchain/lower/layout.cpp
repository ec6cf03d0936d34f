#include "toolchain/lower/layout.h"

#include <algorithm>

#include "llvm/Support/ErrorHandling.h"

namespace refract::lower {
namespace {

using mir::TypeKind;

/// An inline enum of more words than this stays in memory.
constexpr uint64_t kMaxEnumWords = 4;

llvm::Type* FloatType(llvm::LLVMContext& context, mir::FloatKind kind) {
  switch (kind) {
    case mir::FloatKind::kF16:
    case mir::FloatKind::kBF16:
      return llvm::Type::getInt16Ty(context);
    case mir::FloatKind::kF32:
      return llvm::Type::getFloatTy(context);
    case mir::FloatKind::kF64:
      return llvm::Type::getDoubleTy(context);
    case mir::FloatKind::kF128:
      return llvm::Type::getInt128Ty(context);
  }
  llvm_unreachable("unknown float kind");
}

}  // namespace

uint64_t Record::OffsetInBlock() const {
  return llvm::alignTo(kRefractHeaderSize, align);
}

uint64_t Record::BlockSize() const {
  return llvm::alignTo(OffsetInBlock() + size,
                       std::max(align, llvm::Align(kRefractSizeStep)));
}

NoneForm NoneFormOf(const mir::Type& optional) {
  switch (optional.element->kind) {
    case TypeKind::kPointer:
    case TypeKind::kObject:
    case TypeKind::kFlat:
    case TypeKind::kBoxedEnum:
    case TypeKind::kVec:
    case TypeKind::kSlice:
      return NoneForm::kNull;
    case TypeKind::kString:
      return NoneForm::kStringLength;
    default:
      return NoneForm::kFlag;
  }
}

bool IsSoftFloat(const mir::Type& type) {
  return type.kind == TypeKind::kFloat &&
         type.float_kind != mir::FloatKind::kF32 &&
         type.float_kind != mir::FloatKind::kF64;
}

bool HoldsInPlace(const mir::Type& container) {
  return container.kind == TypeKind::kVec &&
         container.element->kind == TypeKind::kFlat;
}

uint32_t SizeClass(uint64_t block_size) {
  return std::min<uint64_t>(block_size, kRefractLargeClass);
}

const Layout& Layouts::Of(const mir::Type& type) {
  if (auto found = layouts_.find(&type); found != layouts_.end()) {
    return found->second;
  }
  return layouts_.emplace(&type, Compute(type)).first->second;
}

const Record& Layouts::Fields(const mir::Type& type) {
  if (auto found = fields_.find(&type); found != fields_.end()) {
    return found->second;
  }
  Record record;
  Append(record, type.fields, type);
  return fields_.emplace(&type, std::move(record)).first->second;
}

const std::vector<Record>& Layouts::Variants(const mir::Type& type) {
  if (auto found = variants_.find(&type); found != variants_.end()) {
    return found->second;
  }
  const Layout& tag = Of(*type.element);
  std::vector<Record> records(type.variants.size(),
                              Record{.size = tag.size, .align = tag.align});
  llvm::Align align = tag.align;
  for (size_t index = 0; index < records.size(); ++index) {
    Append(records[index], type.variants[index].fields, type);
    align = std::max(align, records[index].align);
  }
  for (Record& record : records) {
    record.align = align;
  }
  return variants_.emplace(&type, std::move(records)).first->second;
}

uint64_t Layouts::Stride(const mir::Type& container) {
  return HoldsInPlace(container) ? Fields(*container.element).size
                                 : Of(*container.element).size;
}

Layout Layouts::Compute(const mir::Type& type) {
  llvm::Type* pointer = llvm::PointerType::getUnqual(context_);
  llvm::Type* i32 = llvm::Type::getInt32Ty(context_);
  llvm::Type* i64 = llvm::Type::getInt64Ty(context_);
  switch (type.kind) {
    case TypeKind::kVoid:
      return {};
    case TypeKind::kBool:
      return Sequence(llvm::Type::getInt1Ty(context_), false);
    case TypeKind::kInt: {
      Layout layout =
          Sequence(llvm::Type::getIntNTy(context_, type.bits), false);
      layout.parts[0].is_signed = type.is_signed;
      return layout;
    }
    case TypeKind::kFloat:
      return Sequence(FloatType(context_, type.float_kind), false);
    case TypeKind::kPointer:
      return Sequence(pointer, false);
    case TypeKind::kString:
      return Sequence({i64, i64}, false);
    case TypeKind::kOptional:
      return ComputeOptional(type);
    case TypeKind::kObject:
    case TypeKind::kBoxedEnum:
    case TypeKind::kVec:
      return Sequence(pointer, true);
    case TypeKind::kFlat:
    case TypeKind::kDyn:
      return Sequence({pointer, pointer}, true);
    case TypeKind::kInlineEnum:
      return ComputeInlineEnum(type);
    case TypeKind::kSlice:
      return Sequence({pointer, i32, i32}, true);
    case TypeKind::kArray:
      return {.size = Limit(Stride(type) * type.length, type),
              .align = Of(*type.element).align,
              .in_memory = true};
    case TypeKind::kView:
      return Sequence({pointer, i32, pointer}, false);
  }
  llvm_unreachable("unknown type kind");
}

Layout Layouts::ComputeOptional(const mir::Type& type) {
  Layout layout = Of(*type.element);
  for (Part& part : layout.parts) {
    part.is_nonnull = false;
  }
  if (NoneFormOf(type) == NoneForm::kFlag) {
    if (!layout.in_memory) {
      layout.parts.push_back({.type = llvm::Type::getInt1Ty(context_),
                              .stored_type = llvm::Type::getInt8Ty(context_),
                              .offset = layout.size});
    }
    layout.size = Limit(layout.size + layout.align.value(), type);
  }
  return layout;
}

Layout Layouts::ComputeInlineEnum(const mir::Type& type) {
  Layout layout;
  for (const Record& variant : Variants(type)) {
    layout.align = variant.align;
    layout.size = std::max(layout.size, alignTo(variant.size, variant.align));
  }
  uint64_t word_size = std::min<uint64_t>(layout.align.value(), 8);
  layout.in_memory = layout.size > kMaxEnumWords * word_size;
  if (!layout.in_memory) {
    llvm::Type* word = llvm::Type::getIntNTy(context_, word_size * 8);
    for (uint64_t offset = 0; offset < layout.size; offset += word_size) {
      layout.parts.push_back({word, word, offset});
    }
  }
  return layout;
}

Layout Layouts::Sequence(llvm::ArrayRef<llvm::Type*> types,
                         bool first_is_nonnull) {
  Layout layout;
  for (llvm::Type* type : types) {
    uint64_t size = data_layout_.getTypeAllocSize(type);
    llvm::Align align = data_layout_.getABITypeAlign(type);
    layout.size = llvm::alignTo(layout.size, align);
    layout.parts.push_back(
        {type,
         type->isIntegerTy() ? llvm::Type::getIntNTy(context_, size * 8) : type,
         layout.size});
    layout.size += size;
    layout.align = std::max(layout.align, align);
  }
  layout.size = llvm::alignTo(layout.size, layout.align);
  layout.parts[0].is_nonnull = first_is_nonnull;
  return layout;
}

void Layouts::Append(Record& record, llvm::ArrayRef<mir::Field> fields,
                     const mir::Type& owner) {
  for (const mir::Field& field : fields) {
    const mir::Type& type = *field.type;
    if (!owner.is_packed) {
      llvm::Align align = field.embedded ? Fields(type).align : Of(type).align;
      record.align = std::max(record.align, align);
      record.size = llvm::alignTo(record.size, align);
    }
    record.offsets.push_back(record.size);
    record.size += field.embedded ? Fields(type).size : Of(type).size;
  }
  record.size = Limit(llvm::alignTo(record.size, record.align), owner);
}

uint64_t Layouts::Limit(uint64_t size, const mir::Type& type) {
  if (size <= kMaxTypeSize) {
    return size;
  }
  if (oversized_ == nullptr) {
    oversized_ = &type;
  }
  return kMaxTypeSize;
}

}  // namespace refract::lower
