#include "toolchain/driver/libraries.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "packager/names.h"
#include "packager/semver.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/project/settings.h"

namespace refract::driver {
namespace {

using packager::PackageReader;
using project::Package;

bool IsUsed(const Package& package, llvm::ArrayRef<std::string> used) {
  return llvm::is_contained(used, packager::ImportRoot(package.name));
}

llvm::Expected<check::PackageSources> SourcesOf(const PackageReader& file) {
  const packager::Manifest& manifest = file.manifest();
  if (manifest.abi_version > kAbiVersion) {
    return llvm::createStringError(
        llvm::formatv("the package `{0}` needs a newer SDK: it has ABI version "
                      "{1}, and this SDK has {2}",
                      file.path(), manifest.abi_version, kAbiVersion));
  }
  check::PackageSources sources = {
      .root = packager::ImportRoot(manifest.name),
      .unsafe_modules = {manifest.unsafe_modules.begin(),
                         manifest.unsafe_modules.end()}};
  if (auto error = file.ReadSources().moveInto(sources.modules)) return error;
  if (auto build = sources.modules.extract(packager::kBuildSource.str())) {
    sources.build_module = std::move(build.mapped());
  }
  return sources;
}

/// `owner` is a manifest or a folder.
void AddLinkArguments(const auto& owner, const targets::Target& target,
                      std::vector<std::string>& arguments) {
  using enum project::Setting::Kind;
  std::vector<project::Setting> settings;
  settings.reserve(owner.libraries.size() + owner.frameworks.size());
  for (const std::string& name : owner.libraries)
    settings.push_back({kLibrary, {.text = name}});
  for (const std::string& name : owner.frameworks)
    settings.push_back({kFramework, {.text = name}});
  llvm::append_range(arguments, project::LinkArguments(settings, target));
}

bool IsObjectOrArchive(llvm::StringRef bytes) {
  switch (llvm::identify_magic(bytes)) {
    case llvm::file_magic::archive:
      // A thin one only names its members.
      return !bytes.starts_with("!<thin>");
    case llvm::file_magic::coff_object:
    case llvm::file_magic::elf_relocatable:
    case llvm::file_magic::macho_object:
    case llvm::file_magic::wasm_object:
      return true;
    default:
      return false;
  }
}

}  // namespace

std::string CodeForm::BitcodePart() const {
  return ((extensions ? packager::kExtensionsPrefix : "") +
          (threads ? packager::kThreadsBitcodePart : packager::kBitcodePart))
      .str();
}

std::string CodeForm::ObjectPart() const {
  return ((extensions ? packager::kExtensionsPrefix : "") +
          (threads ? packager::kThreadsObjectPart : packager::kObjectPart))
      .str();
}

Libraries::Libraries(const PackageReader* standard,
                     const Dependencies& dependencies, InputLog* inputs,
                     bool use_prebuilt)
    : standard_(standard),
      dependencies_(dependencies),
      inputs_(inputs),
      packages_(dependencies.graph.Closure(dependencies.requirements)) {
  if (!use_prebuilt) return;
  if (standard_ != nullptr)
    prebuilt_[check::kStandardRoot] = standard_->content_hash();
  for (const Package* package : packages_) {
    if (package->file && FitsPrebuilt(*package->file)) {
      prebuilt_[package->name] = package->file->content_hash();
    }
  }
}

bool Libraries::FitsPrebuilt(const PackageReader& file) const {
  return file.manifest().abi_version == kAbiVersion &&
         llvm::all_of(file.manifest().dependencies,
                      [&](const packager::Dependency& each) {
                        return !each.content_hash.empty() &&
                               each.content_hash == prebuilt_.lookup(each.name);
                      });
}

llvm::Error Libraries::ReadSources(check::SourceRoots& roots,
                                   Diagnostics& diagnostics) const {
  if (standard_ != nullptr) {
    if (auto error = standard_->ReadSources().moveInto(roots.standard_library))
      return error;
  }
  roots.is_standard_prebuilt = prebuilt_.contains(check::kStandardRoot);
  const project::PackageGraph& graph = dependencies_.graph;
  for (const Package* package : packages_) {
    llvm::Expected<check::PackageSources> sources =
        package->file ? SourcesOf(*package->file)
                      : project::ReadModules(*package->folder, package->name,
                                             inputs_, diagnostics);
    if (!sources) return sources.takeError();
    sources->imports = RootsOf(graph.Imports(package->requirements));
    sources->dependencies = RootsOf(graph.Closure(package->requirements));
    sources->is_prebuilt = prebuilt_.contains(package->name);
    roots.packages[packager::ImportRoot(package->name)] = std::move(*sources);
  }
  roots.imports = RootsOf(graph.Imports(dependencies_.requirements));
  return llvm::Error::success();
}

llvm::Error Libraries::RequireTarget(const targets::Target& target) const {
  for (const Package* package : packages_) {
    if (!package->file) continue;
    if (auto error = package->file->RequireTarget(target.name)) return error;
  }
  return llvm::Error::success();
}

std::vector<const PackageReader*> Libraries::Prebuilt(
    const targets::Target& target, llvm::ArrayRef<std::string> used) const {
  std::vector<const PackageReader*> files;
  if (target.is_freestanding) return files;
  for (const Package* package : llvm::reverse(packages_)) {
    if (prebuilt_.contains(package->name) && IsUsed(*package, used))
      files.push_back(package->file.get());
  }
  if (prebuilt_.contains(check::kStandardRoot)) files.push_back(standard_);
  return files;
}

llvm::Expected<mir::Summaries> Libraries::ReadSummaries(
    const targets::Target& target, llvm::ArrayRef<std::string> used) const {
  mir::Summaries summaries;
  for (const PackageReader* file : Prebuilt(target, used)) {
    // A dump needs no installed target.
    if (!file->HasTarget(target.name)) continue;
    auto lines = file->ReadPart(target.name, packager::kSummariesPart);
    if (!lines) return lines.takeError();
    summaries.Add(*lines);
  }
  return summaries;
}

bool Libraries::NeedsThreads(const mir::Module& module,
                             const targets::Target& target,
                             llvm::ArrayRef<std::string> used) const {
  auto needs_them = [&](const PackageReader* file) {
    return file->HasTarget(target.name) &&
           !file->HasPart(target.name, packager::kObjectPart);
  };
  return target.Has(targets::kThreads) &&
         (module.has_callbacks ||
          llvm::any_of(Prebuilt(target, used), needs_them));
}

llvm::Expected<std::vector<std::string>> Libraries::ReadCode(
    const targets::Target& target, llvm::ArrayRef<std::string> used,
    CodeForm form, std::string (CodeForm::*part)() const) const {
  std::vector<std::string> code;
  for (const PackageReader* file : Prebuilt(target, used)) {
    for (bool extensions : {true, false}) {
      if (extensions && !(form.extensions && file == standard_)) continue;
      const CodeForm each = {form.threads, extensions};
      if (auto error = file->ReadPart(target.name, (each.*part)())
                           .moveInto(code.emplace_back()))
        return error;
    }
  }
  return code;
}

llvm::Expected<std::vector<std::string>> Libraries::ReadBitcode(
    const targets::Target& target, llvm::ArrayRef<std::string> used,
    CodeForm form) const {
  return ReadCode(target, used, form, &CodeForm::BitcodePart);
}

llvm::Expected<LinkedLibraries> Libraries::ReadForLink(
    const targets::Target& target, llvm::ArrayRef<std::string> used,
    CodeForm form) const {
  LinkedLibraries linked;
  if (auto error = ReadCode(target, used, form, &CodeForm::ObjectPart)
                       .moveInto(linked.objects))
    return error;
  for (const Package* package : llvm::reverse(packages_)) {
    if (!IsUsed(*package, used)) continue;
    auto objects = package->file ? package->file->ReadNativeParts(target.name)
                                 : ReadLinkedFiles(*package->folder, inputs_);
    if (!objects) return objects.takeError();
    llvm::move(*objects, std::back_inserter(linked.objects));
    if (package->file) {
      AddLinkArguments(package->file->manifest(), target,
                       linked.link_arguments);
      continue;
    }
    AddLinkArguments(*package->folder, target, linked.link_arguments);
    if (auto error = project::FindNativeCode(*package->folder, inputs_)
                         .moveInto(linked.native_code.emplace_back()))
      return error;
  }
  return linked;
}

std::vector<packager::Dependency> Libraries::Record() const {
  std::map<std::string, packager::Dependency> by_name;
  if (standard_ != nullptr) {
    const packager::Manifest& manifest = standard_->manifest();
    by_name[manifest.name] = {.name = manifest.name,
                              .version = manifest.version,
                              .content_hash = standard_->content_hash()};
  }
  for (const project::Requirement& requirement : dependencies_.requirements) {
    const Package& package = dependencies_.graph.packages.at(requirement.name);
    if (!package.file) continue;
    const std::string& version = package.file->manifest().version;
    std::string constraint = requirement.constraint;
    if (package.version.empty()) {
      constraint.clear();
    } else if (!packager::Constraint::Parse(constraint)) {
      constraint = "^" + version;
    }
    packager::Dependency& entry = by_name[package.name];
    entry = {package.name, version, prebuilt_.lookup(package.name), constraint,
             entry.is_api || requirement.is_api};
  }
  auto entries = llvm::make_second_range(by_name);
  return {entries.begin(), entries.end()};
}

check::NameSet RootsOf(llvm::ArrayRef<const Package*> packages) {
  check::NameSet roots;
  for (const Package* package : packages)
    roots.insert(packager::ImportRoot(package->name));
  return roots;
}

llvm::Expected<std::vector<std::string>> ReadLinkedFiles(
    const project::PackageFolder& folder, InputLog* inputs) {
  std::vector<std::string> contents;
  for (const std::string& path : folder.files) {
    if (inputs != nullptr) inputs->Add(path);
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) return llvm::createFileError(path, file.getError());
    if (!IsObjectOrArchive((*file)->getBuffer())) {
      return llvm::createStringError("`" + path +
                                     "` cannot be held by a library: it is not "
                                     "an object or a static archive");
    }
    contents.push_back((*file)->getBuffer().str());
  }
  return contents;
}

}  // namespace refract::driver
