// What LLVM's type-based alias analysis is told about memory.
//
// Two accesses may overlap only if one's tag is the other's, or lies above it:
//
//   count, shape, string bytes, string marks, global
//   the data, the length and the capacity of a Vec, for each kind of element
//   a field, or a kind of element, that holds a reference
//   plain: whole flat structs, arrays and large enums
//     a field, or a kind of element, that holds no reference
//
// Raw loads and stores and the stack slots of locals have no tag, and so may
// overlap anything.

#pragma once

#include <cstdint>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/MDBuilder.h"
#include "toolchain/mir/mir.h"

namespace refract::lower {

class AliasTags {
 public:
  explicit AliasTags(llvm::LLVMContext& context);

  llvm::MDNode* Count() { return Tag("count", root_); }
  /// Also the other words of a block that never change.
  llvm::MDNode* Shape() { return Tag("shape", root_); }
  llvm::MDNode* StringBytes() { return Tag("string bytes", root_); }
  llvm::MDNode* StringMarks() { return Tag("string marks", root_); }
  llvm::MDNode* Global() { return Tag("global", root_); }
  llvm::MDNode* Plain() { return Tag("plain", root_); }

  /// The word at `offset` in the block of a `vec`.
  llvm::MDNode* VecWord(const mir::Type& vec, uint64_t offset);
  llvm::MDNode* Field(const mir::Type& owner, const mir::Field& field);
  llvm::MDNode* Element(const mir::Type& element);

 private:
  llvm::MDNode* Tag(const llvm::Twine& name, llvm::MDNode* parent);
  llvm::MDNode* ParentFor(const mir::Type& type) const {
    return type.is_counted ? root_ : plain_;
  }

  llvm::MDBuilder builder_;
  llvm::MDNode* root_;
  llvm::MDNode* plain_;
  llvm::StringMap<llvm::MDNode*> tags_;
};

}  // namespace refract::lower
