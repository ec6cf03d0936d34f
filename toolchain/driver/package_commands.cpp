// `refract package ...`.

#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "packager/names.h"
#include "packager/writer.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"
#include "toolchain/driver/package_compiler.h"
#include "toolchain/driver/package_report.h"
#include "toolchain/project/build_module.h"

namespace refract::driver {
namespace {

using packager::PackageReader;
using packager::SemVer;

void CheckCreation(const PackageConfig& config, Diagnostics& diagnostics) {
  auto refuse = [&](const char* format, const auto&... parts) -> Diagnostic& {
    return diagnostics.Error(kBadArgument, {}, format, parts...);
  };
  if (!packager::IsValidName(config.name)) {
    refuse("`{0}` is not a valid name", config.name)
        .Note({}, "{0}", packager::kNameRule);
  } else if (!packager::IsImportable(config.name)) {
    refuse("no import could name a package called `{0}`", config.name)
        .Note({},
              "the name must not start with a digit, or be `std` or `build`");
  }
  if (!SemVer::Parse(config.version)) {
    refuse("`{0}` is not a SemVer version", config.version)
        .Note({}, "{0}", packager::kVersionRule);
  }
  if (!llvm::sys::fs::is_directory(config.folder.path)) {
    refuse("`{0}` is not a folder", config.folder.path);
  }
  if (config.output.ends_with(".psm") || cc::IsNativeSource(config.output)) {
    refuse("the output `{0}` would overwrite a source file", config.output);
  }
}

llvm::Error Create(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  Diagnostics& diagnostics = session.diagnostics();
  PackageConfig config = {.name = *request.name,
                          .version = *request.version,
                          .folder = project::PlainFolder(request.input),
                          .dependencies = ResolvePackages(
                              request, sdk, session.sources(), diagnostics),
                          .targets = ResolveTargets(request, sdk, diagnostics),
                          .allow_unsafe_modules = request.allow_unsafe_modules,
                          .output = request.output.value_or(
                              *request.name + packager::kPackageSuffix.str())};
  CheckCreation(config, diagnostics);
  if (diagnostics.HasErrors()) return llvm::Error::success();
  llvm::append_range(config.folder.native.flags, request.native.flags);
  // Having no manifest is an error only for a module that imports `build`.
  llvm::consumeError(project::FindBuildModule(request.input)
                         .moveInto(config.folder.build_module));

  std::optional<packager::Package> package =
      CompilePackage(config, sdk, session);
  if (!package) return llvm::Error::success();
  llvm::Expected<std::string> bytes = packager::WritePackage(*package);
  if (!bytes) return bytes.takeError();
  if (auto error = WriteWhole(config.output, *bytes)) return error;
  Announce(config.output);
  return llvm::Error::success();
}

llvm::Error Inspect(const Request& request) {
  auto package = PackageReader::Open(request.input);
  if (!package) return package.takeError();
  (request.json ? PrintPackageAsJson : PrintPackage)(*package, llvm::outs());
  return llvm::Error::success();
}

llvm::Error Verify(const Request& request) {
  auto package = PackageReader::Open(request.input);
  if (!package) return package.takeError();
  if (auto error = package->Verify()) return error;
  if (request.json) {
    PrintPackageAsJson(*package, llvm::outs());
  } else {
    llvm::outs() << "Verified " << request.input << '\n';
  }
  return llvm::Error::success();
}

llvm::Error Install(const Request& request, const Sdk& sdk) {
  if (!sdk.FindHome()) return installer::NoHomeError();
  auto package = PackageReader::Open(request.input);
  if (!package) return package.takeError();
  if (auto error = sdk.InstalledPackages().Install(*package)) return error;
  llvm::outs() << "Installed " << package->manifest().name << ' '
               << package->manifest().version << '\n';
  return llvm::Error::success();
}

llvm::Error List(const Request& request, const packager::PackageStore& store) {
  llvm::json::Array all;
  for (const std::string& name : store.Names()) {
    for (const SemVer& version : store.Versions(name)) {
      all.push_back(
          llvm::json::Object{{"name", name}, {"version", version.ToString()}});
      if (!request.json)
        llvm::outs() << name << ' ' << version.ToString() << '\n';
    }
  }
  if (request.json)
    llvm::outs() << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(all)));
  return llvm::Error::success();
}

llvm::Error Remove(const Request& request,
                   const packager::PackageStore& store) {
  const auto [name, wanted] = llvm::StringRef(request.input).split('@');
  std::vector<SemVer> versions;
  if (packager::IsValidName(name)) versions = store.Versions(name);
  if (name != request.input) {
    std::erase_if(versions, [&](const SemVer& version) {
      return version.ToString() != wanted;
    });
  }
  if (versions.empty()) {
    return llvm::createStringError(
        "the package `" + request.input +
        "` is not installed; `refract package list` shows those that are");
  }
  for (const SemVer& version : versions) {
    if (auto error = store.Remove(name, version)) return error;
    llvm::outs() << "Removed " << name << ' ' << version.ToString() << '\n';
  }
  return llvm::Error::success();
}

llvm::Error Dispatch(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  switch (request.command) {
    case Command::kPackageCreate:
      return Create(sdk, session);
    case Command::kPackageInspect:
      return Inspect(request);
    case Command::kPackageVerify:
      return Verify(request);
    case Command::kPackageInstall:
      return Install(request, sdk);
    case Command::kPackageList:
      return List(request, sdk.InstalledPackages());
    default:
      return Remove(request, sdk.InstalledPackages());
  }
}

}  // namespace

Ending PackageCommand(const Sdk& sdk, Session& session) {
  session.Raise(Dispatch(sdk, session));
  return {session.Flush()};
}

}  // namespace refract::driver
