// `build`, `run`, `check` and `clean`, on a project.

#include "toolchain/driver/commands.h"

#include <filesystem>
#include <memory>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/paths.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/project/builder.h"
#include "toolchain/driver/runner.h"

namespace refract::driver {
namespace {

using project::Artifact;
using enum Artifact::Kind;

void BuildSelected(const Workspace& workspace) {
  Session& session = workspace.session();
  const Request& request = session.request();
  const std::vector<const Artifact*> artifacts =
      workspace.Select({kExecutable, kLibrary}, {kExecutable, kLibrary, kTest});
  if (session.diagnostics().HasErrors()) return;

  const project::Metadata& metadata = workspace.manifest().project;
  Archives archives(request.out_dir ? workspace.FromUser(*request.out_dir)
                                    : kDistFolder.str(),
                    metadata.name + "-" + metadata.version);
  auto announce = [&](const std::string& path) {
    Announce(workspace.ToUser(path));
  };
  ProjectBuilder builder(workspace);
  for (const Artifact* artifact : artifacts) {
    if (artifact->is_package) {
      const std::vector<std::string> made = builder.BuildPackages(*artifact);
      llvm::for_each(made, announce);
      if (made.empty()) continue;
    }
    if (!artifact->IsLinked()) continue;
    const std::optional<BuildConfig> config = builder.Configure(*artifact);
    if (!config) continue;
    const std::vector<bool> built = builder.BuildProgram(*config);
    for (const auto& [each, is_built] : llvm::zip(config->targets, built)) {
      for (const std::string& output : each.Outputs()) {
        if (is_built) announce(output);
        archives.Add(*each.target, output);
      }
      if (!metadata.license_file.text.empty())
        archives.Add(*each.target, metadata.license_file.text);
    }
  }

  if (!request.archive || session.diagnostics().HasErrors()) return;
  if (archives.Inputs().empty()) {
    session.diagnostics().Error(
        kBadArgument, {},
        "`--archive` needs programs, and this build makes none");
  } else if (builder.BuildArchives(archives)) {
    llvm::for_each(archives.Outputs(), announce);
  }
}

/// Builds the one executable that the request means, and gives the command that
/// runs it. That is of no use if an error was raised.
std::vector<std::string> PrepareRun(const Workspace& workspace) {
  Session& session = workspace.session();
  Diagnostics& diagnostics = session.diagnostics();
  const std::vector<const Artifact*> programs =
      workspace.Select(kExecutable, kExecutable);
  if (diagnostics.HasErrors()) return {};
  if (programs.empty()) {
    diagnostics.Error(kUnknownArtifact, {},
                      "the project has no executable to run");
    return {};
  }
  if (programs.size() > 1) {
    auto names = llvm::map_range(
        programs, [](const Artifact* each) { return each->name.text; });
    diagnostics
        .Error(kUnknownArtifact, {}, "the project has several executables")
        .Note({}, "name one of {0}", llvm::join(names, ", "));
    return {};
  }

  ProjectBuilder builder(workspace);
  const std::optional<BuildConfig> config =
      builder.Configure(*programs.front());
  if (!config) return {};
  TargetConfig target = config->targets.front();
  target.link.output = workspace.ToUser(target.link.output);
  std::vector<std::string> command =
      RunningCommand(target, workspace.sdk(), diagnostics);
  if (diagnostics.HasErrors()) return {};
  builder.BuildProgram(*config);

  // The program's arguments may be paths from where the user is.
  session.Raise(llvm::errorCodeToError(
      llvm::sys::fs::set_current_path(workspace.start_folder())));
  llvm::append_range(command, session.request().program_arguments);
  return command;
}

}  // namespace

Ending ProjectBuildCommand(const Sdk& sdk, Session& session) {
  if (auto workspace = Workspace::Open(sdk, session)) BuildSelected(*workspace);
  return {session.Flush()};
}

Ending ProjectRunCommand(const Sdk& sdk, Session& session) {
  std::unique_ptr<Workspace> workspace = Workspace::Open(sdk, session);
  if (workspace == nullptr) return {session.Flush()};
  return FlushAndRun(PrepareRun(*workspace), session);
}

Ending ProjectCheckCommand(const Sdk& sdk, Session& session) {
  if (auto workspace = Workspace::Open(sdk, session)) {
    ProjectBuilder builder(*workspace);
    for (const Artifact& artifact : workspace->manifest().artifacts)
      builder.Check(artifact);
  }
  return {session.Flush()};
}

Ending CleanCommand(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  const std::optional<std::string> manifest =
      RequireManifest(session.diagnostics());
  if (!manifest) return {session.Flush()};
  const std::string profile = PathFrom(llvm::sys::path::parent_path(*manifest),
                                       ProfileFolder(request.release));
  auto remove = [&](const std::string& folder) {
    // Unlike LLVM's, this removes a link and not what it leads to.
    std::error_code error;
    std::filesystem::remove_all(folder, error);
    if (error) session.Raise(llvm::createFileError(folder, error));
  };
  if (request.targets.empty()) {
    remove(profile);
  } else {
    for (const targets::Target* target :
         ResolveTargets(request, sdk, session.diagnostics())) {
      remove(PathFrom(profile, target->name));
    }
  }
  return {session.Flush()};
}

}  // namespace refract::driver
