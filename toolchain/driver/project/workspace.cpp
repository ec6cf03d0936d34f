#include "toolchain/driver/project/workspace.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/driver/codes.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/resolve.h"

namespace refract::driver {

namespace fs = llvm::sys::fs;
using project::Artifact;

std::optional<std::string> RequireManifest(Diagnostics& diagnostics) {
  std::optional<std::string> path = project::FindManifest("");
  if (!path) {
    diagnostics
        .Error(project::kNoManifest, {},
               "there is no `{0}` in this folder or above",
               project::kManifestName)
        .Note({},
              "name a source file that ends in `.psm`, or start a project with "
              "`refract init`");
  }
  return path;
}

std::string ProfileFolder(bool is_release) {
  return is_release ? ".prismio/build/release" : ".prismio/build/debug";
}

std::unique_ptr<Workspace> Workspace::Open(const Sdk& sdk, Session& session) {
  std::unique_ptr<Workspace> workspace = Enter(sdk, session);
  return workspace && workspace->ChoosePackages() ? std::move(workspace)
                                                  : nullptr;
}

std::unique_ptr<Workspace> Workspace::Enter(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  Diagnostics& diagnostics = session.diagnostics();
  const std::optional<std::string> path =
      request.command == Command::kProjectCheck ? request.input
                                                : RequireManifest(diagnostics);
  if (!path) return nullptr;

  std::unique_ptr<Workspace> workspace(new Workspace(sdk, session));
  workspace->project_ =
      project::LoadProject(*path, session.sources(), diagnostics);
  if (!diagnostics.HasErrors()) session.Raise(workspace->ChangeFolder(*path));
  return diagnostics.HasErrors() ? nullptr : std::move(workspace);
}

bool Workspace::ChoosePackages() {
  graph_ = {};
  session_.Raise(ResolveAndLock());
  if (!session_.diagnostics().HasErrors()) AddOwnLibraries();
  return !session_.diagnostics().HasErrors();
}

llvm::Error Workspace::ChangeFolder(llvm::StringRef manifest_path) {
  llvm::SmallString<256> start;
  llvm::SmallString<256> root;
  std::error_code error = fs::real_path(".", start);
  if (!error)
    error = fs::real_path(
        PathFrom(".", llvm::sys::path::parent_path(manifest_path)), root);
  if (!error) error = fs::set_current_path(root);
  if (error) return llvm::createFileError(manifest_path, error);
  start_folder_ = start.str();
  root_ = root.str();
  project_.root.clear();
  return llvm::Error::success();
}

llvm::Error Workspace::ResolveAndLock() {
  if (manifest().dependencies.empty()) return llvm::Error::success();
  const Request& request = session_.request();
  Diagnostics& diagnostics = session_.diagnostics();
  std::string old_text;
  std::vector<project::LockedPackage> locked;
  if (fs::exists(project::kLockFileName) && !request.update_lock) {
    llvm::Error error =
        project::ReadProjectFile(project::kLockFileName).moveInto(old_text);
    if (!error) error = project::ParseLockFile(old_text).moveInto(locked);
    if (error) {
      diagnostics
          .Error(project::kBadLockFile, {}, "cannot use `{0}`: {1}",
                 project::kLockFileName, toString(std::move(error)))
          .Note({}, "`refract build --update-lock` writes it afresh");
      return llvm::Error::success();
    }
  }

  graph_ = project::Resolve(project::RequirementsOf(project_),
                            sdk_.InstalledPackages(), locked,
                            session_.sources(), diagnostics);
  // A failure loses no hash that was locked.
  const bool keeps_old = diagnostics.HasErrors() && request.update_lock;
  if (!diagnostics.HasErrors()) locked = graph_.ToLock();
  const std::string text =
      project::FormatLockFile(manifest().dependencies, locked);
  if (text == old_text || keeps_old ||
      request.command == Command::kProjectCheck)
    return llvm::Error::success();
  return WriteWhole(project::kLockFileName, text);
}

void Workspace::AddOwnLibraries() {
  llvm::StringMap<llvm::StringRef> roots;
  for (const auto& [name, package] : graph_.packages)
    roots[packager::ImportRoot(name)] = name;
  for (const Artifact* library : manifest().Packages()) {
    const auto& [name, span] = library->name;
    if (auto [other, is_new] =
            roots.try_emplace(packager::ImportRoot(name), name);
        !is_new) {
      session_.diagnostics().Error(
          project::kDependencyConflict, span,
          "this library and the package `{0}` would both be imported as `{1}`",
          other->second, other->first());
    }
    graph_.packages[name] =
        project::PackageOfLibrary(project_, *library, name, session_.sources());
  }
}

const project::Profile& Workspace::profile() const {
  return session_.request().release ? manifest().release : manifest().debug;
}

std::string Workspace::ToUser(llvm::StringRef path) const {
  return PathFrom(root_ == start_folder_ ? "" : root_, path);
}

std::string Workspace::FromUser(llvm::StringRef path) const {
  return PathFrom(root_ == start_folder_ ? "" : start_folder_, path);
}

std::vector<const Artifact*> Workspace::Select(Kinds wanted,
                                               Kinds allowed) const {
  const std::vector<std::string>& names = session_.request().operands;
  llvm::SetVector<const Artifact*> selected;
  std::vector<llvm::StringRef> choices;
  for (const Artifact& artifact : manifest().artifacts) {
    if (names.empty() && llvm::is_contained(wanted, artifact.kind))
      selected.insert(&artifact);
    if (llvm::is_contained(allowed, artifact.kind))
      choices.emplace_back(artifact.name.text);
  }
  for (const std::string& name : names) {
    if (llvm::is_contained(choices, name)) {
      selected.insert(manifest().FindArtifact(name));
      continue;
    }
    session_.diagnostics()
        .Error(kUnknownArtifact, {},
               manifest().FindArtifact(name) != nullptr
                   ? "this command does not take the target `{0}`"
                   : "the project has no target `{0}`",
               name)
        .Note({}, "it takes {0}",
              choices.empty() ? "none of this project's"
                              : llvm::join(choices, ", "));
  }
  return {selected.begin(), selected.end()};
}

Dependencies Workspace::DependenciesOf(const Artifact& artifact) const {
  Dependencies dependencies = {graph_, project::RequirementsOf(project_)};
  std::erase_if(
      dependencies.requirements, [&](const project::Requirement& each) {
        return each.is_for_tests && artifact.kind != Artifact::Kind::kTest;
      });
  if (artifact.kind != Artifact::Kind::kLibrary) {
    for (const Artifact* library : manifest().Packages()) {
      dependencies.requirements.push_back({.name = library->name.text});
    }
  }
  return dependencies;
}

}  // namespace refract::driver
