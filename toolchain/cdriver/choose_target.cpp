#include "toolchain/cdriver/choose_target.h"

#include <vector>

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

namespace refract::cdriver {
namespace {

using llvm::Expected;
using llvm::StringRef;
using llvm::Triple;
using targets::Target;
using targets::TargetSet;
namespace options = clang::options;

ChosenTarget Plainly(const Target& target) {
  Triple triple(target.triple);
  // With `macosx` in the triple, Clang would overrule `-mmacos-version-min`.
  if (triple.isMacOSX()) triple.setOSName("darwin");
  return {&target, triple.str()};
}

bool SharesSysroot(const Triple& a, const Triple& b) {
  return a.getArch() == b.getArch() && a.getSubArch() == b.getSubArch() &&
         (a.getOS() == b.getOS() || (a.isMacOSX() && b.isMacOSX())) &&
         a.getEnvironmentName() == b.getEnvironmentName();
}

/// Targets are sorted, so one comes before its variants for an older glibc.
const Target* FindByTriple(const TargetSet& set, const Triple& triple) {
  const Target* found = llvm::find_if(set.targets(), [&](const Target& target) {
    return SharesSysroot(triple, Triple(target.triple));
  });
  return found == set.targets().end() ? nullptr : found;
}

Expected<ChosenTarget> ReadTargetOption(const Invocation& invocation,
                                        StringRef text) {
  // Cargo and CMake repeat the triple, which does not say which glibc is meant.
  const Target& own = invocation.toolchain.target();
  if (invocation.is_launcher && text == own.triple) return Plainly(own);

  Expected<const Target&> named = invocation.targets.Find(text);
  if (named) return Plainly(*named);
  const Triple triple(Triple::normalize(text));
  const Target* alike = FindByTriple(invocation.targets, triple);
  if (alike == nullptr) return named.takeError();
  llvm::consumeError(named.takeError());
  if (triple.getOSVersion().empty()) return Plainly(*alike);
  return ChosenTarget{alike, triple.str()};
}

Expected<ChosenTarget> ApplyArchOption(const TargetSet& set,
                                       const ChosenTarget& chosen,
                                       llvm::ArrayRef<std::string> names) {
  if (!llvm::all_equal(names)) {
    return llvm::createStringError(
        "`-arch` is given for several processors, and Refract makes no "
        "universal files; build for each in turn");
  }
  Triple triple(chosen.triple);
  triple.setArchName(names.front());
  const Target* target = FindByTriple(set, triple);
  if (target == nullptr) {
    return llvm::createStringError(llvm::formatv(
        "the SDK has no target for `-arch {0}`; `refract targets` lists them",
        names.front()));
  }
  return ChosenTarget{target, triple.str()};
}

}  // namespace

Expected<ChosenTarget> ChooseTarget(const Invocation& invocation,
                                    const llvm::opt::ArgList& arguments) {
  Expected<ChosenTarget> chosen =
      arguments.hasArg(options::OPT_target)
          ? ReadTargetOption(invocation,
                             arguments.getLastArgValue(options::OPT_target))
          : Plainly(invocation.toolchain.target());
  const std::vector<std::string> processors =
      arguments.getAllArgValues(options::OPT_arch);
  // For other systems Clang refuses the option.
  if (!chosen || processors.empty() || !Triple(chosen->triple).isMacOSX())
    return chosen;
  return ApplyArchOption(invocation.targets, *chosen, processors);
}

}  // namespace refract::cdriver
