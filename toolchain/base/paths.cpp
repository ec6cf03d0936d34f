#include "toolchain/base/paths.h"

#include <algorithm>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace refract {

std::string PathFrom(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<256> result;
  if (!llvm::sys::path::is_absolute(path)) result = folder;
  llvm::sys::path::append(result, path);
  return result.str().str();
}

std::vector<std::string> ListFolder(llvm::StringRef folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator at(folder, error), end;
       !error && at != end; at.increment(error)) {
    names.push_back(llvm::sys::path::filename(at->path()).str());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace refract
