#include "toolchain/lower/counting.h"

#include <utility>

#include "llvm/Support/ErrorHandling.h"
#include "toolchain/lower/builder.h"
#include "toolchain/lower/cycles.h"
#include "toolchain/lower/unit.h"
#include "toolchain/mir/cycles.h"

namespace refract::lower {
namespace {

using mir::TypeKind;

llvm::Value* BlockOf(const mir::Type& type, const Value& value) {
  switch (type.kind) {
    case TypeKind::kFlat:
      return value[kFlatBlock];
    case TypeKind::kView:
      return value[kViewBlock];
    default:
      return value[0];
  }
}

bool HoldsReference(const mir::Field& field) {
  return !field.embedded && field.type->is_counted;
}

/// Whether a flat reference or a view can point into the field.
bool IsInterior(const mir::Field& field) {
  return field.embedded || field.type->kind == TypeKind::kArray;
}

/// With threads, a count of one means that all which others did has happened.
llvm::Value* LoadCount(Builder& ir, llvm::Value* block,
                       llvm::AtomicOrdering ordering) {
  Place count = ir.CountOf(block);
  if (ir.unit().options.threads) count.ordering = ordering;
  return ir.LoadWord(ir.getInt32Ty(), count);
}

/// Gives the count as it was.
llvm::Value* AddAtomically(Builder& ir, llvm::Value* block, int32_t change,
                           llvm::AtomicOrdering ordering) {
  return ir.CreateAtomicRMW(
      llvm::AtomicRMWInst::Add, block,
      llvm::ConstantInt::getSigned(ir.getInt32Ty(), change), llvm::MaybeAlign(),
      ordering);
}

void CountUp(Builder& ir, llvm::Value* block) {
  llvm::Value* count = LoadCount(ir, block, llvm::AtomicOrdering::Monotonic);
  ir.If(ir.CreateICmpSGT(count, ir.getInt32(0)), [&] {
    if (ir.unit().options.threads) {
      AddAtomically(ir, block, 1, llvm::AtomicOrdering::Monotonic);
    } else {
      ir.StoreWord(ir.CreateAdd(count, ir.getInt32(1)), ir.CountOf(block));
    }
  });
}

/// Whether the enum in `block` is one of the variants next to `variant` that
/// are as large as it is. Only a run of them takes a single comparison.
llvm::Value* HasSizeOf(Builder& ir, const mir::Type& type, llvm::Value* block,
                       size_t variant) {
  const std::vector<Record>& records = ir.unit().layouts.Variants(type);
  auto continues = [&](size_t low, size_t high) {
    return records[low].BlockSize() == records[high].BlockSize() &&
           type.variants[low].number + 1 == type.variants[high].number;
  };
  size_t first = variant;
  size_t last = variant;
  while (first > 0 && continues(first - 1, first)) --first;
  while (last + 1 < records.size() && continues(last, last + 1)) ++last;

  llvm::Value* start = ir.Offset(block, records.front().OffsetInBlock());
  llvm::Value* tag = ir.Load(*type.element, ir.TagOf(type, start))[0];
  const llvm::APInt& lowest = type.variants[first].number;
  return ir.CreateICmpULE(ir.CreateSub(tag, ir.getInt(lowest)),
                          ir.getInt(type.variants[last].number - lowest));
}

}  // namespace

void Counting::Retain(Builder& ir, const mir::Type& type, const Value& value) {
  if (!type.is_counted) {
    return;
  }
  const mir::Type& held = mir::Referent(type);
  if (held.kind == TypeKind::kString) {
    ir.CreateCall(RetainString(), {value[kStringLow], value[kStringHigh]});
  } else {
    ir.CreateCall(RetainBlock(), BlockOf(held, value));
  }
}

void Counting::Release(Builder& ir, const mir::Type& type, const Value& value) {
  if (!type.is_counted) {
    return;
  }
  const mir::Type& held = mir::Referent(type);
  llvm::Value* budget = open_.empty() ? ir.getInt32(kRefractDestroyBudget)
                                      : open_.back().inner_budget;
  switch (held.kind) {
    case TypeKind::kString:
      ir.CreateCall(ReleaseString(), {value[kStringLow], value[kStringHigh]});
      break;
    case TypeKind::kFlat:
    case TypeKind::kView:
      if (!open_.empty()) {
        recursive_.insert(open_.back().type);
      }
      ir.CreateCall(ReleaseShaped(), {BlockOf(held, value), budget});
      break;
    case TypeKind::kSlice:
      ir.CreateCall(ReleaseTyped(VecOf(held)), {value[kSliceVec], budget});
      break;
    default:
      ir.CreateCall(ReleaseTyped(held), {value[0], budget});
      break;
  }
}

llvm::Value* Counting::Recycle(Builder& ir, const mir::Type& type,
                               llvm::Value* block, size_t variant) {
  const mir::Type& held = mir::Referent(type);
  Place kept = ir.Temporary(unit_.address_type);
  ir.StoreWord(ir.Null(), kept);
  auto destroy = [&] {
    ClearOfSuspicion(ir, held, block);
    ir.CreateCall(Emptier(held), block);
    ir.StoreWord(block, kept);
  };
  auto destroy_variant = [&] {
    llvm::Value* fits = HasSizeOf(ir, held, block, variant);
    ir.If(fits, destroy);
    ir.If(ir.CreateNot(fits), [&] {
      ir.CreateCall(Destroy(held), {block, ir.getInt32(kRefractDestroyBudget)});
    });
  };
  ir.If(ir.CreateIsNotNull(block), [&] {
    if (held.kind == TypeKind::kBoxedEnum) {
      CountDown(ir, block, destroy_variant);
    } else {
      CountDown(ir, block, destroy);
    }
  });
  return ir.LoadWord(ir.getPtrTy(), kept);
}

void Counting::Empty(Builder& ir, const mir::Type& type, const Value& value) {
  ir.CreateCall(Emptier(type), BlockOf(type, value));
}

void Counting::ReleaseElements(Builder& ir, const mir::Type& container,
                               llvm::Value* data, llvm::Value* start,
                               llvm::Value* end) {
  const mir::Type& element = *container.element;
  if (element.is_counted && !HoldsInPlace(container)) {
    ir.ForEach(start, end, [&](llvm::Value* index) {
      Release(ir, element,
              ir.Load(element, ir.ElementOf(container, data, index)));
    });
  }
}

void Counting::Keep(Builder& ir, const mir::Type& type, llvm::Value* block) {
  // The block of anything else has a shape that says how to destroy it.
  bool is_typed = type.kind == TypeKind::kObject;
  ir.Call(Runtime::kKeep, {block, is_typed ? Destroy(type) : ir.Null()});
}

llvm::Value* Counting::ShapeFor(Builder& ir, const mir::Type& type,
                                uint64_t size) {
  if (type.kind == TypeKind::kVec || type.kind == TypeKind::kBoxedEnum) {
    return ir.getInt32(0);
  }
  bool is_view = type.kind == TypeKind::kView;
  if (is_view ? !type.element->is_counted
              : llvm::none_of(type.fields, HoldsReference)) {
    return ir.getInt32(SizeClass(size));
  }
  if (!is_view && llvm::none_of(type.fields, IsInterior)) {
    return ir.getInt32(0);
  }

  if (!destroy_addresses_.contains(&type)) {
    llvm::Constant* address =
        unit_.data.NewConstant(Destroy(type), llvm::Align(8), "shape");
    destroy_addresses_[&type] = address;
  }
  auto low_bits = [&](llvm::Value* address) {
    return ir.CreatePtrToInt(address, ir.getInt32Ty());
  };
  llvm::Value* distance = ir.CreateSub(
      low_bits(destroy_addresses_[&type]),
      low_bits(DeclareRuntimeData(unit_.module, kShapeOriginSymbol)));
  return ir.CreateAdd(distance, ir.getInt32(kRefractShapeHasDestroy));
}

const mir::Type& Counting::VecOf(const mir::Type& slice) {
  auto [entry, is_new] = slice_vecs_.try_emplace(&slice, slice);
  if (is_new) {
    entry->second.kind = TypeKind::kVec;
  }
  return entry->second;
}

// Helpers ---------------------------------------------------------------------

llvm::Function* Counting::NewHelper(const llvm::Twine& name,
                                    llvm::ArrayRef<llvm::Type*> params) {
  llvm::Function* helper = unit_.DefineFunction(
      llvm::FunctionType::get(llvm::Type::getVoidTy(unit_.module.getContext()),
                              params, /*isVarArg=*/false),
      llvm::Function::InternalLinkage, "refract." + name);
  if (unit_.options.level != OptLevel::kO0 && !helper->hasOptSize()) {
    helper->addFnAttr(llvm::Attribute::AlwaysInline);
  }
  return helper;
}

llvm::Function* Counting::RetainBlock() {
  if (retain_block_ == nullptr) {
    retain_block_ = NewHelper(
        "retain", llvm::PointerType::getUnqual(unit_.module.getContext()));
    Builder ir(unit_, retain_block_);
    llvm::Value* block = retain_block_->getArg(0);
    ir.If(ir.CreateIsNotNull(block), [&] { CountUp(ir, block); });
    ir.CreateRetVoid();
  }
  return retain_block_;
}

llvm::Function* Counting::RetainString() {
  if (retain_string_ == nullptr) {
    llvm::Type* word = llvm::Type::getInt64Ty(unit_.module.getContext());
    retain_string_ = NewHelper("retain_string", {word, word});
    Builder ir(unit_, retain_string_);
    Value string = {retain_string_->getArg(0), retain_string_->getArg(1)};
    ir.If(ir.HasBuffer(string), [&] { CountUp(ir, ir.StringBuffer(string)); });
    ir.CreateRetVoid();
  }
  return retain_string_;
}

llvm::Function* Counting::ReleaseString() {
  if (release_string_ == nullptr) {
    llvm::Type* word = llvm::Type::getInt64Ty(unit_.module.getContext());
    release_string_ = NewHelper("release_string", {word, word});
    Builder ir(unit_, release_string_);
    Value string = {release_string_->getArg(0), release_string_->getArg(1)};
    ir.If(ir.HasBuffer(string),
          [&] { ReleaseBuffer(ir, ir.StringBuffer(string)); });
    ir.CreateRetVoid();
  }
  return release_string_;
}

llvm::Function* Counting::ReleaseShaped() {
  if (release_shaped_ == nullptr) {
    llvm::LLVMContext& context = unit_.module.getContext();
    release_shaped_ =
        NewHelper("release_shaped", {llvm::PointerType::getUnqual(context),
                                     llvm::Type::getInt32Ty(context)});
    Builder ir(unit_, release_shaped_);
    llvm::Value* block = release_shaped_->getArg(0);
    ir.If(ir.CreateIsNotNull(block), [&] {
      CountDown(ir, block, [&] {
        llvm::Value* shape =
            ir.LoadWord(ir.getInt32Ty(), ir.FixedWord(block, kShapeOffset));
        ir.Call(Runtime::kDestroyShaped,
                {block, shape, release_shaped_->getArg(1)});
      });
    });
    ir.CreateRetVoid();
  }
  return release_shaped_;
}

llvm::Function* Counting::ReleaseTyped(const mir::Type& type) {
  llvm::Function* destroy = Destroy(type);
  llvm::Function*& release = releases_[&type];
  if (release == nullptr) {
    release = NewHelper("release." + type.unique_name,
                        destroy->getFunctionType()->params());
    Builder ir(unit_, release);
    llvm::Value* block = release->getArg(0);
    ir.If(ir.CreateIsNotNull(block), [&] {
      CountDown(ir, block,
                [&] { ir.CreateCall(destroy, {block, release->getArg(1)}); });
    });
    ir.CreateRetVoid();
  }
  return release;
}

void Counting::CountDown(Builder& ir, llvm::Value* block,
                         llvm::function_ref<void()> destroy) {
  llvm::BasicBlock* done = ir.NewBlock();
  llvm::Value* one = ir.getInt32(1);
  llvm::Value* seen = LoadCount(ir, block, llvm::AtomicOrdering::Acquire);
  llvm::Value* is_shared = ir.CreateICmpSGT(seen, one);
  llvm::Value* count = seen;
  if (unit_.options.threads) {
    count = ir.Choose(
        is_shared,
        [&] {
          return AddAtomically(ir, block, -1,
                               llvm::AtomicOrdering::AcquireRelease);
        },
        [&] { return seen; });
  } else {
    ir.If(is_shared, [&] {
      ir.StoreWord(ir.CreateNSWSub(count, one), ir.CountOf(block));
      ir.CreateBr(done);
    });
  }
  ir.If(ir.CreateICmpEQ(count, one), destroy);
  ir.CreateBr(done);
  ir.SetInsertPoint(done);
}

void Counting::ReleaseBuffer(Builder& ir, llvm::Value* buffer) {
  CountDown(ir, buffer, [&] {
    ir.Call(Runtime::kFree,
            {buffer,
             ir.LoadWord(ir.getInt32Ty(), ir.FixedWord(buffer, kShapeOffset))});
  });
}

// Destroy functions -----------------------------------------------------------

llvm::Function* Counting::Destroy(const mir::Type& type) {
  if (llvm::Function* known = destroys_.lookup(&type)) {
    if (llvm::any_of(open_, [&](const OpenDestroy& open) {
          return open.type == &type;
        })) {
      recursive_.insert(&type);
    }
    return known;
  }

  llvm::LLVMContext& context = unit_.module.getContext();
  llvm::Function* destroy = unit_.DefineFunction(
      llvm::FunctionType::get(llvm::Type::getVoidTy(context),
                              {llvm::PointerType::getUnqual(context),
                               llvm::Type::getInt32Ty(context)},
                              /*isVarArg=*/false),
      llvm::Function::InternalLinkage, "refract.destroy." + type.unique_name);
  destroys_[&type] = destroy;
  llvm::Value* block = destroy->getArg(0);
  llvm::Value* budget = destroy->getArg(1);

  // Whether the entry must test the budget is known only after the body.
  Builder ir(unit_, destroy);
  llvm::BasicBlock* body = ir.NewBlock();
  ir.SetInsertPoint(body);
  open_.push_back({&type, ir.CreateNSWSub(budget, ir.getInt32(1))});
  ClearOfSuspicion(ir, type, block);
  Dismantle(ir, type, block, Remains::kFreed);
  open_.pop_back();

  ir.SetInsertPoint(&destroy->getEntryBlock());
  if (recursive_.contains(&type)) {
    ir.If(ir.CreateICmpSLE(budget, ir.getInt32(0)), [&] {
      ir.Call(Runtime::kDestroyLater, {block, destroy})
          ->addFnAttr(llvm::Attribute::Cold);
      ir.CreateRetVoid();
    });
  }
  ir.CreateBr(body);
  return destroy;
}

llvm::Function* Counting::Emptier(const mir::Type& type) {
  llvm::Function*& emptier = emptiers_[&type];
  if (emptier == nullptr) {
    emptier =
        NewHelper("empty." + type.unique_name,
                  llvm::PointerType::getUnqual(unit_.module.getContext()));
    // An enum's grows with its variants.
    if (type.kind == TypeKind::kBoxedEnum) {
      emptier->removeFnAttr(llvm::Attribute::AlwaysInline);
    }
    Builder ir(unit_, emptier);
    Dismantle(ir, type, emptier->getArg(0), Remains::kKept);
  }
  return emptier;
}

void Counting::Dismantle(Builder& ir, const mir::Type& type, llvm::Value* block,
                         Remains remains) {
  switch (type.kind) {
    case TypeKind::kObject:
      DestroyObject(ir, type, block, remains);
      break;
    case TypeKind::kBoxedEnum:
      DestroyEnum(ir, type, block, remains);
      break;
    case TypeKind::kVec:
      DestroyVec(ir, type, block, remains);
      break;
    case TypeKind::kView:
      DestroyArray(ir, type, block, remains);
      break;
    default:
      llvm_unreachable("the type has no block of its own");
  }
}

void Counting::DestroyObject(Builder& ir, const mir::Type& type,
                             llvm::Value* block, Remains remains) {
  const Record& record = unit_.layouts.Fields(type);
  llvm::Value* fields = ir.Offset(block, record.OffsetInBlock());
  DestroyRecord(ir, block, remains, record, type.fields, [&](size_t index) {
    return ir.Load(*type.fields[index].type, ir.FieldOf(type, fields, index));
  });
}

void Counting::DestroyEnum(Builder& ir, const mir::Type& type,
                           llvm::Value* block, Remains remains) {
  const std::vector<Record>& records = unit_.layouts.Variants(type);
  llvm::Value* start = ir.Offset(block, records.front().OffsetInBlock());
  llvm::BasicBlock* immortal = ir.NewBlock();
  llvm::SwitchInst* choice = ir.CreateSwitch(
      ir.Load(*type.element, ir.TagOf(type, start))[0], immortal);
  for (size_t variant = 0; variant < records.size(); ++variant) {
    llvm::ArrayRef<mir::Field> fields = type.variants[variant].fields;
    if (fields.empty()) {
      continue;
    }
    ir.SetInsertPoint(ir.NewBlock());
    choice->addCase(ir.getInt(type.variants[variant].number),
                    ir.GetInsertBlock());
    DestroyRecord(ir, block, remains, records[variant], fields,
                  [&](size_t index) {
                    return ir.Load(*fields[index].type,
                                   ir.PayloadOf(type, start, variant, index));
                  });
  }
  ir.SetInsertPoint(immortal);
  ir.CreateUnreachable();
}

// The order is the reverse of that in which a structure is usually built, so
// the free lists hand the same memory out in the same order again. It also
// makes the last release a tail call.
void Counting::DestroyRecord(Builder& ir, llvm::Value* block, Remains remains,
                             const Record& record,
                             llvm::ArrayRef<mir::Field> fields,
                             llvm::function_ref<Value(size_t)> load) {
  llvm::SmallVector<std::pair<const mir::Type*, Value>, 4> held;
  for (auto [index, field] : llvm::enumerate(fields)) {
    if (HoldsReference(field)) {
      held.emplace_back(field.type, load(index));
    }
  }
  if (remains == Remains::kFreed) ir.Free(block, record.BlockSize());
  for (const auto& [type, value] : llvm::reverse(held)) {
    Release(ir, *type, value);
  }
  ir.CreateRetVoid();
}

void Counting::DestroyVec(Builder& ir, const mir::Type& type,
                          llvm::Value* block, Remains remains) {
  llvm::Value* data = ir.VecData(type, block);
  llvm::Value* length = ir.VecCount(type, block, kVecLengthOffset);
  if (remains == Remains::kFreed) ir.Free(block, kVecSize);
  ir.If(ir.CreateIsNotNull(data), [&] {
    ReleaseElements(ir, type, data, ir.getInt32(0), length);
    ReleaseBuffer(ir, ir.BufferOf(data));
  });
  ir.CreateRetVoid();
}

void Counting::DestroyArray(Builder& ir, const mir::Type& type,
                            llvm::Value* block, Remains remains) {
  auto word = [&](uint64_t offset) {
    return ir.LoadWord(ir.getInt32Ty(), ir.FixedWord(block, offset));
  };
  llvm::Value* data = ir.Offset(block, kRefractBufferPrefix);
  ReleaseElements(ir, type, data, ir.getInt32(0), word(kArrayLengthOffset));
  if (remains == Remains::kFreed) {
    ir.Call(Runtime::kFree, {block, word(kArraySizeClassOffset)});
  }
  ir.CreateRetVoid();
}

}  // namespace refract::lower
