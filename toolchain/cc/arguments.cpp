#include "toolchain/cc/arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

namespace refract::cc {
namespace {

std::vector<std::string> SystemHeaders(const llvm::Triple& triple,
                                       const Options& options) {
  if (options.user_sysroot.empty()) return {options.sysroot + "/include"};
  std::string root = llvm::StringRef(options.user_sysroot).rtrim('/').str();
  return {(root + "/usr/include/" +
           llvm::Triple::getArchTypeName(triple.getArch()) + "-" +
           triple.getOSAndEnvironmentName())
              .str(),
          root + "/usr/include", root + "/include"};
}

std::string ProcessorArgument(const targets::Target& target,
                              const std::string& cpu) {
  if (!cpu.empty() && cpu != target.cpu) return target.cpu_option + cpu;
  return target.baseline_option.empty() ? target.cpu_option + target.cpu
                                        : target.baseline_option;
}

std::vector<std::string> TuningArguments(const targets::Target& target) {
  const targets::Tuning& tuning = target.tuning;
  std::vector<std::string> words;
  llvm::SmallVector<llvm::StringRef> features;
  llvm::SplitString(tuning.features, features, ",");
  for (llvm::StringRef feature : features) {
    words.insert(words.end(),
                 {"-Xclang", "-target-feature", "-Xclang", feature.str()});
  }
  const std::string& abi =
      tuning.soft_float ? target.floats.soft_abi : target.abi;
  if (!abi.empty()) words.push_back("-mabi=" + abi);
  if (!tuning.code_model.empty())
    words.push_back("-mcmodel=" + tuning.code_model);
  if (tuning.no_red_zone) words.emplace_back("-mno-red-zone");
  return words;
}

}  // namespace

std::vector<std::string> TargetArguments(const targets::Target& target,
                                         const Options& options,
                                         llvm::StringRef folder) {
  llvm::Triple triple(target.triple);
  std::vector<std::string> words;
  auto add = [&](const auto&... more) {
    (words.push_back(llvm::Twine(more).str()), ...);
  };
  // An assembler has no use for most of these, which is no cause for a warning.
  add("--start-no-unused-arguments", "--no-default-config",
      "--target=" + target.triple,
      "-resource-dir=" + options.sdk_root + "/lib/clang", "-nostdlibinc");
  for (const std::string& headers : SystemHeaders(triple, options)) {
    add("-idirafter", headers);
  }

  add(ProcessorArgument(target, options.cpu));
  add("-O2", "-ffp-contract=off");
  if (target.is_freestanding) {
    add("-ffreestanding", "-fno-stack-protector");
  } else {
    add("-ffunction-sections", "-fdata-sections");
  }
  llvm::append_range(words, TuningArguments(target));
  // Elsewhere the object format leaves no choice.
  if (target.object_format == targets::ObjectFormat::kElf) {
    bool is_pic = target.relocation_model == targets::RelocationModel::kPic;
    add(is_pic ? "-fPIE" : "-fno-pic");
    if (target.stack_probe == targets::StackProbe::kInline) {
      add("-fstack-clash-protection");
    }
  }

  if (options.debug_info) add("-g");
  add("-ffile-compilation-dir=.", "-mno-incremental-linker-compatible");
  // The later of two that match wins, and the SDK may lie inside `folder`.
  add("-ffile-prefix-map=" + folder.rtrim('/').str() + "/=",
      "-ffile-prefix-map=" + options.sdk_root + "/=");
  add("--end-no-unused-arguments");
  return words;
}

}  // namespace refract::cc
