// LLVM's instruction builder, taught the layouts of layout.h.

#pragma once

#include <cstdint>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "toolchain/lower/layout.h"
#include "toolchain/lower/runtime_functions.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {

/// Memory to load from or store to.
struct Place {
  llvm::Value* address = nullptr;
  llvm::Align align = llvm::Align(1);
  /// From `AliasTags`, or null.
  llvm::MDNode* tag = nullptr;
  /// Whether it holds a proper value whenever it is read, as a field does and
  /// a variable need not.
  bool is_filled = false;
  bool is_volatile = false;
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic;
};

/// A value with its type.
struct Operand {
  const mir::Type& type;
  Value value;

  /// The only part of a scalar, or the address of a block.
  llvm::Value* word() const { return value.front(); }
};

class Builder : public llvm::IRBuilder<> {
 public:
  /// Starts the body of `function`.
  Builder(Unit& unit, llvm::Function* function);

  Unit& unit() { return unit_; }

  /// The instruction that is being lowered, or null.
  const mir::Instr* origin = nullptr;

  // Control.

  llvm::BasicBlock* NewBlock(const llvm::Twine& name = "");
  /// Emits `body` to run only if `condition` holds.
  void If(llvm::Value* condition, llvm::function_ref<void()> body);
  /// The word that `then` gives if `condition` holds, or else that of `other`.
  /// Only one of the two runs.
  llvm::Value* Choose(llvm::Value* condition,
                      llvm::function_ref<llvm::Value*()> then,
                      llvm::function_ref<llvm::Value*()> other);
  /// Emits `stop`, which never returns, for when `condition` does not hold.
  void StopUnless(llvm::Value* condition, llvm::function_ref<void()> stop);
  /// Emits `body` for each Int from `start` up to but not including `end`.
  void ForEach(llvm::Value* start, llvm::Value* end,
               llvm::function_ref<void(llvm::Value*)> body);
  llvm::CallInst* Call(Runtime function, llvm::ArrayRef<llvm::Value*> args);

  // Memory.

  llvm::IntegerType* SizeType();
  llvm::ConstantInt* Size(uint64_t size);
  /// An Int that is not negative, as a `SizeType`.
  llvm::Value* ToSize(llvm::Value* count);
  llvm::Value* Offset(llvm::Value* address, uint64_t bytes);
  llvm::Constant* Null();

  /// A slot in the function's frame.
  Place Temporary(uint64_t size, llvm::Align align);
  Place Temporary(const mir::Type& type);

  /// For a type that stays in memory this copies nothing, and gives `place`.
  Value Load(const mir::Type& type, const Place& place);
  void Store(const mir::Type& type, const Value& value, const Place& place);
  llvm::LoadInst* LoadWord(llvm::Type* type, const Place& place);
  void StoreWord(llvm::Value* word, const Place& place);
  /// Copies bytes that hold no reference, and are the same or do not overlap.
  void CopyPlain(llvm::Value* target, llvm::Value* source, uint64_t size);
  /// Where `value` can be read in memory.
  Place Spill(const mir::Type& type, const Value& value);

  // Blocks.

  /// A block of the heap, with nothing written in it.
  llvm::Value* Allocate(uint64_t size);
  void Free(llvm::Value* block, uint64_t size);
  Place CountOf(llvm::Value* block);
  /// A 32-bit word of `block` that never changes, such as its shape.
  Place FixedWord(llvm::Value* block, uint64_t offset);

  /// Field `index` of the struct whose fields start at `fields`.
  Place FieldOf(const mir::Type& type, llvm::Value* fields, size_t index);
  /// The parts of the payload enum whose tag is at `start`.
  Place TagOf(const mir::Type& type, llvm::Value* start);
  Place PayloadOf(const mir::Type& type, llvm::Value* start, size_t variant,
                  size_t index);
  /// Slot `index` of a vector, view or array whose first slot is at `data`.
  Place ElementOf(const mir::Type& container, llvm::Value* data,
                  llvm::Value* index);

  /// The word at `offset` in a vector's block.
  Place VecWord(const mir::Type& type, llvm::Value* vec, uint64_t offset);
  llvm::Value* VecData(const mir::Type& type, llvm::Value* vec);
  /// The length or the capacity.
  llvm::Value* VecCount(const mir::Type& type, llvm::Value* vec,
                        uint64_t offset);
  /// The buffer whose contents start at `data`.
  llvm::Value* BufferOf(llvm::Value* data);

  // Strings.

  llvm::Value* StringLength(const Value& string);
  /// False for the none of a `String?` too.
  llvm::Value* HasBuffer(const Value& string);
  llvm::Value* StringOffset(const Value& string);
  llvm::Value* StringBuffer(const Value& string);

 private:
  Place PartOf(const Place& place, const Part& part);

  Unit& unit_;
  llvm::Function* function_;
  /// Slots go after this one, so that they stand in order of creation.
  llvm::AllocaInst* last_slot_ = nullptr;
};

}  // namespace refract::lower
