// What a `build.ums` says, and the entry to reading one.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/project/syntax.h"

namespace refract::project {

/// The version of the language that this compiler implements.
inline constexpr llvm::StringLiteral kPrismioVersion = "0.3";

/// The `project` block. A key that is left out is empty.
struct Metadata {
  std::string name;
  std::string version;
  std::string prismio;
  std::string description;
  std::string license;
  Located license_file;
  std::vector<std::string> authors;
};

struct Profile {
  llvm::StringRef name;
  bool debug_info = false;
  bool overflow_checks = false;
  bool fast_float = false;
};

/// One string of a call in `native` or `link`.
struct Setting {
  enum class Kind : uint8_t {
    kSource,
    kInclude,
    kDefine,
    /// `flag` and `arg`: a word that is passed on as written.
    kWord,
    kResponseFile,
    kLibrary,
    kSearch,
    kFile,
    kFramework,
    kScript,
  };

  Kind kind = Kind::kWord;
  Located value;
};

/// What the manifest calls a target. That word means a platform in Refract.
struct Artifact {
  enum class Kind : uint8_t { kExecutable, kTest, kLibrary };

  Kind kind = Kind::kExecutable;
  Located name;
  Located entry;
  std::optional<Located> triple;
  bool export_dynamic = false;
  /// What a library is built as: a `.plib`, and the two kinds of C library.
  bool is_package = false;
  bool is_static = false;
  bool is_shared = false;
  /// The files whose `unsafe module` is honoured.
  std::vector<Located> unsafe_modules;
  /// In the manifest's order.
  std::vector<Setting> native;
  std::vector<Setting> link;
  bool freestanding = false;
  bool no_red_zone = false;
  std::optional<Located> features;
  std::optional<Located> code_model;

  /// Whether it makes a program or a C library.
  bool IsLinked() const {
    return kind != Kind::kLibrary || is_static || is_shared;
  }
};

struct Dependency {
  /// `implementation`, `api` or `testImplementation`.
  std::string scope;
  Located name;
  Located constraint;
  /// None for an installed package.
  std::optional<Located> path;

  bool is_api() const { return scope == "api"; }
  bool is_for_tests() const { return scope == "testImplementation"; }
};

struct Step {
  enum class Kind : uint8_t {
    kBuild,
    kRunArtifact,
    kRunPython,
    kRunSource,
    kShell,
  };

  Kind kind = Kind::kBuild;
  Located subject;
  /// None stands for `args`.
  std::vector<std::optional<std::string>> arguments;
};

struct UserCommand {
  std::string name;
  std::string description;
  std::vector<Step> steps;
};

/// Every path is as written, so relative to the manifest unless absolute.
struct Manifest {
  Metadata project;
  Profile debug = {"debug", /*debug_info=*/true, /*overflow_checks=*/true};
  Profile release = {"release"};
  std::vector<Artifact> artifacts;
  std::vector<Dependency> dependencies;
  std::vector<UserCommand> commands;

  std::vector<const Artifact*> ArtifactsOf(Artifact::Kind kind) const;
  /// The libraries that can be imported.
  std::vector<const Artifact*> Packages() const;
  const Artifact* FindArtifact(llvm::StringRef name) const;
  const UserCommand* FindCommand(llvm::StringRef name) const;
};

/// Reads the text of `file`, and raises every error that the text alone shows.
/// After an error the result holds those parts that had none.
Manifest ParseManifest(const SourceManager& sources, FileId file,
                       Diagnostics& diagnostics);

/// Whether Prismio has a command `name`. It wins over a manifest's.
bool IsPrismioCommand(llvm::StringRef name);

}  // namespace refract::project
