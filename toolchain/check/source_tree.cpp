#include "toolchain/check/source_tree.h"

#include <algorithm>
#include <system_error>
#include <utility>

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

llvm::StringRef SourceTree::EntryName() const {
  return path::filename(roots_.entry_path);
}

std::string SourceTree::Consult(llvm::StringRef relative) const {
  std::string full = PathFrom(path::parent_path(roots_.entry_path), relative);
  if (roots_.inputs != nullptr) roots_.inputs->Add(full);
  return full;
}

bool SourceTree::IsFile(llvm::StringRef relative) const {
  return fs::is_regular_file(Consult(relative));
}

bool SourceTree::IsFolder(llvm::StringRef relative) const {
  return fs::is_directory(Consult(relative));
}

std::vector<std::string> SourceTree::ListModules(
    llvm::StringRef relative) const {
  std::string folder = Consult(relative);
  if (roots_.inputs != nullptr) roots_.inputs->AddListing(folder);
  std::vector<std::string> stems;
  for (llvm::StringRef name : ListFolder(folder.empty() ? "." : folder)) {
    llvm::StringRef stem = name;
    if (!name.starts_with(".") && stem.consume_back(".psm") &&
        fs::is_regular_file(PathFrom(folder, name))) {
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
  llvm::Expected<std::string> text = ReadSourceFile(full);
  if (!text) return text.takeError();
  return Parse(key, full, relative.str(), std::move(*text));
}

const ParsedFile& SourceTree::LoadLibraryModule(llvm::StringRef module) {
  std::string name = Slashed(module) + ".psm";
  return ParseOnce(name, name, library().find(module)->second);
}

const ParsedFile& SourceTree::LoadPackageModule(const PackageSources& package,
                                                llvm::StringRef module) {
  std::string name = Slashed(module) + ".psm";
  std::string shown = name;
  if (!package.folder.empty()) {
    shown = PathFrom(package.folder, llvm::StringRef(name).split('/').second);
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
  file.syntax = parse::Parse(sources_, id, file.diagnostics);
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
