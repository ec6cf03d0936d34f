// `refract build` and `refract check`.

#include <optional>

#include "toolchain/driver/build.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"

namespace refract::driver {

Ending BuildCommand(const Sdk& sdk, Session& session) {
  const std::optional<BuildConfig> config = ResolveConfig(
      session.request(), sdk, /*default_folder=*/"", session.diagnostics());
  if (!config) return {session.Flush()};
  Build(*config, sdk, session);

  if (config->product == Product::kProgram ||
      config->product == Product::kIrFile) {
    for (size_t i = 0; i < session.logs().size(); ++i) {
      if (session.logs()[i].diagnostics.HasErrors()) continue;
      llvm::outs() << "Built " << config->targets[i].link.output << '\n';
    }
  }
  return {session.Flush()};
}

}  // namespace refract::driver
