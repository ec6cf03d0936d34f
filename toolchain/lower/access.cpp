#include "toolchain/lower/access.h"

#include "llvm/Support/ErrorHandling.h"

namespace refract::lower {
namespace {

using check::AccessKind;
using check::MemoryOrder;
using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

AtomicOrdering OrderingOf(MemoryOrder order) {
  switch (order) {
    case MemoryOrder::kRelaxed:
      return AtomicOrdering::Monotonic;
    case MemoryOrder::kAcquire:
      return AtomicOrdering::Acquire;
    case MemoryOrder::kRelease:
      return AtomicOrdering::Release;
    case MemoryOrder::kAcquireRelease:
      return AtomicOrdering::AcquireRelease;
    case MemoryOrder::kSequential:
      return AtomicOrdering::SequentiallyConsistent;
    case MemoryOrder::kNotAtomic:
      return AtomicOrdering::NotAtomic;
  }
  llvm_unreachable("unknown memory order");
}

Value Update(Builder& ir, AtomicRMWInst::BinOp op, const Place& place,
             const Operand& value) {
  AtomicRMWInst* update = ir.CreateAtomicRMW(op, place.address, value.word(),
                                             place.align, place.ordering);
  update->setVolatile(place.is_volatile);
  return {update};
}

Value CompareExchange(Builder& ir, const Place& place, const Operand& expected,
                      const Operand& desired) {
  llvm::AtomicCmpXchgInst* exchange = ir.CreateAtomicCmpXchg(
      place.address, expected.word(), desired.word(), place.align,
      place.ordering,
      llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(place.ordering));
  exchange->setVolatile(place.is_volatile);
  return {ir.CreateExtractValue(exchange, 0)};
}

void CopyArray(Builder& ir, const mir::Type& type, llvm::Value* target,
               llvm::Value* source, bool is_volatile) {
  ir.CreateMemCpy(target, {}, source, {},
                  ir.Size(ir.unit().layouts.Of(type).size), is_volatile);
}

}  // namespace

Value LowerAccess(Builder& ir, const check::Access& access,
                  llvm::ArrayRef<Operand> args, const mir::Type* result,
                  const Place& slot) {
  Place place = {.address = args[0].word(),
                 .align = llvm::Align(access.align),
                 .is_volatile = access.is_volatile,
                 .ordering = OrderingOf(access.order)};
  // An atomic word is aligned to its size, even where C's is not.
  if (access.order != MemoryOrder::kNotAtomic) {
    const mir::Type& word = args.size() > 1 ? args[1].type : *result;
    place.align = llvm::Align(ir.unit().layouts.Of(word).size);
  }
  switch (access.kind) {
    case AccessKind::kLoad:
      if (result->kind != mir::TypeKind::kArray) return ir.Load(*result, place);
      CopyArray(ir, *result, slot.address, place.address, place.is_volatile);
      return {slot.address};
    case AccessKind::kStore:
      if (args[1].type.kind == mir::TypeKind::kArray) {
        CopyArray(ir, args[1].type, place.address, args[1].word(),
                  place.is_volatile);
      } else {
        ir.Store(args[1].type, args[1].value, place);
      }
      return {};
    case AccessKind::kSwap:
      return Update(ir, AtomicRMWInst::Xchg, place, args[1]);
    case AccessKind::kAdd:
      return Update(ir, AtomicRMWInst::Add, place, args[1]);
    case AccessKind::kSubtract:
      return Update(ir, AtomicRMWInst::Sub, place, args[1]);
    case AccessKind::kAnd:
      return Update(ir, AtomicRMWInst::And, place, args[1]);
    case AccessKind::kOr:
      return Update(ir, AtomicRMWInst::Or, place, args[1]);
    case AccessKind::kXor:
      return Update(ir, AtomicRMWInst::Xor, place, args[1]);
    case AccessKind::kCompareExchange:
      return CompareExchange(ir, place, args[1], args[2]);
  }
  llvm_unreachable("unknown kind of access");
}

}  // namespace refract::lower
