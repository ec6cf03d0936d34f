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
  return {(root + "/usr/include/" + triple.getArchName() + "-" +
           triple.getOSAndEnvironmentName())
              .str(),
          root + "/usr/include", root + "/include"};
}

std::vector<std::string> TuningArguments(const targets::Tuning& tuning,
                                         const llvm::Triple& triple) {
  std::vector<std::string> words;
  llvm::SmallVector<llvm::StringRef> features;
  llvm::SplitString(tuning.features, features, ",");
  for (llvm::StringRef feature : features) {
    words.insert(words.end(),
                 {"-Xclang", "-target-feature", "-Xclang", feature.str()});
  }
  if (tuning.soft_float && triple.isAArch64())
    words.emplace_back("-mabi=aapcs-soft");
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

  add((triple.isX86() ? "-march=" : "-mcpu=") +
      (options.cpu.empty() ? target.cpu : options.cpu));
  add("-O2", "-ffp-contract=off");
  if (target.is_freestanding) {
    add("-ffreestanding", "-fno-stack-protector");
  } else {
    add("-ffunction-sections", "-fdata-sections");
  }
  llvm::append_range(words, TuningArguments(target.tuning, triple));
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
