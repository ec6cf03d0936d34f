// `refract targets`.

#include <algorithm>

#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"

namespace refract::driver {
namespace {

bool IsInstalled(const targets::Target& target, const Sdk& sdk,
                 const packager::PackageReader& library) {
  return !llvm::errorToBool(sdk.RequireInstalled(target, library));
}

void PrintJson(const Sdk& sdk, const packager::PackageReader& library,
               llvm::raw_ostream& out) {
  llvm::json::OStream json(out, /*IndentSize=*/2);
  json.array([&] {
    for (const targets::Target& target : sdk.targets().targets()) {
      json.object([&] {
        json.attribute("name", target.name);
        json.attribute("installed", IsInstalled(target, sdk, library));
        json.attribute("default", target.name == Sdk::DefaultTarget());
        json.attribute("inAll", target.in_all);
        json.attribute("triple", target.triple);
        json.attribute("aliases", target.aliases);
      });
    }
  });
  out << '\n';
}

void PrintText(const Sdk& sdk, const packager::PackageReader& library,
               llvm::raw_ostream& out) {
  size_t width = 0;
  for (const targets::Target& target : sdk.targets().targets()) {
    width = std::max(width, target.name.size());
  }
  for (const targets::Target& target : sdk.targets().targets()) {
    out << llvm::left_justify(target.name, width + 2)
        << (IsInstalled(target, sdk, library) ? "installed" : "not installed")
        << (target.name == Sdk::DefaultTarget() ? ", the default" : "")
        << (target.in_all ? "" : ", not part of `all`") << '\n';
  }
}

}  // namespace

Ending TargetsCommand(const Sdk& sdk, Session& session) {
  auto library = sdk.OpenLibrary();
  if (!library) {
    Report(kBuildFailed, library.takeError(), session.diagnostics());
  } else if (session.request().json) {
    PrintJson(sdk, *library, llvm::outs());
  } else {
    PrintText(sdk, *library, llvm::outs());
  }
  return {session.Flush()};
}

}  // namespace refract::driver
