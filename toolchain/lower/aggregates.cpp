#include "toolchain/lower/aggregates.h"

namespace refract::lower {
namespace {

using mir::TypeKind;

/// The largest flat struct that is copied field by field.
constexpr uint64_t kMaxFieldwiseSize = 128;

const Layout& LayoutOf(Builder& ir, const mir::Type& type) {
  return ir.unit().layouts.Of(type);
}

// Flat structs ----------------------------------------------------------------

bool HasOnlyScalars(Builder& ir, const mir::Type& flat) {
  return llvm::all_of(flat.fields, [&](const mir::Field& field) {
    return field.embedded ? HasOnlyScalars(ir, *field.type)
                          : !LayoutOf(ir, *field.type).in_memory;
  });
}

/// Visits the fields of a flat struct, and those of the structs embedded in it.
void ForEachScalar(
    Builder& ir, const mir::Type& flat, llvm::Value* address,
    llvm::function_ref<void(const mir::Type&, const Place&)> visit) {
  for (auto [index, field] : llvm::enumerate(flat.fields)) {
    Place place = ir.FieldOf(flat, address, index);
    if (field.embedded) {
      ForEachScalar(ir, *field.type, place.address, visit);
    } else {
      visit(*field.type, place);
    }
  }
}

/// LLVM follows single fields from a store to a load, and can then delete the
/// block of a temporary. Through a copy of bytes it often cannot.
void CopyFlat(Builder& ir, const mir::Type& flat, llvm::Value* target,
              llvm::Value* source) {
  Unit& unit = ir.unit();
  uint64_t size = unit.layouts.Fields(flat).size;
  if (unit.options.level == OptLevel::kO0 || size > kMaxFieldwiseSize ||
      !HasOnlyScalars(ir, flat)) {
    ir.CopyPlain(target, source, size);
    return;
  }
  llvm::SmallVector<Value, 8> scalars;
  ForEachScalar(ir, flat, source, [&](const mir::Type& type, const Place& at) {
    scalars.push_back(ir.Load(type, at));
  });
  const Value* next = scalars.begin();
  ForEachScalar(ir, flat, target, [&](const mir::Type& type, const Place& at) {
    ir.Store(type, *next++, at);
  });
}

/// A reference to a struct whose fields are still to be written.
Value NewStruct(Builder& ir, const mir::Type& type) {
  Unit& unit = ir.unit();
  const Record& record = unit.layouts.Fields(type);
  uint64_t size = record.BlockSize();
  llvm::Value* block =
      type.fields.empty()
          ? unit.data.EmptyBlock()
          : ir.Allocate(size, unit.counting.ShapeFor(ir, type, size));
  if (type.kind == TypeKind::kObject) {
    return {block};
  }
  return {ir.Offset(block, record.OffsetInBlock()), block};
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
                       llvm::ArrayRef<Operand> fields) {
  if (fields.empty()) {
    return {ir.unit().data.VariantBlock(type, variant)};
  }
  const Record& record = ir.unit().layouts.Variants(type)[variant];
  llvm::Value* block = ir.Allocate(record.BlockSize(), ir.getInt32(0));
  WriteVariant(ir, type, variant, fields,
               ir.Offset(block, record.OffsetInBlock()));
  return {block};
}

/// A view of a new block whose elements are still to be written.
Value NewView(Builder& ir, const mir::Type& type, uint32_t length) {
  if (length == 0) {
    return {ir.Null(), ir.getInt32(0), ir.Null()};
  }
  Unit& unit = ir.unit();
  uint64_t size =
      llvm::alignTo(kRefractBufferPrefix + (unit.layouts.Stride(type) * length),
                    static_cast<uint64_t>(kRefractSizeStep));
  llvm::Value* block =
      ir.Allocate(size, unit.counting.ShapeFor(ir, type, size));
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
                 llvm::ArrayRef<Operand> fields) {
  Operand made = {type, NewStruct(ir, type)};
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
    CopyFlat(ir, *field.type, place.address, value[kFlatAddress]);
  } else {
    ir.Store(*field.type, value, place);
  }
}

Value FieldView(Builder& ir, const Operand& owner, size_t index) {
  return ViewOf(ir, *owner.type.fields[index].type,
                FieldIn(ir, owner, index).address, BlockOf(owner));
}

Value MakeVariant(Builder& ir, const mir::Type& type, size_t variant,
                  llvm::ArrayRef<Operand> fields, const Place& slot) {
  if (type.kind == TypeKind::kBoxedEnum) {
    return MakeBoxedVariant(ir, type, variant, fields);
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
                llvm::ArrayRef<Operand> elements, const Place& slot) {
  Value made = type.kind == TypeKind::kView ? NewView(ir, type, elements.size())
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
    CopyFlat(ir, element, place.address, value[kFlatAddress]);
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
  Value made = NewStruct(ir, type);
  CopyFlat(ir, type, made[kFlatAddress], source);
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
      CopyFlat(ir, element, target.address, source.address);
    } else {
      ir.Store(element, ir.Load(element, source), target);
    }
  };
  copy(spare, one);
  copy(one, other);
  copy(other, spare);
}

}  // namespace refract::lower
