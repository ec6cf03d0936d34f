#include "toolchain/driver/runner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/base/paths.h"
#include "toolchain/driver/codes.h"
#include "toolchain/link/placeholders.h"

namespace refract::driver {
namespace {

bool RunsDirectly(const targets::Target& target) {
  llvm::Triple host(llvm::sys::getProcessTriple());
  llvm::Triple triple(target.triple);
  return triple.getArch() == host.getArch() && triple.getOS() == host.getOS();
}

/// The words that go before the program's path.
std::vector<std::string> FindRunner(const TargetConfig& config, const Sdk& sdk,
                                    Diagnostics& diagnostics) {
  const targets::Target& target = *config.target;
  if (RunsDirectly(target)) return {};
  const targets::Runner& runner = target.runner;
  if (runner.command.empty()) {
    diagnostics
        .Error(kBuildFailed, {}, "this machine cannot run programs for `{0}`",
               target.name)
        .Note({}, "use `refract build`, and copy the program to one that can");
    return {};
  }
  auto executable = llvm::sys::findProgramByName(runner.command.front());
  if (!executable) {
    diagnostics
        .Error(kBuildFailed, {},
               "running a program for `{0}` needs `{1}`, which is not on PATH",
               target.name, runner.command.front())
        .Note({}, "on Debian it is in the package `{0}`", runner.package);
    return {};
  }

  const link::Options& link = config.link;
  llvm::StringRef sysroot =
      link.user_sysroot.empty() ? link.sysroot : link.user_sysroot;
  std::vector<std::string> words = {*executable};
  for (const std::string& word : llvm::drop_begin(runner.command)) {
    words.push_back(link::ExpandPlaceholders(
        word, {{"{sysroot}", sysroot}, {"{sdk}", sdk.root()}}));
  }
  return words;
}

}  // namespace

bool CanRun(const targets::Target& target) {
  return RunsDirectly(target) || !target.runner.command.empty();
}

std::vector<std::string> RunningCommand(const TargetConfig& config,
                                        const Sdk& sdk,
                                        Diagnostics& diagnostics) {
  std::vector<std::string> command = FindRunner(config, sdk, diagnostics);
  // So that a runner takes the path for neither an option nor a command's name.
  command.push_back(PathFrom(".", config.link.output));
  return command;
}

}  // namespace refract::driver
