#include "toolchain/lower/builder.h"

#include <algorithm>
#include <utility>

#include "llvm/IR/MDBuilder.h"
#include "toolchain/lower/allocation_trace.h"

namespace refract::lower {
namespace {

/// A flat struct inside a packed one is reached through an ordinary reference.
/// No target minds that up to this alignment, but x86 would at 16.
llvm::Align Promised(llvm::Align align) {
  return std::min(align, llvm::Align(8));
}

}  // namespace

Builder::Builder(Unit& unit, llvm::Function* function)
    : IRBuilder(llvm::BasicBlock::Create(function->getContext(), "", function)),
      unit_(unit),
      function_(function) {}

llvm::BasicBlock* Builder::NewBlock(const llvm::Twine& name) {
  return llvm::BasicBlock::Create(getContext(), name, function_,
                                  GetInsertBlock()->getNextNode());
}

void Builder::If(llvm::Value* condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock* after = NewBlock();
  llvm::BasicBlock* then = NewBlock();
  CreateCondBr(condition, then, after);
  SetInsertPoint(then);
  body();
  if (GetInsertBlock()->getTerminator() == nullptr) {
    CreateBr(after);
  }
  SetInsertPoint(after);
}

llvm::Value* Builder::Choose(llvm::Value* condition,
                             llvm::function_ref<llvm::Value*()> then,
                             llvm::function_ref<llvm::Value*()> other) {
  llvm::BasicBlock* after = NewBlock();
  llvm::BasicBlock* other_start = NewBlock();
  llvm::BasicBlock* then_start = NewBlock();
  CreateCondBr(condition, then_start, other_start);
  auto emit = [&](llvm::BasicBlock* start, auto body) {
    SetInsertPoint(start);
    llvm::Value* word = body();
    return std::pair(word, CreateBr(after)->getParent());
  };
  auto [then_word, then_end] = emit(then_start, then);
  auto [other_word, other_end] = emit(other_start, other);
  SetInsertPoint(after);
  llvm::PHINode* chosen = CreatePHI(then_word->getType(), 2);
  chosen->addIncoming(then_word, then_end);
  chosen->addIncoming(other_word, other_end);
  return chosen;
}

// LLVM takes a path that ends in a cold call to be unlikely without being told.
void Builder::StopUnless(llvm::Value* condition,
                         llvm::function_ref<void()> stop) {
  llvm::BasicBlock* after = NewBlock();
  auto* failed = llvm::BasicBlock::Create(getContext(), "", function_);
  CreateCondBr(condition, after, failed);
  SetInsertPoint(failed);
  stop();
  CreateUnreachable();
  SetInsertPoint(after);
}

void Builder::ForEach(llvm::Value* start, llvm::Value* end,
                      llvm::function_ref<void(llvm::Value*)> body) {
  llvm::BasicBlock* before = GetInsertBlock();
  llvm::BasicBlock* head = NewBlock();
  CreateBr(head);
  SetInsertPoint(head);
  llvm::PHINode* index = CreatePHI(getInt32Ty(), 2);
  index->addIncoming(start, before);
  If(CreateICmpSLT(index, end), [&] {
    body(index);
    index->addIncoming(CreateNSWAdd(index, getInt32(1)), GetInsertBlock());
    CreateBr(head);
  });
}

llvm::CallInst* Builder::Call(Runtime function,
                              llvm::ArrayRef<llvm::Value*> args) {
  return CreateCall(Declare(unit_.module, function), args);
}

llvm::IntegerType* Builder::SizeType() {
  return getIntPtrTy(unit_.module.getDataLayout());
}

llvm::ConstantInt* Builder::Size(uint64_t size) {
  return llvm::ConstantInt::get(SizeType(), size);
}

llvm::Value* Builder::ToSize(llvm::Value* count) {
  return CreateZExt(count, SizeType(), "", /*IsNonNeg=*/true);
}

llvm::Value* Builder::Offset(llvm::Value* address, uint64_t bytes) {
  if (bytes == 0) {
    return address;
  }
  return CreateInBoundsPtrAdd(address, Size(bytes));
}

llvm::Constant* Builder::Null() {
  return llvm::ConstantPointerNull::get(getPtrTy());
}

Place Builder::Temporary(uint64_t size, llvm::Align align) {
  llvm::BasicBlock& entry = function_->getEntryBlock();
  llvm::IRBuilder<> top(&entry, last_slot_ == nullptr
                                    ? entry.begin()
                                    : std::next(last_slot_->getIterator()));
  top.SetCurrentDebugLocation({});
  last_slot_ = top.CreateAlloca(llvm::ArrayType::get(getInt8Ty(), size));
  last_slot_->setAlignment(align);
  return {last_slot_, align};
}

Place Builder::Temporary(const mir::Type& type) {
  const Layout& layout = unit_.layouts.Of(type);
  Place place = Temporary(layout.size, layout.align);
  if (layout.parts.size() == 1) {
    last_slot_->setAllocatedType(layout.parts[0].stored_type);
  }
  return place;
}

Place Builder::PartOf(const Place& place, const Part& part) {
  Place inner = place;
  inner.address = Offset(place.address, part.offset);
  inner.align = llvm::commonAlignment(place.align, part.offset);
  return inner;
}

Value Builder::Load(const mir::Type& type, const Place& place) {
  const Layout& layout = unit_.layouts.Of(type);
  if (layout.in_memory) {
    return {place.address};
  }
  Value value;
  for (const Part& part : layout.parts) {
    llvm::LoadInst* load = LoadWord(part.stored_type, PartOf(place, part));
    if (place.is_filled && part.is_nonnull) {
      load->setMetadata(llvm::LLVMContext::MD_nonnull,
                        llvm::MDNode::get(getContext(), {}));
    }
    if (place.is_filled && type.kind == mir::TypeKind::kVec) {
      // Lets the load of a vector's data leave a loop, past an index check.
      auto number = [&](uint64_t number) {
        return llvm::MDNode::get(
            getContext(), llvm::ConstantAsMetadata::get(getInt64(number)));
      };
      load->setMetadata(llvm::LLVMContext::MD_dereferenceable,
                        number(kVecSize));
      load->setMetadata(llvm::LLVMContext::MD_align, number(kRefractSizeStep));
    }
    value.push_back(
        part.type == part.stored_type ? load : CreateTrunc(load, part.type));
  }
  return value;
}

void Builder::Store(const mir::Type& type, const Value& value,
                    const Place& place) {
  const Layout& layout = unit_.layouts.Of(type);
  if (layout.in_memory) {
    CopyPlain(place.address, value[0], layout.size);
    return;
  }
  for (auto [part, word] : llvm::zip_equal(layout.parts, value)) {
    StoreWord(part.type == part.stored_type
                  ? word
                  : CreateIntCast(word, part.stored_type, part.is_signed),
              PartOf(place, part));
  }
}

llvm::LoadInst* Builder::LoadWord(llvm::Type* type, const Place& place) {
  llvm::LoadInst* load =
      CreateAlignedLoad(type, place.address, place.align, place.is_volatile);
  load->setOrdering(place.ordering);
  load->setMetadata(llvm::LLVMContext::MD_tbaa, place.tag);
  return load;
}

void Builder::StoreWord(llvm::Value* word, const Place& place) {
  llvm::StoreInst* store =
      CreateAlignedStore(word, place.address, place.align, place.is_volatile);
  store->setOrdering(place.ordering);
  store->setMetadata(llvm::LLVMContext::MD_tbaa, place.tag);
}

void Builder::CopyPlain(llvm::Value* target, llvm::Value* source,
                        uint64_t size) {
  if (target != source && size != 0) {
    CreateMemCpy(target, {}, source, {}, Size(size))
        ->setMetadata(llvm::LLVMContext::MD_tbaa, unit_.tags.Plain());
  }
}

Place Builder::Spill(const mir::Type& type, const Value& value) {
  const Layout& layout = unit_.layouts.Of(type);
  if (layout.in_memory) {
    return {value[0], layout.align};
  }
  Place place = Temporary(type);
  Store(type, value, place);
  return place;
}

llvm::Value* Builder::Allocate(uint64_t size) {
  llvm::CallInst* block = Call(Runtime::kAllocate, Size(size));
  if (unit_.options.trace != nullptr) unit_.options.trace->Mark(*block, origin);
  return block;
}

void Builder::Free(llvm::Value* block, uint64_t size) {
  Call(Runtime::kFree, {block, getInt32(SizeClass(size))});
}

Place Builder::CountOf(llvm::Value* block) {
  return {block, llvm::Align(kRefractSizeStep), unit_.tags.Count()};
}

Place Builder::FixedWord(llvm::Value* block, uint64_t offset) {
  return {Offset(block, offset), llvm::Align(4), unit_.tags.Shape()};
}

Place Builder::FieldOf(const mir::Type& type, llvm::Value* fields,
                       size_t index) {
  const Record& record = unit_.layouts.Fields(type);
  uint64_t offset = record.offsets[index];
  return {Offset(fields, offset),
          llvm::commonAlignment(Promised(record.align), offset),
          unit_.tags.Field(type, type.fields[index]), /*is_filled=*/true};
}

Place Builder::TagOf(const mir::Type& type, llvm::Value* start) {
  return {
      start, Promised(unit_.layouts.Of(*type.element).align),
      type.kind == mir::TypeKind::kBoxedEnum ? unit_.tags.Shape() : nullptr};
}

Place Builder::PayloadOf(const mir::Type& type, llvm::Value* start,
                         size_t variant, size_t index) {
  const Record& record = unit_.layouts.Variants(type)[variant];
  uint64_t offset = record.offsets[index];
  return {Offset(start, offset),
          llvm::commonAlignment(Promised(record.align), offset),
          TagOf(type, start).tag, /*is_filled=*/true};
}

Place Builder::ElementOf(const mir::Type& container, llvm::Value* data,
                         llvm::Value* index) {
  const mir::Type& element = *container.element;
  llvm::Type* slot =
      llvm::ArrayType::get(getInt8Ty(), unit_.layouts.Stride(container));
  return {CreateInBoundsGEP(slot, data, ToSize(index)),
          Promised(HoldsInPlace(container) ? unit_.layouts.Fields(element).align
                                           : unit_.layouts.Of(element).align),
          unit_.tags.Element(element), /*is_filled=*/true};
}

Place Builder::VecWord(const mir::Type& type, llvm::Value* vec,
                       uint64_t offset) {
  return {Offset(vec, offset),
          llvm::commonAlignment(llvm::Align(kRefractSizeStep), offset),
          unit_.tags.VecWord(type, offset)};
}

llvm::Value* Builder::VecData(const mir::Type& type, llvm::Value* vec) {
  return LoadWord(getPtrTy(), VecWord(type, vec, kVecDataOffset));
}

llvm::Value* Builder::VecCount(const mir::Type& type, llvm::Value* vec,
                               uint64_t offset) {
  llvm::LoadInst* count = LoadWord(getInt32Ty(), VecWord(type, vec, offset));
  count->setMetadata(
      llvm::LLVMContext::MD_range,
      llvm::MDBuilder(getContext())
          .createRange(llvm::APInt(32, 0), llvm::APInt::getSignMask(32)));
  return count;
}

llvm::Value* Builder::BufferOf(llvm::Value* data) {
  return CreateInBoundsPtrAdd(data, CreateNeg(Size(kRefractBufferPrefix)));
}

llvm::Value* Builder::StringLength(const Value& string) {
  return CreateTrunc(string[kStringLow], getInt32Ty());
}

llvm::Value* Builder::HasBuffer(const Value& string) {
  return CreateICmpSGT(StringLength(string), getInt32(kInlineStringLimit));
}

llvm::Value* Builder::StringOffset(const Value& string) {
  return CreateTrunc(CreateLShr(string[kStringLow], 32), getInt32Ty());
}

llvm::Value* Builder::StringBuffer(const Value& string) {
  return CreateIntToPtr(string[kStringHigh], getPtrTy());
}

}  // namespace refract::lower
