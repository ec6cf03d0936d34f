#include "toolchain/lower/convention.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace refract::lower {
namespace {

using llvm::Attribute;
using mir::TypeKind;

bool IsWasm(const Unit& unit) {
  return unit.target.object_format == targets::ObjectFormat::kWasm;
}

/// The struct or view that C sees as one address, or null.
const mir::Type* AddressedType(const mir::Type& type) {
  if (type.kind == TypeKind::kView) {
    return &type;
  }
  const mir::Type& held =
      type.kind == TypeKind::kOptional ? *type.element : type;
  return held.kind == TypeKind::kFlat || held.kind == TypeKind::kObject
             ? &held
             : nullptr;
}

/// The one scalar that stands for `type`, or null if its own parts do.
llvm::Type* ForeignCarrier(Unit& unit, Convention convention,
                           const mir::Type& type) {
  llvm::LLVMContext& context = unit.module.getContext();
  if (convention != Convention::kC) {
    return nullptr;
  }
  if (AddressedType(type) != nullptr) {
    return llvm::PointerType::getUnqual(context);
  }
  if (!IsSoftFloat(type) || IsWasm(unit)) {
    return nullptr;
  }
  if (type.float_kind == mir::FloatKind::kF128) {
    return llvm::Type::getFP128Ty(context);
  }
  return type.float_kind == mir::FloatKind::kF16
             ? llvm::Type::getHalfTy(context)
             : llvm::Type::getBFloatTy(context);
}

/// Moves an address by `bytes`, unless it is null.
llvm::Value* MoveUnlessNull(Builder& ir, llvm::Value* address,
                            llvm::Value* bytes) {
  return ir.CreateSelect(ir.CreateIsNull(address), address,
                         ir.CreatePtrAdd(address, bytes));
}

/// The attributes of a value's first carrier.
llvm::AttrBuilder AttributesOf(Unit& unit, Convention convention,
                               const mir::Type& type) {
  llvm::AttrBuilder attributes(unit.module.getContext());
  if (type.kind == TypeKind::kBool ||
      (type.kind == TypeKind::kInt && type.bits < 32)) {
    attributes.addAttribute(type.is_signed ? Attribute::SExt : Attribute::ZExt);
  } else if (type.kind == TypeKind::kInt && type.bits == 32) {
    attributes.merge(
        {unit.module.getContext(), IntExtension(unit.module, type.is_signed)});
  }
  const Layout& layout = unit.layouts.Of(type);
  if (convention == Convention::kPrismio && !layout.parts.empty() &&
      layout.parts[0].is_nonnull) {
    attributes.addAttribute(Attribute::NonNull);
  }
  return attributes;
}

/// What a result or a borrowed parameter refers to can be read, which lets LLVM
/// move loads out of loops, past the index checks.
void AddReadableAttributes(Unit& unit, const mir::Type& type,
                           llvm::AttrBuilder& attributes) {
  if (type.kind == TypeKind::kVec || type.kind == TypeKind::kObject) {
    attributes.addAlignmentAttr(llvm::Align(kRefractSizeStep));
    attributes.addDereferenceableAttr(
        type.kind == TypeKind::kVec ? kVecSize
                                    : unit.layouts.Fields(type).BlockSize());
  }
}

/// Replaces integers and pointers among `slots`, the result and the parameters,
/// from `next` on until they are those of the C library's `function`.
llvm::FunctionType* SearchPrototype(const llvm::Module& module,
                                    const llvm::TargetLibraryInfo& library,
                                    llvm::LibFunc function,
                                    llvm::MutableArrayRef<llvm::Type*> slots,
                                    size_t next, bool is_variadic) {
  if (next == slots.size()) {
    auto* type =
        llvm::FunctionType::get(slots[0], slots.drop_front(), is_variadic);
    return library.isValidProtoForLibFunc(*type, function, module) ? type
                                                                   : nullptr;
  }
  llvm::LLVMContext& context = module.getContext();
  llvm::Type* declared = slots[next];
  llvm::SmallVector<llvm::Type*> choices = {declared};
  if (!declared->isFloatingPointTy()) {
    choices.append({llvm::Type::getInt32Ty(context),
                    llvm::PointerType::getUnqual(context),
                    llvm::Type::getInt64Ty(context)});
    if (next == 0) {
      choices.push_back(llvm::Type::getVoidTy(context));
    }
  }
  for (llvm::Type* choice : choices) {
    slots[next] = choice;
    if (llvm::FunctionType* found = SearchPrototype(
            module, library, function, slots, next + 1, is_variadic)) {
      return found;
    }
  }
  slots[next] = declared;
  return nullptr;
}

/// The true type of `symbol` if LLVM knows it as a function of the C library,
/// or else `declared`. Programs often leave out a result, or write `I64` for a
/// `size_t`.
llvm::FunctionType* TruePrototype(const llvm::Module& module,
                                  llvm::StringRef symbol,
                                  llvm::FunctionType* declared) {
  constexpr unsigned kMaxSearchedParams = 6;
  llvm::TargetLibraryInfoImpl facts(module.getTargetTriple());
  llvm::TargetLibraryInfo library(facts);
  llvm::LibFunc function{};
  if (declared->getNumParams() > kMaxSearchedParams ||
      !library.getLibFunc(symbol, function)) {
    return declared;
  }
  llvm::SmallVector<llvm::Type*> slots(declared->subtypes());
  llvm::FunctionType* found = SearchPrototype(module, library, function, slots,
                                              0, declared->isVarArg());
  return found != nullptr ? found : declared;
}

bool CanCoerce(llvm::Type* from, llvm::Type* to) {
  return from == to || (from->isIntOrPtrTy() && to->isIntOrPtrTy());
}

llvm::Value* Coerce(Builder& ir, llvm::Value* value, llvm::Type* type,
                    bool is_signed) {
  if (value->getType() == type) {
    return value;
  }
  if (value->getType()->isPointerTy()) {
    return ir.CreatePtrToInt(value, type);
  }
  value = ir.CreateIntCast(value, type->isPointerTy() ? ir.SizeType() : type,
                           is_signed);
  return ir.CreateBitOrPointerCast(value, type);
}

bool CanAdapt(llvm::FunctionType* wanted, llvm::FunctionType* actual) {
  llvm::Type* result = wanted->getReturnType();
  return wanted->getNumParams() == actual->getNumParams() &&
         wanted->isVarArg() == actual->isVarArg() &&
         llvm::equal(wanted->params(), actual->params(), CanCoerce) &&
         (result->isVoidTy() || actual->getReturnType()->isVoidTy() ||
          CanCoerce(actual->getReturnType(), result));
}

/// Calls `callee` by its own type, converting from and to that of `signature`.
llvm::Value* CallAdapted(Builder& ir, llvm::Function* callee,
                         const Signature& signature,
                         llvm::ArrayRef<llvm::Value*> args) {
  llvm::SmallVector<llvm::Value*> adapted(args);
  for (auto [index, type] :
       llvm::enumerate(callee->getFunctionType()->params())) {
    adapted[index] =
        Coerce(ir, args[index], type,
               !signature.attributes.hasParamAttr(index, Attribute::ZExt));
  }
  llvm::CallInst* call = ir.CreateCall(callee, adapted);
  llvm::Type* result = signature.type->getReturnType();
  if (result->isVoidTy()) {
    return nullptr;
  }
  return call->getType()->isVoidTy()
             ? llvm::Constant::getNullValue(result)
             : Coerce(ir, call, result, /*is_signed=*/true);
}

}  // namespace

llvm::AttributeSet IntExtension(const llvm::Module& module, bool is_signed) {
  Attribute::AttrKind kind = llvm::TargetLibraryInfo::getExtAttrForI32Param(
      module.getTargetTriple(), is_signed);
  if (kind == Attribute::None) return {};
  return llvm::AttributeSet().addAttribute(module.getContext(), kind);
}

Convention ConventionOf(const mir::Function& function) {
  return function.linkage == mir::Linkage::kForeign || function.is_callback
             ? Convention::kC
             : Convention::kPrismio;
}

Signature SignatureOf(Unit& unit, Convention convention,
                      llvm::ArrayRef<mir::Param> params,
                      const mir::Type* result, bool is_c_variadic) {
  llvm::LLVMContext& context = unit.module.getContext();
  llvm::SmallVector<llvm::Type*> types;
  llvm::SmallVector<llvm::AttributeSet> attributes;
  llvm::Type* result_type = llvm::Type::getVoidTy(context);
  llvm::AttributeSet result_attributes;
  if (ReturnsInMemory(unit, result)) {
    types.push_back(llvm::PointerType::getUnqual(context));
  } else if (result != nullptr) {
    auto carriers = CarriersOf(unit, convention, *result);
    if (carriers.size() == 1) {
      result_type = carriers[0];
      llvm::AttrBuilder only = AttributesOf(unit, convention, *result);
      if (convention == Convention::kPrismio) {
        AddReadableAttributes(unit, *result, only);
      }
      result_attributes = llvm::AttributeSet::get(context, only);
    } else if (!carriers.empty()) {
      result_type = llvm::StructType::get(context, carriers);
    }
  }

  for (const mir::Param& param : params) {
    llvm::AttrBuilder first = AttributesOf(unit, convention, *param.type);
    if (convention == Convention::kPrismio && !param.is_owned) {
      AddReadableAttributes(unit, *param.type, first);
    }
    attributes.resize(types.size());
    attributes.push_back(llvm::AttributeSet::get(context, first));
    types.append(CarriersOf(unit, convention, *param.type));
  }
  attributes.resize(types.size());
  return {llvm::FunctionType::get(result_type, types, is_c_variadic),
          llvm::AttributeList::get(context, {}, result_attributes, attributes)};
}

Signature SignatureOf(Unit& unit, const mir::Function& function) {
  if (function.fills_result) {
    std::vector<mir::Param> params = {{.type = &unit.address_type}};
    llvm::append_range(params, function.params);
    Signature signature = SignatureOf(unit, Convention::kPrismio, params,
                                      nullptr, /*is_c_variadic=*/false);
    signature.attributes = signature.attributes.addParamAttribute(
        unit.module.getContext(), 0, Attribute::NoAlias);
    return signature;
  }
  return SignatureOf(unit, ConventionOf(function), function.params,
                     function.result, function.is_c_variadic);
}

bool ReturnsInMemory(Unit& unit, const mir::Type* result) {
  return result != nullptr && unit.layouts.Of(*result).in_memory;
}

llvm::SmallVector<llvm::Type*, 3> CarriersOf(Unit& unit, Convention convention,
                                             const mir::Type& type) {
  if (llvm::Type* carrier = ForeignCarrier(unit, convention, type)) {
    return {carrier};
  }
  const Layout& layout = unit.layouts.Of(type);
  if (layout.in_memory) {
    return {llvm::PointerType::getUnqual(unit.module.getContext())};
  }
  return llvm::to_vector<3>(llvm::map_range(
      layout.parts, [](const Part& part) { return part.type; }));
}

Value ToCarriers(Unit& unit, Builder& ir, Convention convention,
                 const mir::Type& type, const Value& value) {
  llvm::Type* carrier = ForeignCarrier(unit, convention, type);
  if (carrier == nullptr) {
    return value;
  }
  const mir::Type* addressed = AddressedType(type);
  if (addressed != nullptr && addressed->kind == TypeKind::kObject) {
    return {MoveUnlessNull(
        ir, value[0],
        ir.Size(unit.layouts.Fields(*addressed).OffsetInBlock()))};
  }
  return {ir.CreateBitCast(value[0], carrier)};
}

Value FromCarriers(Unit& unit, Builder& ir, Convention convention,
                   const mir::Type& type, const Value& carriers) {
  if (ForeignCarrier(unit, convention, type) == nullptr) {
    return carriers;
  }
  const mir::Type* addressed = AddressedType(type);
  if (addressed == nullptr) {
    return {ir.CreateBitCast(carriers[0], unit.layouts.Of(type).parts[0].type)};
  }
  if (addressed->kind == TypeKind::kFlat) {
    return {carriers[0], ir.Null()};
  }
  if (addressed->kind == TypeKind::kView) {
    // C gives no length, so no index is in range.
    return {carriers[0], ir.getInt32(0), ir.Null()};
  }
  return {MoveUnlessNull(
      ir, carriers[0],
      ir.CreateNeg(ir.Size(unit.layouts.Fields(*addressed).OffsetInBlock())))};
}

llvm::Function* DeclareForeign(Unit& unit, llvm::StringRef symbol,
                               const Signature& signature) {
  if (llvm::Function* known = unit.module.getFunction(symbol)) return known;
  symbol = targets::Renamed(unit.target.c_symbols, symbol);
  if (llvm::Function* known = unit.module.getFunction(symbol)) return known;
  llvm::Function* declared = llvm::Function::Create(
      IsWasm(unit) ? TruePrototype(unit.module, symbol, signature.type)
                   : signature.type,
      llvm::Function::ExternalLinkage, symbol, unit.module);
  declared->setDoesNotThrow();
  return declared;
}

// A machine lets a call disagree with its callee, so there each call simply
// uses its own type. WebAssembly traps instead, so there a symbol has one type,
// the true one if that is known, and calls are converted to it.
llvm::Value* CallForeign(Unit& unit, Builder& ir, llvm::StringRef symbol,
                         const Signature& signature,
                         llvm::ArrayRef<llvm::Value*> args) {
  llvm::GlobalValue* callee = unit.module.getNamedValue(symbol);
  if (callee == nullptr) callee = DeclareForeign(unit, symbol, signature);
  auto* function = llvm::dyn_cast<llvm::Function>(callee);
  if (IsWasm(unit) && function != nullptr &&
      function->getFunctionType() != signature.type &&
      CanAdapt(signature.type, function->getFunctionType())) {
    return CallAdapted(ir, function, signature, args);
  }
  llvm::CallInst* call = ir.CreateCall(signature.type, callee, args);
  // Every target accepts an extended argument, but only some extend a result.
  call->setAttributes(signature.attributes.removeAttributesAtIndex(
      ir.getContext(), llvm::AttributeList::ReturnIndex));
  for (unsigned extra = signature.type->getNumParams(); extra < args.size();
       ++extra) {
    if (args[extra]->getType()->isIntegerTy(32)) {
      call->addParamAttrs(
          extra,
          {ir.getContext(), IntExtension(unit.module, /*is_signed=*/true)});
    }
  }
  return call->getType()->isVoidTy() ? nullptr : call;
}

}  // namespace refract::lower
