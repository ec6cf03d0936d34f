// JSON, which anyone may have written.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace refract::packager {

/// Fails if arrays and objects nest deeper than any of our formats needs.
/// LLVM's parser recurses, and would overflow the stack.
llvm::Error CheckJsonDepth(llvm::StringRef text);

/// Errors call the whole value `name`.
template <typename T>
llvm::Expected<T> ParseJson(llvm::StringRef text, const char* name) {
  if (auto error = CheckJsonDepth(text)) return error;
  return llvm::json::parse<T>(text, name);
}

/// `map`, whose keys are strings, as a JSON object.
llvm::json::Object ObjectOf(const auto& map) {
  llvm::json::Object object;
  for (const auto& [key, value] : map) object[key] = value;
  return object;
}

}  // namespace refract::packager
