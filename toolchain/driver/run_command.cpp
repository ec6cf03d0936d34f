// `refract run`: builds a program, then runs it directly or, if this machine
// cannot, through the runner that the target's descriptor names.

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/driver/build.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"
#include "toolchain/link/placeholders.h"
#include "toolchain/link/scratch_folder.h"

namespace refract::driver {
namespace {

bool RunsDirectly(const targets::Target& target) {
  llvm::Triple host(llvm::sys::getProcessTriple());
  llvm::Triple triple(target.triple);
  return triple.getArch() == host.getArch() && triple.getOS() == host.getOS();
}

/// The words that go before the program's path. Raises an error if this machine
/// has no way to run the program.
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

/// Builds the program into `folder`, unless the request places it, and gives
/// the command that runs it. That is of no use if an error was raised.
std::vector<std::string> Prepare(llvm::StringRef folder, const Sdk& sdk,
                                 Session& session) {
  Diagnostics& diagnostics = session.diagnostics();
  const std::optional<BuildConfig> config =
      ResolveConfig(session.request(), sdk, folder, diagnostics);
  if (!config) return {};
  const TargetConfig& target = config->targets.front();
  std::vector<std::string> command = FindRunner(target, sdk, diagnostics);
  if (diagnostics.HasErrors()) return {};
  Build(*config, sdk, session);

  // So that a runner takes the path for neither an option nor a command's name.
  const std::string& program = target.link.output;
  command.push_back(llvm::sys::path::is_absolute(program) ? program
                                                          : "./" + program);
  llvm::append_range(command, session.request().program_arguments);
  return command;
}

}  // namespace

Ending RunCommand(const Sdk& sdk, Session& session) {
  auto fail = [&](llvm::Error error) -> Ending {
    Report(kBuildFailed, std::move(error), session.diagnostics());
    return {session.Flush()};
  };
  // A program that is not kept needs no writable working directory.
  std::unique_ptr<link::ScratchFolder> folder;
  if (!session.request().output) {
    if (auto error = link::ScratchFolder::CreateTemporary().moveInto(folder)) {
      return fail(std::move(error));
    }
  }
  std::vector<std::string> command =
      Prepare(folder ? folder->path() : "", sdk, session);
  if (int status = session.Flush(); status != EXIT_SUCCESS) return {status};

  llvm::Expected<Ending> ending = RunInForeground(command);
  return ending ? *ending : fail(ending.takeError());
}

}  // namespace refract::driver
