#include "packager/names.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace refract::packager {
namespace {

bool IsWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }
bool IsSeparator(char c) { return c == '.' || c == '-'; }

}  // namespace

bool IsValidName(llvm::StringRef name) {
  return !name.empty() && name.size() <= kMaxNameBytes &&
         IsWordCharacter(name.front()) && llvm::all_of(name, [](char c) {
           return IsWordCharacter(c) || IsSeparator(c);
         });
}

std::string ImportRoot(llvm::StringRef name) {
  std::string root = name.str();
  std::ranges::replace_if(root, IsSeparator, '_');
  return root;
}

bool IsImportable(llvm::StringRef name) {
  return IsValidName(name) && !llvm::isDigit(name.front()) && name != "std" &&
         name != "build";
}

bool IsModulePath(llvm::StringRef path) {
  std::string slashed = path.str();
  std::ranges::replace(slashed, '.', '/');
  return !path.contains('/') && IsPlainPath(slashed);
}

bool IsLibraryName(llvm::StringRef name) {
  std::string plain = name.str();
  std::ranges::replace(plain, '+', '-');
  return IsValidName(plain);
}

bool IsPlainPath(llvm::StringRef path) {
  constexpr size_t kMaxPathBytes = 1024;
  auto is_odd_byte = [](char byte) {
    return byte == '\\' || (llvm::isASCII(byte) && !llvm::isPrint(byte));
  };
  auto is_odd_name = [](llvm::StringRef name) {
    return name.empty() || name == "." || name == "..";
  };
  return !path.empty() && path.size() <= kMaxPathBytes &&
         !path.ends_with("/") && llvm::json::isUTF8(path) &&
         llvm::none_of(path, is_odd_byte) &&
         llvm::none_of(llvm::split(path, '/'), is_odd_name);
}

}  // namespace refract::packager
