#include "toolchain/lower/cycles.h"

#include "toolchain/lower/aggregates.h"
#include "toolchain/mir/cycles.h"

namespace refract::lower {
namespace {

using mir::TypeKind;

Operand ReferenceIn(const mir::Type& type, const Value& value) {
  return {mir::Referent(type), value};
}

/// Relaxed, since another thread may be making it a suspect.
llvm::Value* IsSuspect(Builder& ir, llvm::Value* block) {
  Place shape = ir.FixedWord(block, kShapeOffset);
  if (ir.unit().options.threads)
    shape.ordering = llvm::AtomicOrdering::Monotonic;
  return ir.CreateIsNotNull(ir.CreateAnd(ir.LoadWord(ir.getInt32Ty(), shape),
                                         kRefractShapeIsSuspect));
}

llvm::Constant* KindOf(Unit& unit, const mir::Type& type);

/// Writes the function that shows a visitor the blocks which one of `type`
/// refers to and may share a cycle with, and gives its size class.
class Tracer {
 public:
  Tracer(Unit& unit, const mir::Type& type, llvm::Function* function)
      : ir_(unit, function),
        type_(type),
        block_(function->getArg(0)),
        visitor_(function->getArg(1)) {}

  void Run() {
    if (type_.kind == TypeKind::kObject) {
      TraceObject();
    } else if (type_.kind == TypeKind::kBoxedEnum) {
      TraceEnum();
    } else if (type_.kind == TypeKind::kVec) {
      TraceElements(ir_.VecData(type_, block_),
                    ir_.VecCount(type_, block_, kVecLengthOffset));
      Return(kVecSize);
    } else {
      auto word = [&](uint64_t offset) {
        return ir_.LoadWord(ir_.getInt32Ty(), ir_.FixedWord(block_, offset));
      };
      TraceElements(ir_.Offset(block_, kRefractBufferPrefix),
                    word(kArrayLengthOffset));
      ir_.CreateRet(word(kArraySizeClassOffset));
    }
  }

 private:
  void Return(uint64_t size) { ir_.CreateRet(ir_.getInt32(SizeClass(size))); }

  void Visit(const mir::Type& type, llvm::Value* block) {
    llvm::Type* pointer = ir_.getPtrTy();
    ir_.CreateCall(llvm::FunctionType::get(ir_.getVoidTy(), {pointer, pointer},
                                           /*isVarArg=*/false),
                   visitor_, {block, KindOf(ir_.unit(), type)});
  }

  void VisitPart(const mir::Type& type, llvm::function_ref<Value()> load) {
    if (!mir::MayCloseCycle(type_, type)) return;
    Operand part = ReferenceIn(type, load());
    Visit(part.type, BlockOf(part));
  }

  void TraceObject() {
    for (size_t index = 0; index < type_.fields.size(); ++index) {
      const mir::Field& field = type_.fields[index];
      auto load = [&] { return GetField(ir_, {type_, {block_}}, index); };
      VisitPart(*field.type, load);
      if (mir::MayPointIntoOwner(type_, field)) {
        ir_.If(ir_.CreateICmpEQ(load()[kFlatBlock], block_),
               [&] { Visit(type_, block_); });
      }
    }
    Return(ir_.unit().layouts.Fields(type_).BlockSize());
  }

  void TraceEnum() {
    const Operand subject = {type_, {block_}};
    llvm::Value* tag = GetTag(ir_, subject);
    for (size_t number = 0; number < type_.variants.size(); ++number) {
      const mir::Variant& variant = type_.variants[number];
      if (variant.fields.empty()) continue;
      ir_.If(ir_.CreateICmpEQ(tag, ir_.getInt(variant.number)), [&] {
        for (size_t index = 0; index < variant.fields.size(); ++index) {
          VisitPart(*variant.fields[index].type,
                    [&] { return GetPayload(ir_, subject, number, index); });
        }
        Return(ir_.unit().layouts.Variants(type_)[number].BlockSize());
      });
    }
    // The others are immortal.
    ir_.CreateUnreachable();
  }

  void TraceElements(llvm::Value* data, llvm::Value* length) {
    ir_.ForEach(ir_.getInt32(0), length, [&](llvm::Value* index) {
      VisitPart(*type_.element, [&] {
        return ir_.Load(*type_.element, ir_.ElementOf(type_, data, index));
      });
    });
  }

  Builder ir_;
  const mir::Type& type_;
  llvm::Value* block_;
  llvm::Value* visitor_;
};

/// The `RefractKind` of the blocks that values of `referring` refer to.
llvm::Constant* KindOf(Unit& unit, const mir::Type& referring) {
  const mir::Type& type = referring.kind == TypeKind::kSlice
                              ? unit.counting.VecOf(referring)
                              : referring;
  if (llvm::Constant* known = unit.cycle_kinds.lookup(&type)) return known;
  llvm::LLVMContext& context = unit.module.getContext();
  llvm::Type* pointer = llvm::PointerType::getUnqual(context);
  llvm::Function* trace = unit.DefineFunction(
      llvm::FunctionType::get(llvm::Type::getInt32Ty(context),
                              {pointer, pointer},
                              /*isVarArg=*/false),
      llvm::Function::InternalLinkage, "refract.trace." + type.unique_name);
  llvm::Constant* kind = unit.data.NewConstant(
      llvm::ConstantStruct::getAnon({trace, unit.counting.Emptier(type)}),
      llvm::Align(8), "kind");
  unit.cycle_kinds[&type] = kind;
  Tracer(unit, type, trace).Run();
  return kind;
}

/// False if the block plainly leads to no other that could be on its cycle.
llvm::Value* MayLeadOn(Builder& ir, const Operand& stored) {
  auto has_elements = [&](const Operand& vec) {
    return ir.CreateIsNotNull(
        ir.VecCount(vec.type, vec.word(), kVecLengthOffset));
  };
  if (stored.type.kind == TypeKind::kVec) return has_elements(stored);
  if (stored.type.kind != TypeKind::kObject) return ir.getTrue();
  llvm::Value* leads_on = ir.getFalse();
  for (auto [index, field] : llvm::enumerate(stored.type.fields)) {
    if (!mir::MayCloseCycle(stored.type, *field.type)) continue;
    Operand part = ReferenceIn(*field.type, GetField(ir, stored, index));
    leads_on = ir.CreateOr(field.type->kind == TypeKind::kVec
                               ? has_elements(part)
                               : ir.CreateIsNotNull(BlockOf(part)),
                           leads_on);
  }
  return leads_on;
}

void Suspect(Builder& ir, const mir::Type& type, llvm::Value* block) {
  ir.If(ir.CreateNot(IsSuspect(ir, block)),
        [&] { ir.Call(Runtime::kSuspect, {block, KindOf(ir.unit(), type)}); });
}

/// Any cycle that the store has closed runs through the block that was stored.
void AfterStore(Builder& ir, const Operand& stored) {
  llvm::Value* block = BlockOf(stored);
  ir.If(ir.CreateIsNotNull(block), [&] {
    // Another thread may be changing the fields, so only one that is alone
    // looks.
    ir.If(ir.unit().options.threads ? ir.getTrue() : MayLeadOn(ir, stored),
          [&] { Suspect(ir, stored.type, block); });
  });
}

}  // namespace

void AssignField(Builder& ir, const Operand& owner, size_t index,
                 const Value& value) {
  const mir::Field& field = owner.type.fields[index];
  if (mir::MayCloseCycle(owner.type, *field.type)) {
    Operand stored = ReferenceIn(*field.type, value);
    llvm::Value* old =
        BlockOf(ReferenceIn(*field.type, GetField(ir, owner, index)));
    SetField(ir, owner, index, value);
    ir.If(ir.CreateICmpNE(old, BlockOf(stored)),
          [&] { AfterStore(ir, stored); });
    return;
  }
  SetField(ir, owner, index, value);
  if (owner.type.cycle_group != 0 &&
      mir::MayPointIntoOwner(owner.type, field)) {
    ir.If(ir.CreateICmpEQ(value[kFlatBlock], owner.word()),
          [&] { Suspect(ir, owner.type, owner.word()); });
  }
}

void AssignElement(Builder& ir, const Operand& container, llvm::Value* index,
                   const Value& value) {
  SetElement(ir, container, index, value);
  const mir::Type& element = *container.type.element;
  if (mir::MayCloseCycle(container.type, element)) {
    AfterStore(ir, ReferenceIn(element, value));
  }
}

void ClearOfSuspicion(Builder& ir, const mir::Type& type, llvm::Value* block) {
  if (type.cycle_group == 0) return;
  ir.If(IsSuspect(ir, block), [&] { ir.Call(Runtime::kAcquit, block); });
}

}  // namespace refract::lower
