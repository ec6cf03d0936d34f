#include "toolchain/check/source_tree.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/builtin.h"
#include "toolchain/parse/parse.h"

namespace refract::check {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

SourceTree::SourceTree(SourceManager& sources, std::string entry_path,
                       LibrarySources library)
    : sources_(sources),
      entry_path_(std::move(entry_path)),
      library_(std::move(library)) {}

llvm::StringRef SourceTree::EntryName() const {
  return path::filename(entry_path_);
}

std::string SourceTree::FullPath(llvm::StringRef relative) const {
  llvm::SmallString<128> full = path::parent_path(entry_path_);
  path::append(full, relative);
  return std::string(full);
}

bool SourceTree::IsFile(llvm::StringRef relative) const {
  return fs::is_regular_file(FullPath(relative));
}

bool SourceTree::IsFolder(llvm::StringRef relative) const {
  return fs::is_directory(FullPath(relative));
}

std::vector<std::string> SourceTree::ListModules(
    llvm::StringRef relative) const {
  std::string folder = FullPath(relative);
  std::vector<std::string> stems;
  std::error_code error;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error), end;
       !error && it != end; it.increment(error)) {
    llvm::StringRef name = path::filename(it->path());
    if (!name.starts_with(".") && name.consume_back(".psm") &&
        fs::is_regular_file(it->path())) {
      stems.push_back(name.str());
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

  std::string full = FullPath(relative);
  fs::file_status status;
  if (std::error_code error = fs::status(full, status)) {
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
  auto buffer = llvm::MemoryBuffer::getFile(full);
  if (!buffer) return llvm::errorCodeToError(buffer.getError());
  return Parse(key, full, relative.str(), (*buffer)->getBuffer().str());
}

const ParsedFile& SourceTree::LoadLibraryModule(llvm::StringRef module) {
  std::scoped_lock lock(mutex_);
  std::string key = "module " + module.str();
  if (auto it = files_.find(key); it != files_.end()) return it->second;

  std::string name = module.str();
  std::ranges::replace(name, '.', '/');
  name += ".psm";
  return Parse(key, name, name, library_.find(module)->second.str());
}

const ParsedFile& SourceTree::LoadBuiltins() {
  std::scoped_lock lock(mutex_);
  std::string key = "<builtins>";
  if (auto it = files_.find(key); it != files_.end()) return it->second;
  return Parse(key, key, key, BuiltinDeclarations());
}

const ParsedFile& SourceTree::Parse(const std::string& key, std::string path,
                                    std::string stable_path, std::string text) {
  FileId id =
      sources_.Add(std::move(path), std::move(stable_path), std::move(text));
  ParsedFile& file = files_[key];
  file.syntax = parse::Parse(sources_, id, file.diagnostics);
  return file;
}

}  // namespace refract::check
