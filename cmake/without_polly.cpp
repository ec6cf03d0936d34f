// Debian builds LLVM's link-time optimiser to register Polly, a loop optimiser
// that runs only on request. Refract never requests it, so an empty plugin
// takes its place and the executable is spared its size and its start-up time.

#include "llvm/Plugins/PassPlugin.h"

// NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {.APIVersion = LLVM_PLUGIN_API_VERSION,
          .PluginName = "Polly",
          .PluginVersion = "absent",
          .RegisterPassBuilderCallbacks = [](llvm::PassBuilder&) {}};
}
