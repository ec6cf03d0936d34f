#include "toolchain/project/package_graph.h"

#include <set>

#include "llvm/ADT/STLExtras.h"

namespace refract::project {
namespace {

class Traversal {
 public:
  Traversal(const PackageGraph& graph, bool only_api)
      : graph_(graph), only_api_(only_api) {}

  std::vector<const Package*> From(llvm::ArrayRef<Requirement> requirements) {
    for (const Requirement& requirement : requirements) Visit(requirement);
    return std::move(order_);
  }

 private:
  void Visit(const Requirement& requirement) {
    const Package& package = graph_.packages.at(requirement.name);
    if ((!package.file && !package.folder) || !seen_.insert(&package).second)
      return;
    for (const Requirement& next : package.requirements) {
      if (next.is_api || !only_api_) Visit(next);
    }
    order_.push_back(&package);
  }

  const PackageGraph& graph_;
  bool only_api_;
  std::set<const Package*> seen_;
  std::vector<const Package*> order_;
};

}  // namespace

std::vector<const Package*> PackageGraph::Closure(
    llvm::ArrayRef<Requirement> requirements) const {
  return Traversal(*this, /*only_api=*/false).From(requirements);
}

std::vector<const Package*> PackageGraph::Imports(
    llvm::ArrayRef<Requirement> requirements) const {
  return Traversal(*this, /*only_api=*/true).From(requirements);
}

std::vector<LockedPackage> PackageGraph::ToLock() const {
  std::vector<LockedPackage> locked;
  for (const auto& [name, package] : packages) {
    if (package.file)
      locked.push_back({name, package.version, package.file->content_hash()});
  }
  return locked;
}

std::vector<Requirement> RequirementsOf(const Project& project) {
  std::vector<Requirement> requirements;
  for (const Dependency& entry : project.manifest.dependencies) {
    requirements.push_back(
        {.name = entry.name.text,
         .constraint = entry.constraint.text,
         .requirer = "`" + project.manifest.project.name + "`",
         .span = entry.name.span,
         .is_api = entry.is_api(),
         .is_for_tests = entry.is_for_tests()});
    if (entry.path) requirements.back().path = project.PathOf(entry.path->text);
  }
  return requirements;
}

Package PackageOfLibrary(const Project& project, const Artifact& library,
                         llvm::StringRef name, const SourceManager& sources) {
  Package package = {
      .name = name.str(),
      .version = project.manifest.project.version,
      .path = project.root,
      .identity = DigestOf({project.root, sources.Text(project.file).str()}),
      .folder = FolderOfLibrary(project, library),
      .requirements = RequirementsOf(project)};
  llvm::erase_if(package.requirements,
                 [](const Requirement& each) { return each.is_for_tests; });
  return package;
}

}  // namespace refract::project
