#include "toolchain/lower/machine.h"

#include <mutex>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Host.h"
#include "toolchain/base/suggest.h"

namespace refract::lower {
namespace {

void RegisterBackEnds() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  LLVMInitializeWebAssemblyTargetInfo();
  LLVMInitializeWebAssemblyTarget();
  LLVMInitializeWebAssemblyTargetMC();
  LLVMInitializeWebAssemblyAsmPrinter();
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
}

struct Processor {
  std::string name;
  std::string features;
};

llvm::Expected<Processor> HostProcessor(const llvm::Triple& triple) {
  if (llvm::Triple(llvm::sys::getProcessTriple()).getArch() !=
      triple.getArch()) {
    return llvm::createStringError(
        "`--cpu native` means this machine's processor, which cannot run this "
        "target; name a processor instead");
  }
  std::vector<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
    features.push_back((feature.second ? "+" : "-") + feature.first().str());
  }
  llvm::sort(features);
  return Processor{llvm::sys::getHostCPUName().str(),
                   llvm::join(features, ",")};
}

/// Whether LLVM can compile for the processor. Its list for x86 has the 32-bit
/// ones too, on which it would abort.
bool IsUsable(const llvm::Target& back_end, const llvm::Triple& triple,
              llvm::StringRef name) {
  std::unique_ptr<llvm::MCSubtargetInfo> facts(
      back_end.createMCSubtargetInfo(triple, name, ""));
  return !triple.isX86() || facts->checkFeatures("+64bit");
}

llvm::Expected<Processor> ChooseProcessor(const llvm::Target& back_end,
                                          const llvm::Triple& triple,
                                          const targets::Target& target,
                                          const std::string& wanted) {
  if (wanted.empty()) {
    return Processor{target.cpu, target.features};
  }
  if (wanted == "native") {
    return HostProcessor(triple);
  }
  std::unique_ptr<llvm::MCSubtargetInfo> baseline(
      back_end.createMCSubtargetInfo(triple, target.cpu, ""));
  std::vector<llvm::StringRef> names;
  for (const auto& processor : baseline->getAllProcessorDescriptions()) {
    if (IsUsable(back_end, triple, processor.Key)) {
      names.emplace_back(processor.Key);
    }
  }
  if (llvm::is_contained(names, wanted)) {
    return Processor{wanted, target.features};
  }
  std::string message = "`" + wanted + "` is not a processor of this target";
  if (llvm::StringRef nearest = NearestName(wanted, names); !nearest.empty()) {
    message += "; did you mean `" + nearest.str() + "`?";
  }
  return llvm::createStringError(message);
}

llvm::CodeGenOptLevel CodeGenLevel(OptLevel level) {
  switch (level) {
    case OptLevel::kO0:
      return llvm::CodeGenOptLevel::None;
    case OptLevel::kO1:
      return llvm::CodeGenOptLevel::Less;
    case OptLevel::kO3:
      return llvm::CodeGenOptLevel::Aggressive;
    default:
      return llvm::CodeGenOptLevel::Default;
  }
}

llvm::TargetOptions MachineOptions() {
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  options.FunctionSections = true;
  options.DataSections = true;
  return options;
}

/// Keeps the first error. Without a handler LLVM would end the process.
void RecordError(const llvm::DiagnosticInfo* info, void* context) {
  auto& message = *static_cast<std::string*>(context);
  if (info->getSeverity() == llvm::DS_Error && message.empty()) {
    llvm::raw_string_ostream out(message);
    llvm::DiagnosticPrinterRawOStream printer(out);
    info->print(printer);
  }
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> NewMachine(
    const targets::Target& target, const Options& options) {
  static std::once_flag registered;
  std::call_once(registered, RegisterBackEnds);

  llvm::Triple triple(target.triple);
  std::string message;
  const llvm::Target* back_end =
      llvm::TargetRegistry::lookupTarget(triple, message);
  if (back_end == nullptr) {
    return llvm::createStringError(message);
  }
  auto processor = ChooseProcessor(*back_end, triple, target, options.cpu);
  if (!processor) {
    return processor.takeError();
  }
  std::unique_ptr<llvm::TargetMachine> machine(back_end->createTargetMachine(
      triple, processor->name, processor->features, MachineOptions(),
      target.relocation_model == targets::RelocationModel::kPic
          ? llvm::Reloc::PIC_
          : llvm::Reloc::Static,
      /*CM=*/std::nullopt, CodeGenLevel(options.level)));
  // At -O0 AArch64 would use GlobalISel, which is slower than FastISel.
  machine->setGlobalISel(false);
  return machine;
}

std::unique_ptr<llvm::Module> NewModule(llvm::LLVMContext& context,
                                        const llvm::TargetMachine& machine) {
  auto module = std::make_unique<llvm::Module>("prismio", context);
  module->setTargetTriple(machine.getTargetTriple());
  module->setDataLayout(machine.createDataLayout());
  return module;
}

llvm::Expected<std::string> EmitObject(llvm::Module& module,
                                       llvm::TargetMachine& machine) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, out, nullptr,
                                  llvm::CodeGenFileType::ObjectFile)) {
    return llvm::createStringError("LLVM cannot write this target's objects");
  }
  std::string error;
  module.getContext().setDiagnosticHandlerCallBack(RecordError, &error);
  passes.run(module);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!error.empty()) {
    return llvm::createStringError(error);
  }
  return std::string(bytes);
}

}  // namespace refract::lower
