#include "toolchain/lower/runtime_functions.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/ModRef.h"
#include "runtime/abi.h"
#include "toolchain/lower/convention.h"

namespace refract::lower {
namespace {

using llvm::Attribute;

/// What LLVM may assume of a function.
enum class Nature : uint8_t {
  kUnknown,
  kAllocates,
  kFrees,
  /// Returns a new block, but must not be deleted if that goes unused.
  kMakesBlock,
  /// Touches the allocator and what its arguments point to.
  kUsesHeap,
  /// Touches anything, but keeps no address beyond the call.
  kDestroys,
  /// Touches only the collector and its argument, which it does not keep.
  kAcquits,
  kStops,
  /// Touches only what its arguments point to.
  kComputes,
};

struct Description {
  llvm::StringRef symbol;
  /// The result, then the parameters: `v` void, `p` pointer, `i` 32 bits, `l`
  /// 64 bits, `z` size_t.
  llvm::StringRef signature;
  Nature nature;
};

Description Describe(Runtime function) {
  switch (function) {
    case Runtime::kAllocate:
      return {"refract_allocate", "pz", Nature::kAllocates};
    case Runtime::kRefill:
      return {"refract_refill", "pz", Nature::kUnknown};
    case Runtime::kFree:
      return {"refract_free", "vpi", Nature::kFrees};
    case Runtime::kKeep:
      return {"refract_keep", "vpp", Nature::kUnknown};
    case Runtime::kDestroyShaped:
      return {"refract_destroy_shaped", "vpii", Nature::kDestroys};
    case Runtime::kDestroyLater:
      return {"refract_destroy_later", "vpp", Nature::kUnknown};
    case Runtime::kSuspect:
      return {"refract_suspect", "vpp", Nature::kUnknown};
    case Runtime::kAcquit:
      return {"refract_acquit", "vp", Nature::kAcquits};
    case Runtime::kNewStringBuffer:
      return {"refract_new_string_buffer", "pi", Nature::kMakesBlock};
    case Runtime::kResizeVecBuffer:
      return {"refract_resize_vec_buffer", "ppiiz", Nature::kUsesHeap};
    case Runtime::kFail:
      return {"refract_fail", "vipii", Nature::kStops};
    case Runtime::kFailText:
      return {"refract_fail_text", "villpii", Nature::kStops};
    case Runtime::kFailNumber:
      return {"refract_fail_number", "vilipii", Nature::kStops};
    case Runtime::kFailWideNumber:
      return {"refract_fail_wide_number", "vipiipii", Nature::kStops};
    case Runtime::kFailRange:
      return {"refract_fail_range", "vllipii", Nature::kStops};
    case Runtime::kExit:
      return {"refract_exit", "vi", Nature::kStops};
    case Runtime::kFloatOperate:
      return {"refract_float_operate", "viippp", Nature::kComputes};
    case Runtime::kFloatCompare:
      return {"refract_float_compare", "iipp", Nature::kComputes};
    case Runtime::kFloatConvert:
      return {"refract_float_convert", "vipip", Nature::kComputes};
    case Runtime::kFloatFromInteger:
      return {"refract_float_from_integer", "vippi", Nature::kComputes};
    case Runtime::kFloatToInteger:
      return {"refract_float_to_integer", "vpiiip", Nature::kComputes};
  }
  llvm_unreachable("unknown runtime function");
}

llvm::Type* TypeOf(const llvm::Module& module, char letter) {
  llvm::LLVMContext& context = module.getContext();
  switch (letter) {
    case 'v':
      return llvm::Type::getVoidTy(context);
    case 'p':
      return llvm::PointerType::getUnqual(context);
    case 'i':
      return llvm::Type::getInt32Ty(context);
    case 'l':
      return llvm::Type::getInt64Ty(context);
    case 'z':
      return module.getDataLayout().getIntPtrType(context);
    default:
      llvm_unreachable("unknown letter in a signature");
  }
}

void CaptureNothing(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) {
    if (argument.getType()->isPointerTy()) {
      argument.addAttr(Attribute::getWithCaptureInfo(
          function.getContext(), llvm::CaptureInfo::none()));
    }
  }
}

void ReturnNewBlock(llvm::Function& function) {
  function.addRetAttr(Attribute::NoAlias);
  function.addRetAttr(Attribute::NonNull);
  function.addRetAttr(Attribute::getWithAlignment(
      function.getContext(), llvm::Align(kRefractSizeStep)));
  function.setOnlyAccessesInaccessibleMemory();
}

/// LLVM deletes an allocation that is only written to and freed.
void JoinAllocatorFamily(llvm::Function& function, llvm::AllocFnKind kind) {
  function.addFnAttr(Attribute::getWithAllocKind(function.getContext(), kind));
  function.addFnAttr("alloc-family", "refract");
  function.setWillReturn();
}

void AddAttributes(llvm::Function& function, Nature nature) {
  function.setDoesNotThrow();
  switch (nature) {
    case Nature::kUnknown:
      break;
    case Nature::kAllocates:
      ReturnNewBlock(function);
      JoinAllocatorFamily(function, llvm::AllocFnKind::Alloc |
                                        llvm::AllocFnKind::Uninitialized);
      function.addFnAttr(Attribute::getWithAllocSizeArgs(function.getContext(),
                                                         0, std::nullopt));
      break;
    case Nature::kFrees:
      JoinAllocatorFamily(function, llvm::AllocFnKind::Free);
      function.addParamAttr(0, Attribute::AllocatedPointer);
      CaptureNothing(function);
      function.setOnlyAccessesInaccessibleMemOrArgMem();
      break;
    case Nature::kMakesBlock:
      ReturnNewBlock(function);
      break;
    case Nature::kUsesHeap:
      function.setOnlyAccessesInaccessibleMemOrArgMem();
      break;
    case Nature::kDestroys:
      CaptureNothing(function);
      break;
    case Nature::kAcquits:
      CaptureNothing(function);
      function.setOnlyAccessesInaccessibleMemOrArgMem();
      function.setWillReturn();
      function.addFnAttr(Attribute::Cold);
      break;
    case Nature::kStops:
      function.setDoesNotReturn();
      function.addFnAttr(Attribute::Cold);
      // No code of the caller runs after it, so what it writes cannot matter,
      // and an index check does not make a function seem to write everywhere.
      function.setMemoryEffects(llvm::MemoryEffects::readOnly() |
                                llvm::MemoryEffects::inaccessibleMemOnly());
      break;
    case Nature::kComputes:
      CaptureNothing(function);
      function.setOnlyAccessesArgMemory();
      function.setWillReturn();
      break;
  }
}

}  // namespace

llvm::Function* Declare(llvm::Module& module, Runtime function) {
  if (llvm::Function* found = Find(module, function)) {
    return found;
  }
  Description description = Describe(function);
  llvm::SmallVector<llvm::Type*> params;
  for (char letter : description.signature.drop_front()) {
    params.push_back(TypeOf(module, letter));
  }
  llvm::Function* declared = llvm::Function::Create(
      llvm::FunctionType::get(TypeOf(module, description.signature.front()),
                              params, /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, description.symbol, module);
  declared->setDSOLocal(true);
  for (llvm::Argument& argument : declared->args()) {
    if (!argument.getType()->isIntegerTy(32)) continue;
    llvm::AttrBuilder extension(module.getContext(),
                                IntExtension(module, /*is_signed=*/true));
    argument.addAttrs(extension);
  }
  AddAttributes(*declared, description.nature);
  return declared;
}

llvm::Function* Find(const llvm::Module& module, Runtime function) {
  return module.getFunction(Describe(function).symbol);
}

void ExposeAllocator(llvm::Module& module) {
  for (Runtime function :
       {Runtime::kAllocate, Runtime::kFree, Runtime::kNewStringBuffer,
        Runtime::kResizeVecBuffer}) {
    Declare(module, function)->removeFnAttr(Attribute::Memory);
  }
}

llvm::Constant* DeclareRuntimeData(llvm::Module& module,
                                   llvm::StringRef symbol) {
  // An array of no elements is how LLVM spells an unknown size.
  llvm::GlobalVariable* variable = module.getOrInsertGlobal(
      symbol,
      llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0));
  variable->setDSOLocal(true);
  return variable;
}

bool IsRuntimeSymbol(llvm::StringRef symbol) {
  if (!symbol.starts_with("refract_")) return false;
  for (int index = 0; index <= static_cast<int>(Runtime::kLast); ++index) {
    if (Describe(static_cast<Runtime>(index)).symbol == symbol) {
      return true;
    }
  }
  return symbol == kHeapSymbol || symbol == kShapeOriginSymbol;
}

}  // namespace refract::lower
