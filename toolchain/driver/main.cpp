// The `refract` executable: reads the command line, finds the SDK, runs one
// command, and ends without destroying anything, which would only cost time.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/cc/child.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/crash.h"
#include "toolchain/link/lld.h"

namespace refract::driver {
namespace {

void PrintVersion(const char* argv0, llvm::raw_ostream& out) {
  out << "refract " << Version()
      << " (Prismio 0.3, LLVM " LLVM_VERSION_STRING ")\n"
      << "default target: " << Sdk::DefaultTarget() << '\n';
  llvm::Expected<Sdk> sdk = Sdk::Locate(argv0);
  out << "sdk: " << (sdk ? sdk->root() : toString(sdk.takeError())) << '\n';
}

Ending RunSession(const char* argv0, Session& session) {
  if (session.diagnostics().HasErrors()) return {session.Flush()};
  auto with_sdk = [&](auto command) -> Ending {
    llvm::Expected<Sdk> sdk = Sdk::Locate(argv0);
    if (sdk) return command(*sdk, session);
    Report(kBuildFailed, sdk.takeError(), session.diagnostics());
    return {session.Flush()};
  };
  switch (session.request().command) {
    case Command::kBuild:
    case Command::kCheck:
      return with_sdk(BuildCommand);
    case Command::kRun:
      return with_sdk(RunCommand);
    case Command::kTargets:
      return with_sdk(TargetsCommand);
    case Command::kLibrary:
      return with_sdk(LibraryCommand);
    case Command::kHelp:
      PrintHelp(llvm::outs());
      break;
    case Command::kVersion:
      PrintVersion(argv0, llvm::outs());
      break;
  }
  return {session.Flush()};
}

}  // namespace
}  // namespace refract::driver

int main(int argc, char** argv) {
  namespace driver = refract::driver;
  namespace link = refract::link;
  llvm::ArrayRef<const char*> words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == link::kChildCommand) {
    driver::EndWith({link::ChildMain(words.drop_front())});
  }
  if (!words.empty() && words.front() == refract::cc::kChildCommand) {
    driver::EndWith({refract::cc::ChildMain(words.drop_front())});
  }
  driver::HandleCrashes();
  driver::HandleSignals();
  driver::Session session(words);
  driver::EndWith(driver::RunSession(argv[0], session));
}
