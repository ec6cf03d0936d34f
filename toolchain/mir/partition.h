// Splits a large program into parts that are lowered at the same time, each to
// an object of its own. The split depends on the program alone, so that every
// machine builds the same bytes.

#pragma once

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

struct Part {
  /// The functions whose bodies it has. A small one may be in several parts, to
  /// be inlined there.
  std::vector<const Function*> defined;
  /// The others that it refers to.
  std::vector<const Function*> declared;
  /// Of either list, those internal to the program that are defined in one part
  /// and used by another, each with a number that makes its symbol unique.
  llvm::DenseMap<const Function*, uint32_t> shared;
  /// Whether it defines the globals and the top-level assembly.
  bool is_first = true;
  /// Whether it is the whole program.
  bool is_only = true;
};

Part WholeOf(const Module& module);

/// Of the standard library: what Prismio's has, or else the extensions, which
/// depend on that.
Part PartOfStandard(const Module& module, bool extensions);

/// With `for_inlining`, parts get their own copies of small functions.
std::vector<Part> Partition(const Module& module, bool for_inlining);

}  // namespace refract::mir
