// `refract init`.

#include <string>

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/project/project.h"

namespace refract::driver {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char* kManifest = R"(project {{
    name = "{0}"
    version = "0.1.0"
    prismio = "{1}"
}

targets {{
    executable("{0}") {{
        entry = "src/main.psm"
    }
}
)";

constexpr llvm::StringLiteral kMain = R"(import std.io

fn main() {
    println("Hello, world!")
}
)";

/// A dangling link counts too.
bool IsTaken(const std::string& path) {
  return fs::exists(path) || fs::is_symlink_file(path);
}

llvm::Error WriteProject(llvm::StringRef folder, llvm::StringRef name) {
  // The manifest comes last, so that the command can be repeated after a
  // failure.
  const std::pair<llvm::StringRef, std::string> files[] = {
      {".gitignore", ".prismio/\n"},
      {"src/main.psm", kMain.str()},
      {project::kManifestName,
       llvm::formatv(kManifest, name, project::kPrismioVersion)}};
  for (const auto& [file, text] : files) {
    const std::string path = PathFrom(folder, file);
    if (IsTaken(path)) continue;
    if (auto error = WriteWhole(path, text)) return error;
    llvm::outs() << "Created " << path << '\n';
  }
  return llvm::Error::success();
}

}  // namespace

Ending InitCommand(Session& session) {
  const Request& request = session.request();
  std::string name = request.input;
  if (llvm::SmallString<256> here;
      request.operands.empty() && !fs::current_path(here)) {
    name = llvm::sys::path::filename(here);
  }
  const std::string manifest = PathFrom(request.input, project::kManifestName);
  if (!packager::IsValidName(name)) {
    session.diagnostics()
        .Error(kBadArgument, {}, "`{0}` is not a valid name for a project",
               name)
        .Note({}, "{0}", packager::kNameRule);
  } else if (IsTaken(manifest)) {
    session.diagnostics().Error(kBadArgument, {}, "`{0}` exists already",
                                manifest);
  } else {
    session.Raise(WriteProject(request.input, name));
  }
  return {session.Flush()};
}

}  // namespace refract::driver
