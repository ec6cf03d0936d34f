// A project with a valid manifest. The process works in its folder, from which
// all paths here start.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "toolchain/driver/config.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/driver/session.h"
#include "toolchain/project/package_graph.h"
#include "toolchain/project/project.h"

namespace refract::driver {

/// The path of the nearest manifest. Raises an error if there is none.
std::optional<std::string> RequireManifest(Diagnostics& diagnostics);
/// Where a profile's files go, from the project's folder.
std::string ProfileFolder(bool is_release);

class Workspace {
 public:
  /// Opens the nearest project, or the one that `check` names, and chooses its
  /// packages. Null after an error.
  static std::unique_ptr<Workspace> Open(const Sdk& sdk, Session& session);
  /// The same in two steps. The second brings the lock file up to date, unless
  /// the command is `check`, and gives false after an error.
  static std::unique_ptr<Workspace> Enter(const Sdk& sdk, Session& session);
  bool ChoosePackages();

  const Sdk& sdk() const { return sdk_; }
  Session& session() const { return session_; }
  const project::Project& project() const { return project_; }
  const project::Manifest& manifest() const { return project_.manifest; }
  const project::Profile& profile() const;
  std::string profile_folder() const {
    return ProfileFolder(session_.request().release);
  }
  /// Absolute paths: of the project, and of where the user started Refract.
  const std::string& root() const { return root_; }
  const std::string& start_folder() const { return start_folder_; }

  /// What the user would call `path`, and the reverse.
  std::string ToUser(llvm::StringRef path) const;
  std::string FromUser(llvm::StringRef path) const;

  /// The targets that the request names, or else all of the kinds `wanted`. A
  /// named one must be of the kinds `allowed`. Raises an error if it is not.
  using Kinds = llvm::ArrayRef<project::Artifact::Kind>;
  std::vector<const project::Artifact*> Select(Kinds wanted,
                                               Kinds allowed) const;

  /// A program may import the project's own libraries too.
  Dependencies DependenciesOf(const project::Artifact& artifact) const;

 private:
  Workspace(const Sdk& sdk, Session& session) : sdk_(sdk), session_(session) {}

  llvm::Error ChangeFolder(llvm::StringRef manifest_path);
  llvm::Error ResolveAndLock();
  void AddOwnLibraries();

  const Sdk& sdk_;
  Session& session_;
  std::string root_;
  std::string start_folder_;
  project::Project project_;
  project::PackageGraph graph_;
};

}  // namespace refract::driver
