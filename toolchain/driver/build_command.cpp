// `refract build`, `check` and `explain`, on a source file.

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/driver/archives.h"
#include "toolchain/driver/build.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"

namespace refract::driver {

Ending BuildCommand(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  Diagnostics& diagnostics = session.diagnostics();
  std::optional<BuildConfig> config =
      ResolveConfig(request, sdk, /*default_folder=*/"", diagnostics);
  if (!config) return {session.Flush()};
  config->dependencies =
      ResolvePackages(request, sdk, session.sources(), diagnostics);
  if (diagnostics.HasErrors()) return {session.Flush()};
  const std::vector<bool> succeeded = Build(*config, sdk, session);
  if (config->product != Product::kProgram &&
      config->product != Product::kIrFile) {
    return {session.Flush()};
  }

  Archives archives(request.out_dir.value_or(kDistFolder.str()),
                    ProgramName(request));
  for (const auto& [each, is_built] : llvm::zip(config->targets, succeeded)) {
    for (const std::string& output : each.Outputs()) {
      if (is_built) Announce(output);
      archives.Add(*each.target, output);
    }
  }
  if (request.archive && !diagnostics.HasErrors()) {
    session.Raise(archives.Write());
    if (!diagnostics.HasErrors()) llvm::for_each(archives.Outputs(), Announce);
  }
  return {session.Flush()};
}

void Announce(llvm::StringRef path) {
  llvm::outs() << "Built " << path << '\n';
}

}  // namespace refract::driver
