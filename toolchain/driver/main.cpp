// The `refract` executable: reads the command line, finds the SDK, runs one
// command, and ends without destroying anything, which would only cost time.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/cc/child.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/crash.h"
#include "toolchain/driver/heap_tuning.h"
#include "toolchain/driver/tools.h"
#include "toolchain/link/lld.h"
#include "toolchain/project/manifest.h"

namespace refract::driver {
namespace {

void PrintVersion(const char* argv0, llvm::raw_ostream& out) {
  llvm::Expected<Sdk> sdk = Sdk::Locate(argv0);
  out << "refract " << (sdk ? sdk->ReleaseVersion() : Version().str())
      << " (Prismio " << project::kPrismioVersion
      << ", LLVM " LLVM_VERSION_STRING ")\n"
      << "default target: " << Sdk::DefaultTarget() << '\n'
      << "sdk: " << (sdk ? sdk->root() : toString(sdk.takeError())) << '\n';
}

Ending WithSdk(const char* argv0, Session& session,
               llvm::function_ref<Ending(const Sdk&, Session&)> command) {
  llvm::Expected<Sdk> sdk = Sdk::Locate(argv0);
  if (sdk) return command(*sdk, session);
  session.Raise(sdk.takeError());
  return {session.Flush()};
}

Ending RunSession(const char* argv0, Session& session) {
  if (session.diagnostics().HasErrors()) return {session.Flush()};
  switch (session.request().command) {
    using enum Command;
    case kBuild:
    case kCheck:
    case kExplain:
      return WithSdk(argv0, session, BuildCommand);
    case kRun:
      return WithSdk(argv0, session, RunCommand);
    case kTargets:
      return WithSdk(argv0, session, TargetsCommand);
    case kInit:
      return InitCommand(session);
    case kProjectBuild:
      return WithSdk(argv0, session, ProjectBuildCommand);
    case kProjectRun:
      return WithSdk(argv0, session, ProjectRunCommand);
    case kProjectCheck:
      return WithSdk(argv0, session, ProjectCheckCommand);
    case kTest:
      return WithSdk(argv0, session, TestCommand);
    case kProjectTest:
      return WithSdk(argv0, session, ProjectTestCommand);
    case kClean:
      return WithSdk(argv0, session, CleanCommand);
    case kPackageCreate:
    case kPackageInspect:
    case kPackageVerify:
    case kPackageInstall:
    case kPackageList:
    case kPackageRemove:
      return WithSdk(argv0, session, PackageCommand);
    case kLibrary:
      return WithSdk(argv0, session, LibraryCommand);
    case kSdkInstall:
    case kSdkList:
    case kSdkUse:
    case kSdkRemove:
    case kSdkVerify:
    case kTargetAdd:
    case kTargetRemove:
      return InstallCommand(argv0, session);
    case kReleaseKeygen:
    case kReleaseCreate:
      return WithSdk(argv0, session, ReleaseCommand);
    case kHelp:
      PrintHelp(llvm::outs());
      PrintManifestCommands(llvm::outs());
      break;
    case kVersion:
      PrintVersion(argv0, llvm::outs());
      break;
  }
  return {session.Flush()};
}

[[noreturn]] void Main(const char* argv0, llvm::ArrayRef<const char*> words) {
  const bool is_manifests = !words.empty() && IsManifestCommand(words.front());
  if (!words.empty() && !is_manifests) {
    if (const Tool* tool = FindToolCommand(words.front()))
      EndWith({RunTool({.tool = tool}, argv0, words.drop_front())});
  }
  HandleCrashes();
  HandleSignals();
  if (is_manifests) {
    Session session;
    EndWith(WithSdk(argv0, session, [&](const Sdk& sdk, Session&) {
      return ManifestCommand(words, sdk, session);
    }));
  }
  Session session(words);
  EndWith(RunSession(argv0, session));
}

}  // namespace
}  // namespace refract::driver

int main(int argc, char** argv) {
  namespace driver = refract::driver;
  namespace link = refract::link;
  driver::GrowHeapsInLargeSteps();
  llvm::ArrayRef<const char*> words(argv + 1, argv + argc);
  if (auto launcher = driver::FindLauncher(argv[0]))
    driver::EndWith({driver::RunTool(*launcher, argv[0], words)});
  if (!words.empty() && words.front() == link::kChildCommand) {
    driver::EndWith({link::ChildMain(words.drop_front())});
  }
  if (!words.empty() && words.front() == refract::cc::kChildCommand) {
    driver::EndWith({refract::cc::ChildMain(words.drop_front())});
  }
  driver::Main(argv[0], words);
}
