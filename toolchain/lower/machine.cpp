#include "toolchain/lower/machine.h"

#include <mutex>
#include <optional>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "toolchain/base/suggest.h"
#include "toolchain/lower/assembly.h"

namespace refract::lower {
namespace {

/// One of LLVM's back ends, which is set up when a target first needs it.
struct BackEnd {
  llvm::StringLiteral name;
  void (*announce)();
  void (*set_up)();
};

#define REFRACT_BACK_END(Name)                    \
  BackEnd {                                       \
    #Name, LLVMInitialize##Name##TargetInfo, [] { \
      static std::once_flag once;                 \
      std::call_once(once, [] {                   \
        LLVMInitialize##Name##Target();           \
        LLVMInitialize##Name##TargetMC();         \
        LLVMInitialize##Name##AsmPrinter();       \
        LLVMInitialize##Name##AsmParser();        \
      });                                         \
    }                                             \
  }

constexpr BackEnd kBackEnds[] = {
    REFRACT_BACK_END(AArch64), REFRACT_BACK_END(ARM), REFRACT_BACK_END(RISCV),
    REFRACT_BACK_END(WebAssembly), REFRACT_BACK_END(X86)};

#undef REFRACT_BACK_END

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

bool HasFeatures(const llvm::MCSubtargetInfo& facts, llvm::StringRef features) {
  return features.empty() || facts.checkFeatures(features);
}

/// A processor that is named keeps the features that the baseline turns off.
std::string OnlyEnabled(llvm::StringRef features) {
  auto all = llvm::to_vector(llvm::split(features, ','));
  llvm::erase_if(all, [](llvm::StringRef one) { return one.starts_with('-'); });
  return llvm::join(all, ",");
}

llvm::Expected<Processor> ChooseProcessor(const llvm::Target& back_end,
                                          const llvm::Triple& triple,
                                          const targets::Target& target,
                                          const std::string& wanted) {
  if (wanted.empty() || wanted == target.cpu) {
    return Processor{target.cpu, target.features};
  }
  if (wanted == "native") {
    return HostProcessor(triple);
  }
  std::unique_ptr<llvm::MCSubtargetInfo> baseline(
      back_end.createMCSubtargetInfo(triple, target.cpu, ""));
  std::vector<llvm::StringRef> names;
  for (const auto& processor : baseline->getAllProcessorDescriptions()) {
    // A back end lists those of other widths too, on which it would abort.
    std::unique_ptr<llvm::MCSubtargetInfo> facts(
        back_end.createMCSubtargetInfo(triple, processor.Key, ""));
    if (HasFeatures(*facts, target.cpu_needs))
      names.emplace_back(processor.Key);
  }
  if (llvm::is_contained(names, wanted)) {
    return Processor{wanted, OnlyEnabled(target.features)};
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

llvm::TargetOptions MachineOptions(const targets::Target& target) {
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  options.MCOptions.ABIName = target.abi;
  // A kernel's linker script may name only the plain sections.
  options.FunctionSections = options.DataSections = !target.is_freestanding;
  return options;
}

std::optional<llvm::CodeModel::Model> CodeModelNamed(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<llvm::CodeModel::Model>>(name)
      .Case("kernel", llvm::CodeModel::Kernel)
      .Case("medium", llvm::CodeModel::Medium)
      .Case("large", llvm::CodeModel::Large)
      .Default(std::nullopt);
}

/// Keeps the first error. Without a handler LLVM would end the process.
void RecordError(const llvm::DiagnosticInfo* info, void* context) {
  auto& error = *static_cast<std::optional<SourceError>*>(context);
  if (info->getSeverity() != llvm::DS_Error || error) return;
  if (const auto* fault = llvm::dyn_cast<llvm::DiagnosticInfoSrcMgr>(info)) {
    const llvm::SMDiagnostic& detail = fault->getSMDiag();
    error.emplace(PlaceOfAssembly(fault->getLocCookie()),
                  ("cannot assemble `" + detail.getLineContents().trim() +
                   "`: " + detail.getMessage())
                      .str());
  } else if (const auto* fault =
                 llvm::dyn_cast<llvm::DiagnosticInfoInlineAsm>(info)) {
    error.emplace(PlaceOfAssembly(fault->getLocCookie()),
                  fault->getMsgStr().str());
  } else {
    llvm::raw_string_ostream out(error.emplace(Span(), "").text);
    llvm::DiagnosticPrinterRawOStream printer(out);
    info->print(printer);
  }
}

llvm::Expected<const llvm::Target&> FindBackEnd(const llvm::Triple& triple) {
  static std::once_flag announced;
  std::call_once(announced, [] {
    for (const BackEnd& each : kBackEnds) each.announce();
  });
  std::string message;
  const llvm::Target* back_end =
      llvm::TargetRegistry::lookupTarget(triple, message);
  if (back_end == nullptr) return llvm::createStringError(message);
  for (const BackEnd& each : kBackEnds) {
    if (each.name == back_end->getBackendName()) each.set_up();
  }
  return *back_end;
}

llvm::Error CheckFeatures(const llvm::MCSubtargetInfo& facts,
                          llvm::StringRef features) {
  std::vector<llvm::StringRef> names;
  for (const auto& feature : facts.getAllProcessorFeatures())
    names.emplace_back(feature.Key);
  for (llvm::StringRef name : llvm::split(features, ',')) {
    if (!name.consume_front("+") && !name.consume_front("-")) {
      return llvm::createStringError("the feature `" + name +
                                     "` needs a `+` or a `-` before it");
    }
    // Those that choose the width of the code would contradict the triple.
    if (llvm::is_contained(names, name) && !name.contains("bit")) continue;
    std::string message =
        "`" + name.str() + "` is not a feature of this target";
    if (llvm::StringRef nearest = NearestName(name, names);
        !nearest.empty() && nearest != name) {
      message += "; did you mean `" + nearest.str() + "`?";
    }
    return llvm::createStringError(message);
  }
  return llvm::Error::success();
}

/// RISC-V's back end would abort on extensions that exclude each other.
llvm::Error CheckExtensions(const llvm::MCSubtargetInfo& facts) {
  const llvm::Triple& triple = facts.getTargetTriple();
  if (!triple.isRISCV()) return llvm::Error::success();
  std::vector<std::string> extensions;
  for (const auto& feature : facts.getEnabledProcessorFeatures()) {
    if (llvm::RISCVISAInfo::isSupportedExtensionFeature(feature.Key)) {
      extensions.push_back(std::string("+") + feature.Key);
    }
  }
  return llvm::RISCVISAInfo::parseFeatures(triple.getArchPointerBitWidth(),
                                           extensions)
      .takeError();
}

std::string Then(llvm::StringRef features, llvm::StringRef more) {
  return llvm::join_items(features.empty() || more.empty() ? "" : ",", features,
                          more);
}

}  // namespace

llvm::Expected<bool> HasFloatRegisters(const targets::Target& target,
                                       const std::string& cpu,
                                       llvm::StringRef features) {
  llvm::Triple triple(target.triple);
  auto back_end = FindBackEnd(triple);
  if (!back_end) return back_end.takeError();
  auto processor = ChooseProcessor(*back_end, triple, target, cpu);
  if (!processor) return processor.takeError();
  auto facts_with = [&](llvm::StringRef more) {
    return std::unique_ptr<llvm::MCSubtargetInfo>(
        back_end->createMCSubtargetInfo(triple, processor->name,
                                        Then(processor->features, more)));
  };
  if (auto error = CheckFeatures(*facts_with(""), features)) return error;
  auto facts = facts_with(features);
  if (!HasFeatures(*facts, target.floats.features)) return false;
  if (!HasFeatures(*facts, target.cpu_needs)) {
    return llvm::createStringError("the features `" + features +
                                   "` contradict `" + target.cpu_needs +
                                   "`, which this target needs");
  }
  if (auto error = CheckExtensions(*facts)) return error;
  return true;
}

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> NewMachine(
    const targets::Target& target, const Options& options) {
  llvm::Triple triple(target.triple);
  auto back_end = FindBackEnd(triple);
  if (!back_end) return back_end.takeError();
  auto processor = ChooseProcessor(*back_end, triple, target, options.cpu);
  if (!processor) {
    return processor.takeError();
  }
  std::unique_ptr<llvm::TargetMachine> machine(back_end->createTargetMachine(
      triple, processor->name,
      Then(processor->features, target.tuning.features), MachineOptions(target),
      target.relocation_model == targets::RelocationModel::kPic
          ? llvm::Reloc::PIC_
          : llvm::Reloc::Static,
      CodeModelNamed(target.tuning.code_model), CodeGenLevel(options.level)));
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
  if (auto error = CheckClobbers(module, machine)) return error;
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, out, nullptr,
                                  llvm::CodeGenFileType::ObjectFile)) {
    return llvm::createStringError("LLVM cannot write this target's objects");
  }
  std::optional<SourceError> error;
  module.getContext().setDiagnosticHandlerCallBack(RecordError, &error);
  passes.run(module);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (error) return llvm::make_error<SourceError>(error->span, error->text);
  return std::string(bytes);
}

}  // namespace refract::lower
