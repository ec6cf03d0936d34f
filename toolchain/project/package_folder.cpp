#include "toolchain/project/package_folder.h"

#include <algorithm>
#include <set>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "packager/names.h"
#include "toolchain/base/paths.h"
#include "toolchain/project/build_module.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/settings.h"

namespace refract::project {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral kNativeFolder = "native";

std::string FolderOf(llvm::StringRef file) {
  llvm::StringRef folder = llvm::sys::path::parent_path(file);
  return folder.empty() ? "." : folder.str();
}

/// Lists the files below a folder, following links.
class Walk {
 public:
  Walk(llvm::StringRef root, llvm::ArrayRef<std::string> excluded,
       InputLog* inputs)
      : root_(root), inputs_(inputs) {
    for (const std::string& path : excluded) IsNew(path, excluded_);
  }

  /// Adds those below `relative` to `files`, by their paths from the root.
  llvm::Error Visit(const std::string& relative,
                    std::vector<std::string>& files) {
    const std::string folder = PathFrom(root_, relative);
    if (inputs_ != nullptr) inputs_->AddListing(folder);
    // A link may lead back to a folder above.
    if (!IsNew(folder, visited_)) return llvm::Error::success();
    std::error_code code;
    if (fs::directory_iterator(folder, code); code)
      return llvm::createFileError(folder, code);

    for (const std::string& name : ListFolder(folder)) {
      const std::string child = PathFrom(relative, name);
      const std::string path = PathFrom(root_, child);
      fs::UniqueID id;
      if (name.starts_with('.') ||
          (!fs::getUniqueID(path, id) && excluded_.contains(id)))
        continue;
      if (!fs::is_directory(path)) {
        files.push_back(child);
      } else if (fs::exists(PathFrom(path, kManifestName))) {
        if (inputs_ != nullptr) inputs_->AddListing(path);
      } else if (auto error = Visit(child, files)) {
        return error;
      }
    }
    return llvm::Error::success();
  }

 private:
  static bool IsNew(const std::string& path, std::set<fs::UniqueID>& known) {
    fs::UniqueID id;
    return fs::getUniqueID(path, id) || known.insert(id).second;
  }

  llvm::StringRef root_;
  InputLog* inputs_;
  std::set<fs::UniqueID> excluded_;
  std::set<fs::UniqueID> visited_;
};

}  // namespace

PackageFolder PlainFolder(llvm::StringRef path) {
  return {
      .path = path.str(),
      .native = {.folder = path.str(), .flags = {"-I" + kNativeFolder.str()}},
      .has_native_folder = true};
}

PackageFolder FolderOfLibrary(const Project& project, const Artifact& library) {
  PackageFolder folder = {
      .path = FolderOf(project.PathOf(library.entry.text)),
      .build_module = BuildModuleText(project.manifest.project),
      .native = NativeCodeOf(project, library)};
  // The walk starts inside `folder.path`, so listing that one excludes nothing.
  for (const Artifact& other : project.manifest.artifacts) {
    const std::string entry = project.PathOf(other.entry.text);
    if (fs::equivalent(entry, project.PathOf(library.entry.text))) continue;
    folder.excluded.insert(folder.excluded.end(), {entry, FolderOf(entry)});
  }
  for (const Dependency& dependency : project.manifest.dependencies) {
    if (dependency.path)
      folder.excluded.push_back(project.PathOf(dependency.path->text));
  }
  for (const UserCommand& command : project.manifest.commands) {
    for (const Step& step : command.steps) {
      if (step.kind == Step::Kind::kRunSource)
        folder.excluded.push_back(project.PathOf(step.subject.text));
    }
  }
  for (const Located& file : library.unsafe_modules) {
    folder.unsafe_files.push_back(project.PathOf(file.text));
  }
  for (const auto& [kind, value] : library.link) {
    if (kind == Setting::Kind::kFile) {
      folder.files.push_back(project.PathOf(value.text));
    } else {
      (kind == Setting::Kind::kLibrary ? folder.libraries : folder.frameworks)
          .push_back(value.text);
    }
  }
  return folder;
}

llvm::Expected<check::PackageSources> ReadModules(const PackageFolder& folder,
                                                  llvm::StringRef name,
                                                  InputLog* inputs,
                                                  Diagnostics& diagnostics) {
  std::vector<std::string> files;
  if (auto error = Walk(folder.path, folder.excluded, inputs).Visit("", files))
    return error;
  check::PackageSources sources = {.root = packager::ImportRoot(name),
                                   .build_module = folder.build_module,
                                   .folder = folder.path};
  for (llvm::StringRef file : files) {
    const std::string path = PathFrom(folder.path, file);
    if (!file.consume_back(".psm")) continue;
    if (file.contains('.') || !packager::IsPlainPath(file)) {
      diagnostics.Warning(
          kNotImportable, {},
          "`{0}` is left out of the package `{1}`: a module's path is "
          "printable UTF-8, with no dot but that of `.psm`",
          path, name);
      continue;
    }
    std::string module = sources.root + "." + file.str();
    std::ranges::replace(module, '/', '.');
    if (inputs != nullptr) inputs->Add(path);
    if (auto error =
            check::ReadSourceFile(path).moveInto(sources.modules[module])) {
      return llvm::createStringError("cannot read `" + path +
                                     "`: " + toString(std::move(error)));
    }
    if (llvm::any_of(folder.unsafe_files, [&](const std::string& listed) {
          return fs::equivalent(listed, path);
        })) {
      sources.unsafe_modules.insert(module);
    }
  }
  return sources;
}

llvm::Expected<cc::NativeCode> FindNativeCode(const PackageFolder& folder,
                                              InputLog* inputs) {
  cc::NativeCode code = folder.native;
  if (!folder.has_native_folder ||
      !fs::is_directory(PathFrom(code.folder, kNativeFolder)))
    return code;
  std::vector<std::string> files;
  if (auto error =
          Walk(code.folder, {}, inputs).Visit(kNativeFolder.str(), files))
    return error;
  llvm::append_range(code.sources,
                     llvm::make_filter_range(files, cc::IsNativeSource));
  return code;
}

}  // namespace refract::project
