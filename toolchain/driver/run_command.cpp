// `refract run`, on a source file.

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/build.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"
#include "toolchain/driver/runner.h"

namespace refract::driver {
namespace {

/// Builds the program into `folder`, unless the request places it, and gives
/// the command that runs it. That is of no use if an error was raised.
std::vector<std::string> Prepare(llvm::StringRef folder, const Sdk& sdk,
                                 Session& session) {
  Diagnostics& diagnostics = session.diagnostics();
  std::optional<BuildConfig> config =
      ResolveConfig(session.request(), sdk, folder, diagnostics);
  if (!config) return {};
  config->dependencies =
      ResolvePackages(session.request(), sdk, session.sources(), diagnostics);
  std::vector<std::string> command =
      RunningCommand(config->targets.front(), sdk, diagnostics);
  if (diagnostics.HasErrors()) return {};
  Build(*config, sdk, session);
  llvm::append_range(command, session.request().program_arguments);
  return command;
}

}  // namespace

Ending RunCommand(const Sdk& sdk, Session& session) {
  // A program that is not kept needs no writable working directory.
  std::unique_ptr<ScratchFolder> folder;
  if (!session.request().output) {
    if (auto error = ScratchFolder::CreateTemporary().moveInto(folder)) {
      session.Raise(std::move(error));
      return {session.Flush()};
    }
  }
  return FlushAndRun(Prepare(folder ? folder->path() : "", sdk, session),
                     session);
}

Ending FlushAndRun(llvm::ArrayRef<std::string> command, Session& session) {
  if (int status = session.Flush(); status != EXIT_SUCCESS) return {status};
  llvm::Expected<Ending> ending = RunInForeground(command);
  if (ending) return *ending;
  session.Raise(ending.takeError());
  return {session.Flush()};
}

}  // namespace refract::driver
