// `refract release keygen` and `refract release create`.

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "packager/release/create.h"
#include "packager/release/files.h"
#include "packager/semver.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"

namespace refract::driver {
namespace {

using packager::SecretKey;

/// Higher levels take much longer for a few percent. Above the last, unpacking
/// would take more memory too.
constexpr int kDefaultLevel = 10;
constexpr int kMaxLevel = 19;

llvm::Error Keygen(const std::string& path) {
  const std::string public_path = path + ".pub";
  for (const std::string& each : {path, public_path}) {
    if (llvm::sys::fs::exists(each))
      return llvm::createStringError(
          "`" + each + "` exists already, and a key is never replaced");
  }
  const SecretKey key = SecretKey::Generate();
  if (auto error = packager::WriteNewFile(path, key.FileText(), /*mode=*/0600))
    return error;
  if (auto error = packager::WriteNewFile(public_path, key.Public().FileText()))
    return error;
  llvm::outs() << "Created " << path << "\nCreated " << public_path << '\n';
  return llvm::Error::success();
}

/// Those that the request names and the host's, or else all that the SDK holds.
llvm::Expected<std::vector<const targets::Target*>> ChooseTargets(
    const Sdk& sdk, Session& session) {
  auto library = sdk.OpenLibrary();
  if (!library) return library.takeError();
  Request request = session.request();
  const bool takes_all = request.targets.empty();
  request.targets.push_back(Sdk::DefaultTarget().str());
  const auto required = ResolveTargets(request, sdk, session.diagnostics());

  std::vector<const targets::Target*> chosen;
  for (const targets::Target& target : sdk.targets().targets()) {
    if (llvm::is_contained(required, &target)) {
      if (auto error = sdk.RequireInstalled(target, *library)) return error;
    } else if (!takes_all ||
               llvm::errorToBool(sdk.RequireInstalled(target, *library))) {
      continue;
    }
    chosen.push_back(&target);
  }
  if (auto error = library->Verify()) return error;
  return chosen;
}

llvm::Error Create(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  Diagnostics& diagnostics = session.diagnostics();
  packager::ReleaseConfig config = {
      .sdk_root = sdk.root(),
      .version = request.version.value_or(sdk.ReleaseVersion()),
      .host = Sdk::DefaultTarget().str(),
      .level = kDefaultLevel,
      .folder = *request.out_dir};
  if (auto error = ChooseTargets(sdk, session).moveInto(config.targets))
    return error;
  if (!packager::SemVer::Parse(config.version)) {
    diagnostics
        .Error(kBadArgument, {}, "`{0}` is not a SemVer version",
               config.version)
        .Note({}, "{0}", packager::kVersionRule);
  }
  if (const auto& level = request.compression_level;
      level && (llvm::StringRef(*level).getAsInteger(10, config.level) ||
                config.level < 1 || config.level > kMaxLevel)) {
    diagnostics.Error(kBadArgument, {},
                      "`--level` takes a number from 1 to {0}, not `{1}`",
                      kMaxLevel, *level);
  }
  if (diagnostics.HasErrors()) return llvm::Error::success();

  auto key_text = packager::ReadFile(*request.key, packager::kMaxKeyFileBytes);
  if (!key_text) return key_text.takeError();
  auto key = SecretKey::Parse(*key_text, *request.key);
  if (!key) return key.takeError();
  auto paths = packager::CreateRelease(config, *key);
  if (!paths) return paths.takeError();
  llvm::for_each(*paths, Announce);
  return llvm::Error::success();
}

}  // namespace

Ending ReleaseCommand(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  session.Raise(request.command == Command::kReleaseKeygen
                    ? Keygen(*request.key)
                    : Create(sdk, session));
  return {session.Flush()};
}

}  // namespace refract::driver
