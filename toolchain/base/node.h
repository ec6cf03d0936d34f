// The base of a node in a tree whose classes are told apart by a `kind` field.

#pragma once

namespace refract {

/// Derives from `Base`, sets its `kind`, and makes `llvm::dyn_cast` work.
template <typename Base, auto Kind>
struct Node : Base {
  Node() : Base() { this->kind = Kind; }

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM's casts call this.
  static bool classof(const Base* node) { return node->kind == Kind; }
};

}  // namespace refract
