// The resolver walks the graph and takes, for each name, the best package for
// all the requirements of it that it knows. When it meets another after having
// chosen, it starts again. It learns something each time, so it ends; and it
// never gives up a package to suit that package's own dependencies.

#include "toolchain/project/resolve.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "packager/semver.h"
#include "toolchain/base/paths.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/limits.h"

namespace refract::project {
namespace {

namespace fs = llvm::sys::fs;
using packager::Constraint;
using packager::SemVer;

constexpr llvm::StringLiteral kUpdateHint =
    "`refract build --update-lock` takes what is there now";

/// A constraint that is not SemVer, or a package with no version, always
/// passes.
bool Allows(const Requirement& requirement, llvm::StringRef version) {
  const auto constraint = Constraint::Parse(requirement.constraint);
  const auto parsed = SemVer::Parse(version);
  return !constraint || !parsed || constraint->Matches(*parsed);
}

std::string Describe(const Requirement& requirement) {
  std::string text =
      requirement.requirer + " requires `" + requirement.name + "`";
  if (!requirement.constraint.empty()) text += " " + requirement.constraint;
  if (requirement.path) text += " from `" + *requirement.path + "`";
  return text;
}

Package PackageOfFile(packager::PackageReader reader) {
  const packager::Manifest& manifest = reader.manifest();
  Package package = {.name = manifest.name,
                     .version = manifest.version,
                     .path = reader.path().str(),
                     .identity = reader.content_hash()};
  for (const packager::Dependency& dependency : manifest.dependencies) {
    if (dependency.name == check::kStandardRoot) continue;
    package.requirements.push_back(
        {.name = dependency.name,
         .constraint = dependency.constraint,
         .beside = PathFrom(llvm::sys::path::parent_path(package.path),
                            dependency.name + packager::kPackageSuffix.str()),
         .requirer = "`" + package.name + "` " + package.version,
         .is_api = dependency.is_api});
  }
  package.file = std::make_shared<packager::PackageReader>(std::move(reader));
  return package;
}

class Resolver {
 public:
  Resolver(const packager::PackageStore& store,
           llvm::ArrayRef<LockedPackage> locked, SourceManager& sources,
           Diagnostics& diagnostics)
      : store_(store),
        locked_(locked),
        sources_(sources),
        diagnostics_(diagnostics) {}

  PackageGraph Run(llvm::ArrayRef<Requirement> requirements);

 private:
  struct Choice {
    /// Null after an error.
    const Package* package = nullptr;
    /// The requirement that it was found for.
    Requirement reason;
  };

  /// The state of one walk.
  struct Round {
    std::map<std::string, Choice> choices;
    /// The names from the first requirer to the current one.
    std::vector<std::string> trail;
    Diagnostics diagnostics;
    bool has_learnt = false;
  };

  void Visit(const Requirement& requirement);
  Choice Choose(llvm::ArrayRef<Requirement> requirements);
  const Package* ChooseInstalled(llvm::ArrayRef<Requirement> requirements);
  void Check(const Requirement& requirement, const Choice& choice);
  void CheckLockAndRoots();
  const LockedPackage* FindLocked(llvm::StringRef name) const;

  /// Null after an error, which is raised only the first time.
  const Package* Load(const Requirement& requirement, const std::string& path);
  std::optional<Package> LoadFile(const Requirement& requirement,
                                  const std::string& path);
  std::optional<Package> LoadFolder(const Requirement& requirement,
                                    const std::string& path);

  const packager::PackageStore& store_;
  llvm::ArrayRef<LockedPackage> locked_;
  SourceManager& sources_;
  Diagnostics& diagnostics_;
  std::map<std::string, std::vector<Requirement>> known_;
  /// By the name, and by the file or the folder however it is spelt.
  std::map<std::pair<std::string, fs::UniqueID>, std::optional<Package>>
      loaded_;
  Round round_;
};

PackageGraph Resolver::Run(llvm::ArrayRef<Requirement> requirements) {
  do {
    round_ = {};
    for (const Requirement& requirement : requirements) Visit(requirement);
  } while (round_.has_learnt);
  CheckLockAndRoots();
  diagnostics_.Append(round_.diagnostics);

  PackageGraph graph;
  for (const auto& [name, choice] : round_.choices) {
    if (choice.package != nullptr) graph.packages[name] = *choice.package;
  }
  return graph;
}

void Resolver::Visit(const Requirement& requirement) {
  const std::string& name = requirement.name;
  std::vector<Requirement>& known = known_[name];
  if (!llvm::is_contained(known, requirement)) {
    known.push_back(requirement);
    round_.has_learnt |= round_.choices.contains(name);
  }
  if (llvm::is_contained(round_.trail, name)) {
    round_.diagnostics.Error(kDependencyCycle, requirement.span,
                             "the dependencies form a cycle: {0} -> {1}",
                             llvm::join(round_.trail, " -> "), name);
    return;
  }
  if (round_.choices.size() > limits::kPackages) return;
  auto [entry, is_first] = round_.choices.try_emplace(name);
  if (round_.choices.size() > limits::kPackages) {
    round_.diagnostics.Error(kOverLimit, requirement.span,
                             "a build may have at most {0} packages",
                             limits::kPackages);
    return;
  }
  Choice& choice = entry->second;
  if (is_first) choice = Choose(known);
  if (choice.package == nullptr) return;
  Check(requirement, choice);
  if (!is_first) return;
  round_.trail.push_back(name);
  for (const Requirement& next : choice.package->requirements) Visit(next);
  round_.trail.pop_back();
}

Resolver::Choice Resolver::Choose(llvm::ArrayRef<Requirement> requirements) {
  for (const Requirement& each : requirements) {
    if (each.path) return {Load(each, *each.path), each};
  }
  for (const Requirement& each : requirements) {
    if (!fs::is_regular_file(each.beside)) continue;
    const Package* package = Load(each, each.beside);
    if (package == nullptr ||
        llvm::all_of(requirements, [&](const Requirement& other) {
          return Allows(other, package->version);
        })) {
      return {package, each};
    }
  }
  return {ChooseInstalled(requirements), requirements.front()};
}

const Package* Resolver::ChooseInstalled(
    llvm::ArrayRef<Requirement> requirements) {
  const Requirement& first = requirements.front();
  auto suits_all = [&](const std::string& version) {
    return llvm::all_of(requirements, [&](const Requirement& each) {
      return Allows(each, version);
    });
  };
  const auto versions = llvm::map_to_vector(
      store_.Versions(first.name),
      [](const SemVer& version) { return version.ToString(); });
  const auto* best = llvm::find_if(versions, suits_all);

  const LockedPackage* locked = FindLocked(first.name);
  if (locked != nullptr && suits_all(locked->version)) {
    best = llvm::find(versions, locked->version);
    if (best == versions.end()) {
      round_.diagnostics.Error(
          kNotInstalled, first.span,
          "`{0}` is locked at {1}, which is not installed; `refract package "
          "install FILE` adds it, and {2}",
          first.name, locked->version, kUpdateHint);
      return nullptr;
    }
  }
  // Then the others conflict with the first, which `Check` explains.
  if (best == versions.end()) {
    best = llvm::find_if(versions, [&](const std::string& version) {
      return Allows(first, version);
    });
  }
  if (best != versions.end())
    return Load(first, store_.PathOf(first.name, *best));
  round_.diagnostics.Error(
      kNotInstalled, first.span,
      "{0}, and {1}; give its path, or run `refract package install FILE`",
      Describe(first),
      versions.empty()
          ? "it is not installed"
          : "the installed versions are " + llvm::join(versions, ", "));
  return nullptr;
}

void Resolver::Check(const Requirement& requirement, const Choice& choice) {
  Diagnostics& diagnostics = round_.diagnostics;
  const Package& package = *choice.package;
  const std::string& constraint = requirement.constraint;
  if (!constraint.empty() && !Constraint::Parse(constraint)) {
    diagnostics.Warning(kUncheckedConstraint, requirement.span,
                        "`{0}` is not a SemVer constraint, so the version of "
                        "`{1}` is not checked",
                        constraint, package.name);
  }
  const Package* wanted =
      requirement.path ? Load(requirement, *requirement.path) : &package;
  if (wanted == nullptr || (wanted->identity == package.identity &&
                            Allows(requirement, package.version)))
    return;

  if (requirement == choice.reason) {
    diagnostics.Error(kUnmetConstraint, requirement.span,
                      "{0}, but that is version {1}", Describe(requirement),
                      package.version);
    return;
  }
  const Span span =
      requirement.span.IsValid() ? requirement.span : choice.reason.span;
  diagnostics.Error(
      kDependencyConflict, span,
      "a build has only one `{0}`, but {1}{2}, and {3}", package.name,
      Describe(choice.reason),
      package.version.empty() ? "" : " (version " + package.version + ")",
      Describe(requirement));
}

void Resolver::CheckLockAndRoots() {
  std::map<std::string, llvm::StringRef> roots;
  for (const auto& [name, choice] : round_.choices) {
    const Package* package = choice.package;
    if (package == nullptr) continue;
    const Span span = choice.reason.span;
    if (auto [other, is_new] =
            roots.try_emplace(packager::ImportRoot(name), name);
        !is_new) {
      round_.diagnostics.Error(
          kDependencyConflict, span,
          "`{0}` and `{1}` would both be imported as `{2}`", other->second,
          name, other->first);
    }
    const LockedPackage* locked = FindLocked(name);
    if (locked != nullptr && package->file &&
        locked->hash != package->identity &&
        llvm::all_of(known_[name], [&](const Requirement& each) {
          return Allows(each, locked->version);
        })) {
      round_.diagnostics.Error(
          kLockMismatch, span,
          "`{0}` is not the package in {1}: that locks `{2}` {3} with the hash "
          "{4}, and this is {5} with {6}; {7}",
          package->path, kLockFileName, name, locked->version, locked->hash,
          package->version, package->identity, kUpdateHint);
    }
  }
}

const LockedPackage* Resolver::FindLocked(llvm::StringRef name) const {
  const auto* found = llvm::find_if(
      locked_, [&](const LockedPackage& each) { return each.name == name; });
  return found == locked_.end() ? nullptr : found;
}

const Package* Resolver::Load(const Requirement& requirement,
                              const std::string& path) {
  fs::UniqueID id;
  if (fs::getUniqueID(path, id)) {
    diagnostics_.Error(kBadDependencyPath, requirement.span,
                       "{0}, but there is no such folder or `.plib` file",
                       Describe(requirement));
    return nullptr;
  }
  auto [entry, is_new] = loaded_.try_emplace({requirement.name, id});
  std::optional<Package>& package = entry->second;
  if (is_new) {
    package = fs::is_directory(path) ? LoadFolder(requirement, path)
                                     : LoadFile(requirement, path);
  }
  return package ? &*package : nullptr;
}

std::optional<Package> Resolver::LoadFile(const Requirement& requirement,
                                          const std::string& path) {
  auto reader = packager::PackageReader::Open(path);
  std::string fault;
  if (!reader) {
    fault = toString(reader.takeError());
  } else if (const std::string& name = reader->manifest().name;
             name != requirement.name) {
    fault = Describe(requirement) + ", but `" + path + "` holds the package `" +
            name + "`";
  } else if (!packager::IsImportable(name)) {
    fault = "`" + path +
            "` cannot be a dependency, since no import could name a package "
            "called `" +
            name + "`";
  } else {
    return PackageOfFile(std::move(*reader));
  }
  diagnostics_.Error(kBadDependencyPath, requirement.span, "{0}", fault);
  return std::nullopt;
}

std::optional<Package> Resolver::LoadFolder(const Requirement& requirement,
                                            const std::string& path) {
  const std::string& name = requirement.name;
  Package package = {.name = name, .path = path, .identity = path};
  auto warn = [&](llvm::StringRef reason) {
    diagnostics_.Warning(kNotImportable, requirement.span,
                         "the dependency `{0}` cannot be imported: {1}", name,
                         reason);
    return package;
  };
  if (!packager::IsImportable(name))
    return warn("no import can have that name");
  const std::string manifest = PathFrom(path, kManifestName);
  if (!fs::exists(manifest)) {
    package.folder = PlainFolder(path);
    return package;
  }

  const size_t earlier_errors = diagnostics_.error_count();
  const Project project = LoadProject(manifest, sources_, diagnostics_);
  if (diagnostics_.error_count() > earlier_errors) return std::nullopt;
  std::vector<const Artifact*> libraries = project.manifest.Packages();
  if (libraries.size() > 1) {
    llvm::erase_if(libraries, [&](const Artifact* library) {
      return library->name.text != name;
    });
  }
  if (!libraries.empty())
    return PackageOfLibrary(project, *libraries.front(), name, sources_);
  package.version = project.manifest.project.version;
  return warn("its manifest has no `library(\"" + name + "\")`");
}

}  // namespace

PackageGraph Resolve(llvm::ArrayRef<Requirement> requirements,
                     const packager::PackageStore& store,
                     llvm::ArrayRef<LockedPackage> locked,
                     SourceManager& sources, Diagnostics& diagnostics) {
  return Resolver(store, locked, sources, diagnostics).Run(requirements);
}

}  // namespace refract::project
