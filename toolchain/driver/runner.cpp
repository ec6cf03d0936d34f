#include "toolchain/driver/runner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"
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
std::vector<std::string> FindRunner(const targets::Target& target,
                                    llvm::StringRef sysroot, const Sdk& sdk,
                                    Diagnostics& diagnostics) {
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

  std::vector<std::string> words = {*executable};
  for (const std::string& word : llvm::drop_begin(runner.command)) {
    words.push_back(link::ExpandPlaceholders(
        word, {{"{sysroot}", sysroot}, {"{sdk}", sdk.root()}}));
  }
  return words;
}

/// The file name of the loader that an ELF program asks for, if it asks.
std::string LoaderOf(llvm::StringRef program) {
  auto file = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(program));
  if (!file) return "";
  for (const llvm::object::SectionRef& section :
       file->getBinary()->sections()) {
    if (llvm::expectedToOptional(section.getName()) != ".interp") continue;
    const llvm::StringRef path =
        llvm::expectedToOptional(section.getContents()).value_or("");
    return llvm::sys::path::filename(path.rtrim('\0')).str();
  }
  return "";
}

}  // namespace

bool CanRun(const targets::Target& target) {
  return RunsDirectly(target) || !target.runner.command.empty();
}

bool CanRunNow(const targets::Target& target) {
  const std::vector<std::string>& command = target.runner.command;
  return RunsDirectly(target) ||
         (!command.empty() && llvm::sys::findProgramByName(command.front()));
}

std::vector<std::string> RunningCommand(const TargetConfig& config,
                                        const Sdk& sdk,
                                        Diagnostics& diagnostics) {
  const link::Options& link = config.link;
  std::vector<std::string> command =
      FindRunner(*config.target,
                 link.user_sysroot.empty() ? link.sysroot : link.user_sysroot,
                 sdk, diagnostics);
  // So that a runner takes the path for neither an option nor a command's name.
  command.push_back(PathFrom(".", link.output));
  return command;
}

std::vector<std::string> RunningCommand(llvm::StringRef program,
                                        const targets::Target& target,
                                        const Sdk& sdk,
                                        Diagnostics& diagnostics) {
  const std::string sysroot = sdk.Sysroot(target);
  std::vector<std::string> command =
      FindRunner(target, sysroot, sdk, diagnostics);
  // Such a target's runner expects static programs, and few machines have its
  // loader.
  if (target.cc.prefers_static) {
    if (std::string loader = LoaderOf(program); !loader.empty())
      command.push_back(sysroot + "/lib/" + loader);
  }
  command.push_back(PathFrom(".", program));
  return command;
}

}  // namespace refract::driver
