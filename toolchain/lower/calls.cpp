#include "toolchain/lower/calls.h"

#include "toolchain/lower/convention.h"

namespace refract::lower {
namespace {

using Arguments = llvm::SmallVector<llvm::Value*, 8>;

Arguments PassArguments(Builder& ir, Convention convention,
                        llvm::ArrayRef<Operand> args, const mir::Type* result,
                        const Place& slot) {
  Arguments carriers;
  if (ReturnsInMemory(ir.unit(), result)) {
    carriers.push_back(slot.address);
  }
  for (const Operand& arg : args) {
    carriers.append(ToCarriers(ir.unit(), ir, convention, arg.type, arg.value));
  }
  return carriers;
}

/// `call` is null or void if nothing came back in registers.
Value ReceiveResult(Builder& ir, Convention convention, llvm::Value* call,
                    const mir::Type* result, const Place& slot) {
  if (ReturnsInMemory(ir.unit(), result)) {
    return {slot.address};
  }
  if (call == nullptr || call->getType()->isVoidTy()) {
    return {};
  }
  Value carriers;
  if (auto* parts = llvm::dyn_cast<llvm::StructType>(call->getType())) {
    for (unsigned index = 0; index < parts->getNumElements(); ++index) {
      carriers.push_back(ir.CreateExtractValue(call, index));
    }
  } else {
    carriers.push_back(call);
  }
  return FromCarriers(ir.unit(), ir, convention, *result, carriers);
}

}  // namespace

Value CallFunction(Builder& ir, const mir::Function& callee,
                   llvm::ArrayRef<Operand> args, const Place& slot,
                   Placement placement) {
  Unit& unit = ir.unit();
  Convention convention = ConventionOf(callee);
  Arguments carriers = PassArguments(ir, convention, args, callee.result, slot);
  if (callee.fills_result) {
    Value made = NewObject(ir, *callee.result, placement);
    carriers.insert(carriers.begin(), made.front());
    ir.CreateCall(unit.functions.at(&callee), carriers);
    return made;
  }
  llvm::Value* call = callee.linkage == mir::Linkage::kForeign
                          ? CallForeign(unit, ir, callee.symbol,
                                        SignatureOf(unit, callee), carriers)
                          : ir.CreateCall(unit.functions.at(&callee), carriers);
  return ReceiveResult(ir, convention, call, callee.result, slot);
}

Value CallMethod(Builder& ir, size_t index, llvm::ArrayRef<Operand> args,
                 const mir::Type* result, const Place& slot) {
  Unit& unit = ir.unit();
  const Value& object = args.front().value;
  llvm::SmallVector<Operand, 4> passed = {
      {unit.address_type, {object[kDynAddress]}}};
  passed.append(args.begin() + 1, args.end());
  // Which of them the method borrows is not known here, so none is promised to
  // outlive the call.
  llvm::SmallVector<mir::Param> params;
  for (const Operand& arg : passed) {
    params.push_back({.type = &arg.type, .is_owned = true});
  }
  Signature signature = SignatureOf(unit, Convention::kPrismio, params, result,
                                    /*is_c_variadic=*/false);

  llvm::Value* method = ir.CreateLoad(
      ir.getPtrTy(),
      ir.CreateConstInBoundsGEP1_32(ir.getPtrTy(), object[kDynTable], index));
  llvm::CallInst* call = ir.CreateCall(
      signature.type, method,
      PassArguments(ir, Convention::kPrismio, passed, result, slot));
  call->setAttributes(signature.attributes);
  return ReceiveResult(ir, Convention::kPrismio, call, result, slot);
}

llvm::SmallVector<Value> ReceiveParams(Builder& ir,
                                       const mir::Function& source) {
  Unit& unit = ir.unit();
  Convention convention = ConventionOf(source);
  llvm::Function* function = unit.functions.at(&source);
  unsigned next =
      source.fills_result || ReturnsInMemory(unit, source.result) ? 1 : 0;
  llvm::SmallVector<Value> params;
  for (const mir::Param& param : source.params) {
    Value carriers(CarriersOf(unit, convention, *param.type).size());
    for (llvm::Value*& carrier : carriers) {
      carrier = function->getArg(next++);
    }
    params.push_back(FromCarriers(unit, ir, convention, *param.type, carriers));
  }
  return params;
}

void Return(Builder& ir, const mir::Function& source, const Value& value) {
  Unit& unit = ir.unit();
  if (value.empty()) {
    ir.CreateRetVoid();
    return;
  }
  if (source.fills_result) {
    CopyObject(ir, *source.result, unit.functions.at(&source)->getArg(0),
               value.front());
    ir.CreateRetVoid();
    return;
  }
  if (ReturnsInMemory(unit, source.result)) {
    ir.Store(*source.result, value, {unit.functions.at(&source)->getArg(0)});
    ir.CreateRetVoid();
    return;
  }
  Value carriers =
      ToCarriers(unit, ir, ConventionOf(source), *source.result, value);
  if (carriers.size() == 1) {
    ir.CreateRet(carriers[0]);
  } else {
    ir.CreateAggregateRet(carriers.data(), carriers.size());
  }
}

}  // namespace refract::lower
