#include "toolchain/lower/c_library.h"

#include <memory>
#include <utility>

#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace refract::lower {
namespace {

using llvm::GlobalValue;

/// Declared in runtime/library.h.
constexpr llvm::StringLiteral kEnterSymbol = "refract_enter_library";
constexpr llvm::StringLiteral kRuntimePrefix = "refract_";

bool IsStrongDefinition(const GlobalValue& value) {
  return !value.isDeclaration() && value.hasExternalLinkage();
}

/// Has each function that C can call see to the globals first.
void GuardEntries(llvm::Module& module, const mir::Module& source) {
  llvm::Function* start = module.getFunction(mir::kStartGlobalsSymbol);
  if (start == nullptr) return;
  start->setLinkage(GlobalValue::InternalLinkage);
  llvm::IRBuilder<> ir(module.getContext());
  llvm::FunctionCallee enter =
      module.getOrInsertFunction(kEnterSymbol, ir.getVoidTy(), ir.getPtrTy());
  for (const mir::Function& function : source.functions) {
    if (!function.is_callback || function.markers.is_naked) continue;
    llvm::Function* entry = module.getFunction(function.symbol);
    if (entry == nullptr || entry->isDeclaration()) continue;
    ir.SetInsertPointPastAllocas(entry);
    ir.CreateCall(enter, start);
    entry->removeFnAttr(llvm::Attribute::Memory);
  }
}

llvm::Error Merge(llvm::Linker& linker, std::unique_ptr<llvm::Module> part) {
  if (!linker.linkInModule(std::move(part))) return llvm::Error::success();
  return llvm::createStringError("the runtime's bitcode cannot be merged");
}

/// The members of `archive` as one module, fit to be merged into `library`.
llvm::Expected<std::unique_ptr<llvm::Module>> ReadRuntime(
    llvm::MemoryBufferRef archive, const llvm::Module& library) {
  auto members = llvm::object::Archive::create(archive);
  if (!members) return members.takeError();
  auto fit = [&](llvm::Module& module) {
    module.setTargetTriple(library.getTargetTriple());
    module.setDataLayout(library.getDataLayout());
  };
  auto runtime =
      std::make_unique<llvm::Module>("runtime", library.getContext());
  fit(*runtime);
  llvm::Linker linker(*runtime);
  llvm::Error walk = llvm::Error::success();
  for (const auto& member : (*members)->children(walk)) {
    auto bytes = member.getMemoryBufferRef();
    if (!bytes) return bytes.takeError();
    auto part = llvm::parseBitcodeFile(*bytes, library.getContext());
    if (!part) return part.takeError();
    fit(**part);
    if (auto error = Merge(linker, std::move(*part))) return error;
  }
  if (walk) return walk;
  return runtime;
}

/// Only the runtime's weak functions stay visible. They are the hooks of bare
/// metal, which the program may replace.
llvm::Error AddRuntime(llvm::Module& module, llvm::MemoryBufferRef archive) {
  auto runtime = ReadRuntime(archive, module);
  if (!runtime) {
    return llvm::createFileError(archive.getBufferIdentifier(),
                                 runtime.takeError());
  }
  // As in a link, what the library defines wins.
  std::vector<std::string> symbols;
  for (GlobalValue& value : (*runtime)->global_values()) {
    if (!IsStrongDefinition(value)) continue;
    value.setLinkage(GlobalValue::WeakAnyLinkage);
    symbols.push_back(value.getName().str());
  }
  // WASI's `errno` is thread-local to C, and a plain variable to the linker.
  for (const llvm::GlobalVariable& variable : (*runtime)->globals()) {
    llvm::GlobalVariable* known = module.getGlobalVariable(variable.getName());
    if (known != nullptr && known->isDeclaration()) {
      known->setThreadLocalMode(variable.getThreadLocalMode());
    }
  }
  llvm::Linker linker(module);
  if (auto error = Merge(linker, std::move(*runtime))) return error;

  llvm::SmallVector<GlobalValue*> stand_ins;
  for (const std::string& symbol : symbols) {
    GlobalValue* value = module.getNamedValue(symbol);
    if (!value->hasWeakAnyLinkage()) continue;
    value->setLinkage(GlobalValue::InternalLinkage);
    // The code generator may yet call one such as `memmove` by its name.
    if (!symbol.starts_with(kRuntimePrefix)) stand_ins.push_back(value);
  }
  llvm::appendToCompilerUsed(module, stand_ins);
  return llvm::Error::success();
}

/// What a package exports is for its own C, and any number of libraries may
/// hold a copy.
void SharePackageExports(llvm::Module& module, const CLibrary& library) {
  llvm::StringSet<> own;
  own.insert_range(library.exports);
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!IsStrongDefinition(object) || own.contains(object.getName())) continue;
    object.setLinkage(GlobalValue::WeakODRLinkage);
    object.setVisibility(GlobalValue::HiddenVisibility);
    if (module.getTargetTriple().supportsCOMDAT()) {
      object.setComdat(module.getOrInsertComdat(object.getName()));
    }
  }
}

}  // namespace

llvm::Error FinishCLibrary(llvm::Module& module, const mir::Module& source,
                           const targets::Target& target,
                           const CLibrary& library) {
  // A program's linker may drop the exports that it does not use.
  llvm::removeFromUsedLists(module, [](llvm::Constant* used) {
    return !llvm::cast<GlobalValue>(used)->hasSection();
  });
  GuardEntries(module, source);
  if (auto error = AddRuntime(module, library.runtime)) return error;
  SharePackageExports(module, library);
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);

  // In a shared object, a visible symbol may be bound to another's definition.
  if (target.object_format == targets::ObjectFormat::kElf &&
      !target.is_freestanding) {
    for (GlobalValue& value : module.global_values()) {
      value.setDSOLocal(value.isImplicitDSOLocal());
    }
  }
  llvm::LLVMContext& context = module.getContext();
  for (const std::string& name : target.linker.dependent_libraries) {
    module.getOrInsertNamedMetadata("llvm.dependent-libraries")
        ->addOperand(
            llvm::MDNode::get(context, llvm::MDString::get(context, name)));
  }
  return llvm::Error::success();
}

}  // namespace refract::lower
