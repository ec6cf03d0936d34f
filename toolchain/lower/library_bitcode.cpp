#include "toolchain/lower/library_bitcode.h"

#include <memory>
#include <utility>

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace refract::lower {
namespace {

using llvm::GlobalValue;

// In LLVM instructions. Larger bodies would cost every build the time to read
// them, and the inliner would turn them down anyway.
constexpr unsigned kMaxPlainBody = 60;
constexpr unsigned kMaxHintedBody = 250;

bool IsWorthInlining(const llvm::Function& function) {
  if (function.hasFnAttribute(llvm::Attribute::NoInline)) {
    return false;
  }
  return function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
         function.getInstructionCount() <=
             (function.hasFnAttribute(llvm::Attribute::InlineHint)
                  ? kMaxHintedBody
                  : kMaxPlainBody);
}

/// Whether a program may have a copy of its own.
bool IsCopyable(const GlobalValue& value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  return variable != nullptr && variable->isConstant() &&
         variable->hasLocalLinkage() && variable->hasGlobalUnnamedAddr();
}

/// The prefix keeps these apart from the instances and helpers of a program
/// and of other libraries.
void GiveSymbols(llvm::Module& library, llvm::StringRef name) {
  for (GlobalValue& value : library.global_values()) {
    if (value.hasLocalLinkage() && !IsCopyable(value)) {
      value.setName(name + "/" + value.getName());
      value.setLinkage(GlobalValue::ExternalLinkage);
      value.setDSOLocal(true);
    }
  }
}

}  // namespace

std::string ExportBitcode(llvm::Module& library, llvm::StringRef name) {
  GiveSymbols(library, name);
  llvm::ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> exported =
      llvm::CloneModule(library, copies, [](const GlobalValue* value) {
        const auto* function = llvm::dyn_cast<llvm::Function>(value);
        return function != nullptr ? IsWorthInlining(*function)
                                   : IsCopyable(*value);
      });
  exported->setModuleInlineAsm("");
  for (llvm::Function& function : *exported) {
    // The place of inline assembly means nothing to another compilation.
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      instruction.setMetadata("srcloc", nullptr);
    }
    if (!function.isDeclaration()) {
      function.setLinkage(GlobalValue::AvailableExternallyLinkage);
    }
  }
  // Every build reads all the constants, so those of dropped bodies must go.
  for (llvm::GlobalVariable& variable :
       llvm::make_early_inc_range(exported->globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) {
      variable.eraseFromParent();
    }
  }

  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(*exported, out);
  return bitcode;
}

llvm::Error ImportBitcode(llvm::Module& program, llvm::StringRef bitcode) {
  auto library = llvm::getLazyBitcodeModule({bitcode, "the library's bitcode"},
                                            program.getContext());
  if (!library) {
    return library.takeError();
  }
  for (llvm::Function& function : program) {
    const llvm::Function* known = (*library)->getFunction(function.getName());
    if (known != nullptr && function.isDeclaration() &&
        known->getFunctionType() == function.getFunctionType()) {
      function.setAttributes(known->getAttributes());
    }
  }
  if (llvm::Linker::linkModules(program, std::move(*library),
                                llvm::Linker::LinkOnlyNeeded)) {
    return llvm::createStringError("the library's bitcode cannot be merged");
  }
  return llvm::Error::success();
}

}  // namespace refract::lower
