// Reads any bytes as a manifest and as a lock file.

#include <cstdlib>

#include "packager/names.h"
#include "packager/semver.h"
#include "toolchain/project/lock_file.h"
#include "toolchain/project/manifest.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace refract;
  const std::string text(data, data + size);
  llvm::consumeError(project::ParseLockFile(text).takeError());

  SourceManager sources;
  Diagnostics diagnostics;
  const FileId file = sources.Add("build.ums", "build.ums", text);
  const project::Manifest manifest =
      project::ParseManifest(sources, file, diagnostics);
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.span.end > sources.Text(file).size()) std::abort();
  }
  if (diagnostics.HasErrors()) return 0;

  // These become paths.
  const auto version = packager::SemVer::Parse(manifest.project.version);
  if (!version || !packager::IsValidName(manifest.project.name)) std::abort();
  for (const project::Artifact& artifact : manifest.artifacts) {
    if (!packager::IsValidName(artifact.name.text)) std::abort();
  }
  for (const project::Dependency& dependency : manifest.dependencies) {
    if (!packager::IsValidName(dependency.name.text)) std::abort();
    if (auto constraint =
            packager::Constraint::Parse(dependency.constraint.text))
      constraint->Matches(*version);
  }
  return 0;
}
