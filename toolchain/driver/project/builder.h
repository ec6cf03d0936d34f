// Builds the targets of a project, leaving out what is up to date.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/base/file_lock.h"
#include "toolchain/driver/archives.h"
#include "toolchain/driver/config.h"
#include "toolchain/driver/project/workspace.h"
#include "toolchain/project/build_record.h"

namespace refract::driver {

class ProjectBuilder {
 public:
  explicit ProjectBuilder(const Workspace& workspace)
      : workspace_(workspace),
        session_(workspace.session()),
        sdk_(workspace.sdk()) {}

  /// How to build a program or a C library into `folder`, or by default into
  /// the profile's. Gives nothing if it raises an error.
  std::optional<BuildConfig> Configure(
      const project::Artifact& program,
      std::optional<std::string> folder = std::nullopt);
  /// The same for a program that runs the tests of any target.
  std::optional<BuildConfig> ConfigureTests(const project::Artifact& artifact);
  /// Says for each target of `config` whether its program is there now.
  std::vector<bool> BuildProgram(const BuildConfig& config);

  /// Gives the paths of its `.plib`, last, and of those made for the folders
  /// that it depends on; or none if it raises an error.
  std::vector<std::string> BuildPackages(const project::Artifact& library);
  /// False if it raises an error.
  bool BuildArchives(const Archives& archives);

  /// Raises the errors of any target, and writes nothing.
  void Check(const project::Artifact& artifact);

 private:
  /// The request for a single file that builds `artifact`.
  Request RequestFor(const project::Artifact& artifact) const;
  /// Compiles `package`, which is a folder, and makes it a file in `graph`.
  bool MakePackage(const project::Package& package, const std::string& output,
                   llvm::ArrayRef<const targets::Target*> targets,
                   project::PackageGraph& graph);

  /// The record of the step that writes `output`. `fields` say what decides it,
  /// beside what decides every step.
  project::BuildRecord RecordFor(llvm::StringRef output,
                                 const Dependencies& dependencies,
                                 std::vector<std::string> fields) const;
  void LogSdk(InputLog& log) const;
  std::string ObjectCache() const;
  /// Waits for any other Refract that builds this profile, and keeps it waiting
  /// until the result is destroyed. Gives nothing if it raises an error.
  std::optional<FileLock> LockProfile();

  const Workspace& workspace_;
  Session& session_;
  const Sdk& sdk_;
  bool has_linked_ = false;
};

}  // namespace refract::driver
