// Fills in the paths that a descriptor writes as `{sysroot}` and the like.

#pragma once

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace refract::link {

struct Placeholder {
  llvm::StringRef name;
  llvm::StringRef value;
};

/// Replaces each name in `text` by its value, which is not searched again.
inline std::string ExpandPlaceholders(
    llvm::StringRef text, llvm::ArrayRef<Placeholder> placeholders) {
  std::string expanded;
  while (!text.empty()) {
    const auto* found = llvm::find_if(placeholders, [&](const auto& candidate) {
      return text.starts_with(candidate.name);
    });
    bool is_plain = found == placeholders.end();
    expanded += is_plain ? text.take_front() : found->value;
    text = text.drop_front(is_plain ? 1 : found->name.size());
  }
  return expanded;
}

}  // namespace refract::link
