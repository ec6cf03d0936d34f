#include "toolchain/check/source_tree.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/limits.h"
#include "toolchain/base/paths.h"
#include "toolchain/check/builtin.h"
#include "toolchain/parse/parse.h"

namespace refract::check {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static std::string BuildFileName(const PackageSources* package) {
  return package != nullptr ? package->root + "/<build>" : "<build>";
}

/// One spelling for the names of a file, which need not exist.
static std::string Canonical(llvm::StringRef file) {
  llvm::SmallString<256> real;
  if (!fs::real_path(file, real)) return real.str().str();
  llvm::StringRef folder = path::parent_path(file);
  if (fs::real_path(folder.empty() ? "." : folder, real)) return file.str();
  return PathFrom(real, path::filename(file));
}

/// The folder that the paths of modules start from.
static std::string SourceRoot(const SourceRoots& roots) {
  std::string root = path::parent_path(roots.entry_path).str();
  for (auto depth = llvm::count(roots.entry_module, '.'); depth > 0; --depth) {
    llvm::StringRef last = path::filename(root);
    bool is_named = !last.empty() && last != "." && last != "..";
    root = is_named ? path::parent_path(root).str() : PathFrom(root, "..");
  }
  return root;
}

std::string SourceTree::EntryName() const {
  if (!roots_.entry_module.empty())
    return Slashed(roots_.entry_module) + ".psm";
  return path::filename(roots_.entry_path).str();
}

llvm::Error SourceTree::PutEntryInLibrary() {
  llvm::Expected<std::string> text = Read(roots_.entry_path);
  if (!text) return llvm::createFileError(roots_.entry_path, text.takeError());
  roots_.library_name = kStandardRoot;
  roots_.standard_library[roots_.entry_module] = std::move(*text);
  return llvm::Error::success();
}

const Overlay* SourceTree::OverlayOf(llvm::StringRef full) const {
  for (const Overlay& overlay : llvm::reverse(roots_.overlays)) {
    if (Canonical(overlay.path) == Canonical(full)) return &overlay;
  }
  return nullptr;
}

llvm::Expected<std::string> SourceTree::Read(llvm::StringRef full) {
  const Overlay* overlay = OverlayOf(full);
  if (overlay == nullptr) return ReadSourceFile(full);
  used_overlays_.insert(overlay);
  return overlay->text;
}

std::vector<std::string> SourceTree::UnusedOverlays() const {
  std::vector<std::string> paths;
  for (const Overlay& overlay : roots_.overlays) {
    if (!used_overlays_.contains(OverlayOf(overlay.path)))
      paths.push_back(overlay.path);
  }
  return paths;
}

std::string SourceTree::Consult(llvm::StringRef relative) const {
  bool is_entry = !roots_.entry_module.empty() && relative == EntryName();
  std::string full =
      is_entry ? roots_.entry_path : PathFrom(SourceRoot(roots_), relative);
  if (roots_.inputs != nullptr) roots_.inputs->Add(full);
  return full;
}

bool SourceTree::IsFile(llvm::StringRef relative) const {
  std::string full = Consult(relative);
  return fs::is_regular_file(full) || OverlayOf(full) != nullptr;
}

bool SourceTree::IsFolder(llvm::StringRef relative) const {
  return fs::is_directory(Consult(relative));
}

std::vector<std::string> SourceTree::ListModules(
    llvm::StringRef relative) const {
  std::string folder = Consult(relative);
  if (roots_.inputs != nullptr) roots_.inputs->AddListing(folder);
  std::set<std::string> names;
  for (llvm::StringRef name : ListFolder(folder.empty() ? "." : folder)) {
    if (fs::is_regular_file(PathFrom(folder, name))) names.emplace(name);
  }
  // An overlay's file need not have been saved yet.
  for (const Overlay& overlay : roots_.overlays) {
    llvm::StringRef name = path::filename(overlay.path);
    if (OverlayOf(PathFrom(folder, name))) names.emplace(name);
  }
  std::vector<std::string> stems;
  for (llvm::StringRef name : names) {
    llvm::StringRef stem = name;
    if (!name.starts_with(".") && stem.consume_back(".psm")) {
      stems.push_back(stem.str());
    }
  }
  std::ranges::sort(stems);
  return stems;
}

llvm::Expected<const ParsedFile&> SourceTree::LoadFile(
    llvm::StringRef relative) {
  std::scoped_lock lock(mutex_);
  std::string key = "file " + relative.str();
  if (auto it = files_.find(key); it != files_.end()) return it->second;

  std::string full = Consult(relative);
  llvm::Expected<std::string> text = Read(full);
  if (!text) return text.takeError();
  return Parse(key, full, relative.str(), std::move(*text));
}

const ParsedFile& SourceTree::LoadLibraryModule(llvm::StringRef module) {
  std::string name = Slashed(module) + ".psm";
  return ParseOnce(module == roots_.entry_module ? roots_.entry_path : name,
                   name, library().find(module)->second);
}

const ParsedFile& SourceTree::LoadPackageModule(const PackageSources& package,
                                                llvm::StringRef module) {
  std::string name = Slashed(module) + ".psm";
  std::string shown = name;
  if (!package.folder.empty()) {
    shown = PathFrom(package.folder, llvm::StringRef(name).split('/').second);
  }
  if (const Overlay* overlay =
          package.folder.empty() ? nullptr : OverlayOf(shown)) {
    std::unique_lock lock(mutex_);
    used_overlays_.insert(overlay);
    lock.unlock();
    return ParseOnce(shown, name, overlay->text);
  }
  return ParseOnce(shown, name, package.modules.find(module)->second);
}

llvm::Expected<const ParsedFile&> SourceTree::LoadBuild(
    const PackageSources* package) {
  std::string text;
  if (package != nullptr) {
    text = package->build_module;
  } else if (roots_.build_module) {
    if (auto error = roots_.build_module().moveInto(text)) return error;
  }
  if (text.empty()) return llvm::createStringError("there is none");
  return ParseOnce(BuildFileName(package), BuildFileName(package), text);
}

bool SourceTree::UsesBuild(const PackageSources& package) {
  std::scoped_lock lock(mutex_);
  return files_.contains("text " + BuildFileName(&package));
}

const ParsedFile& SourceTree::LoadBuiltins() {
  std::string name = "<builtins>";
  return ParseOnce(name, name, BuiltinDeclarations());
}

const ParsedFile& SourceTree::ParseOnce(std::string path,
                                        const std::string& stable_path,
                                        llvm::StringRef text) {
  std::scoped_lock lock(mutex_);
  std::string key = "text " + stable_path;
  if (auto it = files_.find(key); it != files_.end()) return it->second;
  return Parse(key, std::move(path), stable_path, text.str());
}

const ParsedFile& SourceTree::Parse(const std::string& key, std::string path,
                                    std::string stable_path, std::string text) {
  FileId id =
      sources_.Add(std::move(path), std::move(stable_path), std::move(text));
  ParsedFile& file = files_[key];
  file.syntax = parse::Parse(sources_, id, file.diagnostics, &file.dropped);
  return file;
}

llvm::Expected<std::string> ReadSourceFile(llvm::StringRef path) {
  fs::file_status status;
  if (std::error_code error = fs::status(path, status)) {
    return llvm::errorCodeToError(error);
  }
  if (!fs::is_regular_file(status)) {
    return llvm::createStringError("it is not a regular file");
  }
  if (status.getSize() > limits::kFileBytes) {
    return llvm::createStringError(
        llvm::formatv("it is over the limit of {0} MiB for a source file",
                      limits::kFileBytes >> 20));
  }
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return llvm::errorCodeToError(buffer.getError());
  return (*buffer)->getBuffer().str();
}

std::string Slashed(llvm::StringRef module) {
  std::string path = module.str();
  std::ranges::replace(path, '.', '/');
  return path;
}

}  // namespace refract::check
