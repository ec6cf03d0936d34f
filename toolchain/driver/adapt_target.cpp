#include "toolchain/driver/adapt_target.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace refract::driver {
namespace {

using targets::Target;

template <typename... Args>
llvm::Error Refuse(const char* format, Args&&... args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// The system stays, with its calls and its platform blocks.
llvm::Error RemoveCLibrary(Target& target, const targets::TargetSet& all) {
  if (target.freestanding_twin.empty()) {
    return Refuse(
        "`{0}` has no freestanding form; the Linux targets and those that end "
        "in `-none` do",
        target.name);
  }
  llvm::Expected<const Target&> twin = all.Find(target.freestanding_twin);
  if (!twin) return twin.takeError();
  target.is_freestanding = true;
  target.capabilities = twin->capabilities;
  target.relocation_model = twin->relocation_model;
  target.code_models = twin->code_models;
  target.sysroot = twin->sysroot;
  target.linker = twin->linker;
  // A hosted target's words may name its dynamic loader.
  if (!target.runner.command.empty()) target.runner.command.resize(1);
  return llvm::Error::success();
}

llvm::Error SetCodeModel(Target& target, const std::string& model) {
  if (model.empty() || model == "small") return llvm::Error::success();
  if (!llvm::is_contained(target.code_models, model)) {
    std::vector<std::string> known = {"small"};
    llvm::append_range(known, target.code_models);
    return Refuse("`{0}` is not a code model of `{1}`, which has {2}", model,
                  target.name, llvm::join(known, ", "));
  }
  target.tuning.code_model = model;
  return llvm::Error::success();
}

llvm::Error SetFeatures(Target& target, const Request& request) {
  targets::Tuning& tuning = target.tuning;
  tuning.features = request.machine.features;
  if (tuning.features.empty()) return llvm::Error::success();
  llvm::Expected<bool> has_floats = lower::HasFloatRegisters(
      target, request.cpu.value_or(""), tuning.features);
  if (!has_floats) return has_floats.takeError();
  if (*has_floats) return llvm::Error::success();
  if (!target.is_freestanding) {
    return Refuse(
        "the features `{0}` take away the registers in which the C library of "
        "`{1}` passes floats; add `--freestanding`",
        tuning.features, target.name);
  }
  tuning.soft_float = true;
  if (!target.floats.soft_features.empty()) {
    tuning.features += "," + target.floats.soft_features;
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Target> AdaptTarget(Target target, const Request& request,
                                   const targets::TargetSet& all) {
  const MachineRequest& machine = request.machine;
  if (machine.freestanding && !target.is_freestanding) {
    if (auto error = RemoveCLibrary(target, all)) return error;
  }
  if (target.is_freestanding && (request.verify || request.sysroot)) {
    return Refuse("`{0}` needs a C library, and this build is freestanding",
                  request.verify ? "--verify" : "--sysroot");
  }
  // Even a static library may end up in a shared one.
  if (request.library.any() && !target.is_freestanding &&
      target.object_format == targets::ObjectFormat::kElf) {
    target.relocation_model = targets::RelocationModel::kPic;
  }
  target.tuning.no_red_zone = machine.no_red_zone;
  if (auto error = SetCodeModel(target, machine.code_model)) return error;
  if (auto error = SetFeatures(target, request)) return error;
  return target;
}

}  // namespace refract::driver
