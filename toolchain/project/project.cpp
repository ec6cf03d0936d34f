#include "toolchain/project/project.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/paths.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/limits.h"

namespace refract::project {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

void CheckPaths(const Project& project, Diagnostics& diagnostics) {
  auto need_file = [&](const Located& file,
                       llvm::StringRef code = kMissingPath) {
    if (file.text.empty() || fs::is_regular_file(project.PathOf(file.text))) {
      return;
    }
    diagnostics.Error(code, file.span,
                      "there is no file `{0}`; a path starts at the manifest's "
                      "folder",
                      file.text);
  };
  need_file(project.manifest.project.license_file);
  for (const Artifact& artifact : project.manifest.artifacts) {
    need_file(artifact.entry, kMissingEntry);
    for (const Located& file : artifact.unsafe_modules) need_file(file);
    for (const auto& [kind, value] :
         llvm::concat<const Setting>(artifact.native, artifact.link)) {
      if (kind == Setting::Kind::kSource ||
          kind == Setting::Kind::kResponseFile) {
        need_file(value);
      } else if (kind == Setting::Kind::kInclude &&
                 !fs::is_directory(project.PathOf(value.text))) {
        diagnostics.Error(kMissingPath, value.span,
                          "there is no folder `{0}`; a path starts at the "
                          "manifest's folder",
                          value.text);
      }
    }
  }
  for (const UserCommand& command : project.manifest.commands) {
    for (const Step& step : command.steps) {
      if (step.kind == Step::Kind::kRunPython ||
          step.kind == Step::Kind::kRunSource) {
        need_file(step.subject);
      }
    }
  }
}

}  // namespace

std::string Project::PathOf(const llvm::Twine& relative) const {
  return PathFrom(root, relative.str());
}

std::optional<std::string> FindManifest(llvm::StringRef folder) {
  llvm::SmallString<256> spelt = folder;
  llvm::SmallString<256> real;
  if (fs::real_path(folder.empty() ? "." : folder, real)) return std::nullopt;
  for (llvm::StringRef above = real; !above.empty();
       above = path::parent_path(above)) {
    if (fs::is_regular_file(above + "/" + kManifestName)) {
      path::append(spelt, kManifestName);
      return spelt.str().str();
    }
    // A plain folder's name cancels `..`, and that of a link to one does not.
    const llvm::StringRef last = path::filename(spelt);
    if (!last.empty() && last == path::filename(above) &&
        !fs::is_symlink_file(spelt)) {
      spelt.truncate(path::parent_path(spelt).size());
    } else {
      path::append(spelt, "..");
    }
  }
  return std::nullopt;
}

Project LoadProject(llvm::StringRef manifest_path, SourceManager& sources,
                    Diagnostics& diagnostics) {
  Project project = {.root = path::parent_path(manifest_path).str()};
  llvm::Expected<std::string> text = ReadProjectFile(manifest_path);
  if (!text) {
    diagnostics.Error(kUnreadableManifest, {}, "{0}",
                      toString(text.takeError()));
    return project;
  }
  project.file =
      sources.Add(manifest_path.str(), kManifestName.str(), std::move(*text));
  project.manifest = ParseManifest(sources, project.file, diagnostics);
  CheckPaths(project, diagnostics);
  return project;
}

llvm::Expected<std::string> ReadProjectFile(llvm::StringRef file) {
  auto fail = [&](const llvm::Twine& reason) {
    return llvm::createStringError("cannot read `" + file + "`: " + reason);
  };
  fs::file_status status;
  if (std::error_code error = fs::status(file, status)) {
    return fail(error.message());
  }
  if (!fs::is_regular_file(status)) return fail("it is not a file");
  if (status.getSize() > limits::kFileBytes) {
    return fail("it is over the limit of " + llvm::Twine(limits::kFileBytes) +
                " bytes");
  }
  auto buffer = llvm::MemoryBuffer::getFileAsStream(file);
  if (!buffer) return fail(buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

}  // namespace refract::project
