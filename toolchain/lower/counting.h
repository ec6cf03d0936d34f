// Retaining, releasing and destroying.
//
// A retain or a release is a call of a small helper, which optimised builds
// inline. Each type of block that can die has a destroy function, made on first
// use. runtime/destroy.h explains the budget that those pass along; only the
// functions that can take part in a cycle of calls test it.

#pragma once

#include <cstdint>
#include <unordered_map>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Function.h"
#include "toolchain/lower/layout.h"
#include "toolchain/mir/mir.h"

namespace refract::lower {

class Builder;
struct Unit;

class Counting {
 public:
  explicit Counting(Unit& unit) : unit_(unit) {}

  /// Both accept null references, and values that hold no reference.
  void Retain(Builder& ir, const mir::Type& type, const Value& value);
  void Release(Builder& ir, const mir::Type& type, const Value& value);

  /// As the instructions of these names.
  llvm::Value* Recycle(Builder& ir, const mir::Type& type, llvm::Value* block,
                       size_t variant);
  void Empty(Builder& ir, const mir::Type& type, const Value& value);

  /// Keeps the block of a struct or a view for as long as the program runs.
  void Keep(Builder& ir, const mir::Type& type, llvm::Value* block);

  /// Releases the slots from `start` up to `end` of a vector or view.
  void ReleaseElements(Builder& ir, const mir::Type& container,
                       llvm::Value* data, llvm::Value* start, llvm::Value* end);

  /// The shape word of a new block of `size` bytes.
  llvm::Value* ShapeFor(Builder& ir, const mir::Type& type, uint64_t size);

  /// The type of the vector in a slice.
  const mir::Type& VecOf(const mir::Type& slice);
  /// A function that releases what a block refers to, and does not free it.
  llvm::Function* Emptier(const mir::Type& type);

 private:
  /// A destroy function that is being written.
  struct OpenDestroy {
    const mir::Type* type;
    llvm::Value* inner_budget;
  };

  llvm::Function* NewHelper(const llvm::Twine& name,
                            llvm::ArrayRef<llvm::Type*> params);
  llvm::Function* RetainBlock();
  llvm::Function* RetainString();
  llvm::Function* ReleaseString();
  llvm::Function* ReleaseShaped();
  llvm::Function* ReleaseTyped(const mir::Type& type);
  /// Counts one less for `block`, or emits `destroy` if that was the last.
  void CountDown(Builder& ir, llvm::Value* block,
                 llvm::function_ref<void()> destroy);
  void ReleaseBuffer(Builder& ir, llvm::Value* buffer);

  /// What becomes of a dead object's own block.
  enum class Remains : uint8_t { kFreed, kKept };

  llvm::Function* Destroy(const mir::Type& type);
  /// Chooses among the next four, each of which ends the function.
  void Dismantle(Builder& ir, const mir::Type& type, llvm::Value* block,
                 Remains remains);
  void DestroyObject(Builder& ir, const mir::Type& type, llvm::Value* block,
                     Remains remains);
  void DestroyEnum(Builder& ir, const mir::Type& type, llvm::Value* block,
                   Remains remains);
  void DestroyVec(Builder& ir, const mir::Type& type, llvm::Value* block,
                  Remains remains);
  void DestroyArray(Builder& ir, const mir::Type& type, llvm::Value* block,
                    Remains remains);
  /// Frees a block and then releases its fields, which `load` reads.
  void DestroyRecord(Builder& ir, llvm::Value* block, Remains remains,
                     const Record& record, llvm::ArrayRef<mir::Field> fields,
                     llvm::function_ref<Value(size_t)> load);

  Unit& unit_;
  llvm::Function* retain_block_ = nullptr;
  llvm::Function* retain_string_ = nullptr;
  llvm::Function* release_string_ = nullptr;
  llvm::Function* release_shaped_ = nullptr;
  llvm::DenseMap<const mir::Type*, llvm::Function*> releases_;
  llvm::DenseMap<const mir::Type*, llvm::Function*> destroys_;
  llvm::DenseMap<const mir::Type*, llvm::Function*> emptiers_;
  llvm::DenseMap<const mir::Type*, llvm::Constant*> destroy_addresses_;
  std::unordered_map<const mir::Type*, mir::Type> slice_vecs_;

  /// Each was started by a release in the one before it.
  llvm::SmallVector<OpenDestroy> open_;
  /// Types whose destroy function may be reached again from itself. Every cycle
  /// holds one that was released while open, or one that releases a block of
  /// unknown type.
  llvm::DenseSet<const mir::Type*> recursive_;
};

}  // namespace refract::lower
