#include "packager/json.h"

namespace refract::packager {

llvm::Error CheckJsonDepth(llvm::StringRef text) {
  constexpr int kMaxDepth = 64;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  if (depth <= kMaxDepth) return llvm::Error::success();
  return llvm::createStringError("its JSON nests more than " +
                                 llvm::Twine(kMaxDepth) + " deep");
}

}  // namespace refract::packager
