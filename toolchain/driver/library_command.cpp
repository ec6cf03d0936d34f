// `refract internal-library DIR --target LIST -o FILE`, with which Refract's
// own build makes `std.plib`. Nothing else reads the library from source files.
//
// Without `-o` it only checks the library. Without `--target` it compiles
// nothing, and the package then serves `refract check` alone.

#include <optional>
#include <string>

#include "llvm/Support/Path.h"
#include "packager/writer.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"
#include "toolchain/driver/package_compiler.h"

namespace refract::driver {
namespace {

/// Each section is a file of its own, so that a target's component can hold it.
llvm::Error WriteLibrary(const packager::Package& package,
                         llvm::StringRef output) {
  packager::NamedBytes section_files;
  auto bytes = packager::WriteSplitPackage(package, section_files);
  if (!bytes) return bytes.takeError();
  for (const auto& [path, section] : section_files) {
    if (auto error = WriteWhole(
            PathFrom(llvm::sys::path::parent_path(output), path), section))
      return error;
  }
  return WriteWhole(output, *bytes);
}

}  // namespace

Ending LibraryCommand(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  PackageConfig config = {.name = check::kStandardRoot.str(),
                          .version = Version().str(),
                          .folder = {.path = request.input},
                          .check_only = !request.output};
  if (config.check_only || !request.targets.empty()) {
    config.targets = ResolveTargets(request, sdk, session.diagnostics());
    if (config.targets.empty()) return {session.Flush()};
  }
  std::optional<packager::Package> package =
      CompilePackage(config, sdk, session);
  if (package && request.output)
    session.Raise(WriteLibrary(*package, *request.output));
  return {session.Flush()};
}

}  // namespace refract::driver
