#include "toolchain/lower/objects.h"

namespace refract::lower {
namespace {

using mir::Storage;
using mir::TypeKind;

/// The largest flat struct that is copied field by field.
constexpr uint64_t kMaxFieldwiseSize = 128;

bool HasOnlyScalars(Builder& ir, const mir::Type& flat) {
  return llvm::all_of(flat.fields, [&](const mir::Field& field) {
    return field.embedded ? HasOnlyScalars(ir, *field.type)
                          : !ir.unit().layouts.Of(*field.type).in_memory;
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

void CopyFields(Builder& ir, const mir::Type& type, llvm::Value* target,
                llvm::Value* source) {
  uint64_t start = ir.unit().layouts.Fields(type).OffsetInBlock();
  for (auto [index, field] : llvm::enumerate(type.fields)) {
    Place to = ir.FieldOf(type, ir.Offset(target, start), index);
    Place from = ir.FieldOf(type, ir.Offset(source, start), index);
    if (field.embedded) {
      CopyFlat(ir, *field.type, to.address, from.address);
    } else {
      ir.Store(*field.type, ir.Load(*field.type, from), to);
    }
  }
}

void CopyVec(Builder& ir, const mir::Type& type, llvm::Value* target,
             llvm::Value* source) {
  ir.StoreWord(ir.VecData(type, source),
               ir.VecWord(type, target, kVecDataOffset));
  for (uint64_t offset : {kVecLengthOffset, kVecCapacityOffset}) {
    ir.StoreWord(ir.VecCount(type, source, offset),
                 ir.VecWord(type, target, offset));
  }
}

}  // namespace

llvm::Value* NewBlock(Builder& ir, const mir::Type& type, uint64_t size,
                      Placement placement) {
  if (placement.storage == Storage::kFrame) {
    // As the allocator would align it.
    llvm::Align align =
        llvm::commonAlignment(llvm::Align(kRefractBufferPrefix), size);
    return ir.Temporary(size, align).address;
  }
  auto allocate = [&] { return ir.Allocate(size); };
  llvm::Value* block =
      placement.storage == Storage::kHeap
          ? allocate()
          : ir.Choose(ir.CreateIsNull(placement.recycled), allocate,
                      [&] { return placement.recycled; });
  ir.StoreWord(ir.getInt32(1), ir.CountOf(block));
  ir.StoreWord(ir.unit().counting.ShapeFor(ir, type, size),
               ir.FixedWord(block, kShapeOffset));
  return block;
}

Value NewObject(Builder& ir, const mir::Type& type, Placement placement) {
  if (type.kind == TypeKind::kVec) {
    return {NewBlock(ir, type, kVecSize, placement)};
  }
  const Record& record = ir.unit().layouts.Fields(type);
  if (type.kind == TypeKind::kFlat && placement.storage == Storage::kFrame) {
    return {ir.Temporary(record.size, record.align).address, ir.Null()};
  }
  llvm::Value* block = type.fields.empty()
                           ? ir.unit().data.EmptyBlock()
                           : NewBlock(ir, type, record.BlockSize(), placement);
  if (type.kind == TypeKind::kObject) return {block};
  return {ir.Offset(block, record.OffsetInBlock()), block};
}

void CopyObject(Builder& ir, const mir::Type& type, llvm::Value* target,
                llvm::Value* source) {
  if (type.kind == TypeKind::kFlat) {
    CopyFlat(ir, type, target, source);
  } else if (type.kind == TypeKind::kVec) {
    CopyVec(ir, type, target, source);
  } else {
    CopyFields(ir, type, target, source);
  }
}

}  // namespace refract::lower
