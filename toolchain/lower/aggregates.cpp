#include "toolchain/lower/aggregates.h"

namespace refract::lower {
namespace {

using mir::TypeKind;

const Layout& LayoutOf(Builder& ir, const mir::Type& type) {
  return ir.unit().layouts.Of(type);
}

Place FieldIn(Builder& ir, const Operand& owner, size_t index) {
  return ir.FieldOf(owner.type, FieldsOf(ir, owner), index);
}

// Optionals, enums and elements -----------------------------------------------

/// The flag of an optional that stays in memory.
Place FlagOf(Builder& ir, const mir::Type& optional, llvm::Value* address) {
  return {ir.Offset(address, LayoutOf(ir, *optional.element).size)};
}

/// The address of an enum's tag.
llvm::Value* StartOf(Builder& ir, const Operand& subject) {
  if (subject.type.kind == TypeKind::kInlineEnum) {
    return ir.Spill(subject.type, subject.value).address;
  }
  return ir.Offset(
      subject.word(),
      ir.unit().layouts.Variants(subject.type).front().OffsetInBlock());
}

void WriteVariant(Builder& ir, const mir::Type& type, size_t variant,
                  llvm::ArrayRef<Operand> fields, llvm::Value* start) {
  ir.Store(*type.element, {ir.getInt(type.variants[variant].number)},
           ir.TagOf(type, start));
  for (auto [index, field] : llvm::enumerate(fields)) {
    ir.Store(field.type, field.value,
             ir.PayloadOf(type, start, variant, index));
  }
}

Value MakeBoxedVariant(Builder& ir, const mir::Type& type, size_t variant,
                       llvm::ArrayRef<Operand> fields, Placement placement) {
  if (fields.empty()) {
    return {ir.unit().data.VariantBlock(type, variant)};
  }
  const Record& record = ir.unit().layouts.Variants(type)[variant];
  llvm::Value* block = NewBlock(ir, type, record.BlockSize(), placement);
  WriteVariant(ir, type, variant, fields,
               ir.Offset(block, record.OffsetInBlock()));
  return {block};
}

/// A view of a new block whose elements are still to be written.
Value NewView(Builder& ir, const mir::Type& type, uint32_t length,
              Placement placement) {
  if (length == 0) {
    return {ir.Null(), ir.getInt32(0), ir.Null()};
  }
  Unit& unit = ir.unit();
  uint64_t size =
      llvm::alignTo(kRefractBufferPrefix + (unit.layouts.Stride(type) * length),
                    static_cast<uint64_t>(kRefractSizeStep));
  llvm::Value* block = NewBlock(ir, type, size, placement);
  ir.StoreWord(ir.getInt32(length), ir.FixedWord(block, kArrayLengthOffset));
  ir.StoreWord(ir.getInt32(SizeClass(size)),
               ir.FixedWord(block, kArraySizeClassOffset));
  return {ir.Offset(block, kRefractBufferPrefix), ir.getInt32(length), block};
}

}  // namespace

Value MakeSome(Builder& ir, const mir::Type& optional, const Operand& held,
               const Place& slot) {
  if (LayoutOf(ir, optional).in_memory) {
    ir.Store(held.type, held.value, slot);
    ir.StoreWord(ir.getInt8(1), FlagOf(ir, optional, slot.address));
    return {slot.address};
  }
  Value value = held.value;
  if (NoneFormOf(optional) == NoneForm::kFlag) {
    value.push_back(ir.getTrue());
  }
  return value;
}

llvm::Value* IsSome(Builder& ir, const Operand& optional) {
  NoneForm form = NoneFormOf(optional.type);
  if (form == NoneForm::kNull) {
    return ir.CreateIsNotNull(optional.word());
  }
  if (form == NoneForm::kStringLength) {
    return ir.CreateIsNotNeg(ir.StringLength(optional.value));
  }
  if (LayoutOf(ir, optional.type).in_memory) {
    return ir.CreateIsNotNull(ir.LoadWord(
        ir.getInt8Ty(), FlagOf(ir, optional.type, optional.word())));
  }
  return optional.value.back();
}

Value Unwrap(Builder& ir, const Operand& optional) {
  Value value = optional.value;
  if (NoneFormOf(optional.type) == NoneForm::kFlag &&
      !LayoutOf(ir, optional.type).in_memory) {
    value.pop_back();
  }
  return value;
}

Value MakeStruct(Builder& ir, const mir::Type& type,
                 llvm::ArrayRef<Operand> fields, Placement placement) {
  Operand made = {type, NewObject(ir, type, placement)};
  for (auto [index, field] : llvm::enumerate(fields)) {
    SetField(ir, made, index, field.value);
  }
  return made.value;
}

llvm::Value* FieldsOf(Builder& ir, const Operand& owner) {
  uint64_t offset = owner.type.kind == TypeKind::kObject
                        ? ir.unit().layouts.Fields(owner.type).OffsetInBlock()
                        : 0;
  return ir.Offset(owner.word(), offset);
}

llvm::Value* BlockOf(const Operand& value) {
  if (value.type.kind == TypeKind::kView) return value.value[kViewBlock];
  return value.type.kind == TypeKind::kFlat ? value.value[kFlatBlock]
                                            : value.word();
}

Value GetField(Builder& ir, const Operand& owner, size_t index) {
  const mir::Field& field = owner.type.fields[index];
  Place place = FieldIn(ir, owner, index);
  if (field.embedded) {
    return {place.address, BlockOf(owner)};
  }
  return ir.Load(*field.type, place);
}

void SetField(Builder& ir, const Operand& owner, size_t index,
              const Value& value) {
  const mir::Field& field = owner.type.fields[index];
  Place place = FieldIn(ir, owner, index);
  if (field.embedded) {
    CopyObject(ir, *field.type, place.address, value[kFlatAddress]);
  } else {
    ir.Store(*field.type, value, place);
  }
}

Value FieldView(Builder& ir, const Operand& owner, size_t index) {
  return ViewOf(ir, *owner.type.fields[index].type,
                FieldIn(ir, owner, index).address, BlockOf(owner));
}

Value MakeVariant(Builder& ir, const mir::Type& type, size_t variant,
                  llvm::ArrayRef<Operand> fields, const Place& slot,
                  Placement placement) {
  if (type.kind == TypeKind::kBoxedEnum) {
    return MakeBoxedVariant(ir, type, variant, fields, placement);
  }
  // The words are read whole, so the bytes that no field covers are defined.
  const Layout& layout = LayoutOf(ir, type);
  Value zeros;
  for (const Part& part : layout.parts) {
    zeros.push_back(llvm::Constant::getNullValue(part.type));
  }
  Place place = layout.in_memory ? slot : ir.Spill(type, zeros);
  WriteVariant(ir, type, variant, fields, place.address);
  return ir.Load(type, place);
}

llvm::Value* GetTag(Builder& ir, const Operand& subject) {
  const mir::Type& tag = *subject.type.element;
  llvm::Type* first = subject.word()->getType();
  if (first->isIntegerTy() && first->getIntegerBitWidth() >= tag.bits) {
    return ir.CreateTrunc(subject.word(), ir.getIntNTy(tag.bits));
  }
  return ir.Load(tag, ir.TagOf(subject.type, StartOf(ir, subject)))[0];
}

Value GetPayload(Builder& ir, const Operand& subject, size_t variant,
                 size_t index) {
  return ir.Load(
      *subject.type.variants[variant].fields[index].type,
      ir.PayloadOf(subject.type, StartOf(ir, subject), variant, index));
}

Value MakeArray(Builder& ir, const mir::Type& type,
                llvm::ArrayRef<Operand> elements, const Place& slot,
                Placement placement) {
  Value made = type.kind == TypeKind::kView
                   ? NewView(ir, type, elements.size(), placement)
                   : Value{slot.address};
  for (auto [index, element] : llvm::enumerate(elements)) {
    ir.Store(element.type, element.value,
             ir.ElementOf(type, made[0], ir.getInt32(index)));
  }
  return made;
}

Value GetElement(Builder& ir, const Operand& container, llvm::Value* index) {
  llvm::Value* data = DataOf(ir, container);
  Place place = ir.ElementOf(container.type, data, index);
  if (HoldsInPlace(container.type)) {
    return {place.address, ir.BufferOf(data)};
  }
  return ir.Load(*container.type.element, place);
}

void SetElement(Builder& ir, const Operand& container, llvm::Value* index,
                const Value& value) {
  const mir::Type& element = *container.type.element;
  Place place = ir.ElementOf(container.type, DataOf(ir, container), index);
  if (HoldsInPlace(container.type)) {
    CopyObject(ir, element, place.address, value[kFlatAddress]);
  } else {
    ir.Store(element, value, place);
  }
}

Value ElementView(Builder& ir, const Operand& container, llvm::Value* index) {
  llvm::Value* data = DataOf(ir, container);
  return ViewOf(ir, *container.type.element,
                ir.ElementOf(container.type, data, index).address,
                container.type.kind == TypeKind::kVec
                    ? ir.BufferOf(data)
                    : container.value[kViewBlock]);
}

Value ViewOf(Builder& ir, const mir::Type& array, llvm::Value* address,
             llvm::Value* block) {
  return {address, ir.getInt32(array.length), block};
}

llvm::Value* DataOf(Builder& ir, const Operand& container) {
  return container.type.kind == TypeKind::kVec
             ? ir.VecData(container.type, container.word())
             : container.value[kViewData];
}

Value CloneFlat(Builder& ir, const mir::Type& type, llvm::Value* source) {
  Value made = NewObject(ir, type);
  CopyObject(ir, type, made[kFlatAddress], source);
  return made;
}

void SwapElements(Builder& ir, const Operand& container, llvm::Value* first,
                  llvm::Value* second) {
  const mir::Type& element = *container.type.element;
  llvm::Value* data = DataOf(ir, container);
  Place one = ir.ElementOf(container.type, data, first);
  Place other = ir.ElementOf(container.type, data, second);
  Place spare =
      ir.Temporary(ir.unit().layouts.Stride(container.type), one.align);
  auto copy = [&](const Place& target, const Place& source) {
    if (HoldsInPlace(container.type)) {
      CopyObject(ir, element, target.address, source.address);
    } else {
      ir.Store(element, ir.Load(element, source), target);
    }
  };
  copy(spare, one);
  copy(one, other);
  copy(other, spare);
}

}  // namespace refract::lower
