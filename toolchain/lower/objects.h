// The memory of a new object, wherever MIR has chosen to put it.
//
// In a frame an object is laid out as in a block, so that it is passed like any
// other, but its header is never read or written. A flat struct there has no
// header, and a null block.

#pragma once

#include <cstdint>

#include "toolchain/lower/builder.h"

namespace refract::lower {

struct Placement {
  mir::Storage storage = mir::Storage::kHeap;
  /// For `kRecycled`: a dead block of the right size, or null.
  llvm::Value* recycled = nullptr;
};

/// A block of `size` bytes for an object of `type`, with only its header set.
llvm::Value* NewBlock(Builder& ir, const mir::Type& type, uint64_t size,
                      Placement placement);

/// A struct or a vector whose contents are still to be written.
Value NewObject(Builder& ir, const mir::Type& type, Placement placement = {});

/// Copies the contents of a struct or a vector, and counts nothing. `target`
/// and `source` are the first parts of two values.
void CopyObject(Builder& ir, const mir::Type& type, llvm::Value* target,
                llvm::Value* source);

}  // namespace refract::lower
