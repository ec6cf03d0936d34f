// `refract sdk ...` and `refract target ...`.

#include <string>

#include "installer/generation.h"
#include "installer/operations.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "packager/release/files.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"

namespace refract::driver {
namespace {

using installer::Home;

llvm::Error Install(const Request& request, const Home& home) {
  installer::InstallRequest install = {.version = request.input,
                                       .from = request.from,
                                       .targets = request.targets};
  if (const auto& path = request.public_key) {
    auto text = packager::ReadFile(*path, packager::kMaxKeyFileBytes);
    if (!text) return text.takeError();
    if (auto error =
            packager::PublicKey::Parse(*text, *path).moveInto(install.key))
      return error;
  }
  return installer::Install(install, home);
}

llvm::Error List(const Request& request, const Home& home) {
  llvm::json::Array all;
  for (const std::string& version : home.Versions()) {
    const bool is_default = version == home.DefaultVersion();
    const std::vector<std::string> targets =
        installer::TargetsOf(home.GenerationOf(version));
    all.push_back(llvm::json::Object{
        {"version", version}, {"default", is_default}, {"targets", targets}});
    if (request.json) continue;
    llvm::outs() << version << (is_default ? " (default)" : "") << ": "
                 << (targets.empty() ? "no target" : llvm::join(targets, ", "))
                 << '\n';
  }
  if (request.json)
    llvm::outs() << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(all)));
  return llvm::Error::success();
}

llvm::Error Verify(Session& session, const Home& home) {
  constexpr size_t kShownFaults = 20;
  std::vector<std::string> versions = session.request().operands;
  if (versions.empty()) versions = home.Versions();
  if (versions.empty())
    return llvm::createStringError("no version of Refract is installed in `" +
                                   home.path() + "`");
  for (const std::string& version : versions) {
    auto faults = installer::Verify(version, home);
    if (!faults) return faults.takeError();
    if (faults->empty()) {
      llvm::outs() << "Verified Refract " << version << '\n';
      continue;
    }
    Diagnostic& error = session.diagnostics().Error(
        kBuildFailed, {}, "Refract {0} is damaged", version);
    for (const std::string& fault :
         llvm::ArrayRef(*faults).take_front(kShownFaults))
      error.Note({}, "{0}", fault);
    if (faults->size() > kShownFaults)
      error.Note({}, "and {0} more", faults->size() - kShownFaults);
    error.Note({}, "`refract sdk install {0}` repairs it", version);
  }
  return llvm::Error::success();
}

/// The version that is running, which its generation is named after.
llvm::Expected<std::string> OwnVersion(llvm::StringRef sdk_root) {
  if (installer::IsInstalledSdk(sdk_root))
    return llvm::sys::path::filename(sdk_root).rsplit('-').first.str();
  return llvm::createStringError("the SDK `" + sdk_root +
                                 "` was not installed from a release, so it "
                                 "has the targets that it was built with");
}

llvm::Error ChangeTargets(const Request& request, llvm::StringRef sdk_root,
                          const Home& home) {
  llvm::Expected<std::string> version = OwnVersion(sdk_root);
  if (!version) return version.takeError();
  std::vector<std::string> targets;
  for (const std::string& list : request.operands) {
    for (llvm::StringRef name : llvm::split(list, ','))
      targets.push_back(name.str());
  }
  return request.command == Command::kTargetAdd
             ? installer::AddTargets(*version, targets, request.from, home)
             : installer::RemoveTargets(*version, targets, home);
}

llvm::Error Dispatch(llvm::StringRef sdk_root, Session& session) {
  const std::optional<Home> home = Home::Find(sdk_root);
  if (!home) return installer::NoHomeError();
  const Request& request = session.request();
  switch (request.command) {
    case Command::kSdkInstall:
      return Install(request, *home);
    case Command::kSdkList:
      return List(request, *home);
    case Command::kSdkUse:
      return installer::Use(request.input, *home);
    case Command::kSdkRemove:
      return installer::Remove(request.input, *home);
    case Command::kSdkVerify:
      return Verify(session, *home);
    default:
      return ChangeTargets(request, sdk_root, *home);
  }
}

}  // namespace

Ending InstallCommand(const char* argv0, Session& session) {
  // These commands read nothing of their own SDK, and may well delete it.
  installer::ReleaseLauncherLock();
  session.Raise(Dispatch(Sdk::RootOf(Sdk::FindExecutable(argv0)), session));
  return {session.Flush()};
}

}  // namespace refract::driver
