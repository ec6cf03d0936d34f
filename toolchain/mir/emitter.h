// Appends instructions and blocks to a function.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/mir/mir.h"
#include "toolchain/mir/type_table.h"

namespace refract::mir {

using Operands = llvm::ArrayRef<LocalId>;

/// Code after an exit, or in a block that nothing leads to, is dropped. Its
/// operands are never looked at, so they may be `kNoLocal`.
class Emitter {
 public:
  /// Gives `function` its parameters' locals and its entry block.
  Emitter(Module& module, TypeTable& types, Function& function);

  Function& function() { return function_; }

  /// The position and the lexical block of what is emitted next.
  Span span;
  ScopeId scope = 0;

  LocalId NewLocal(const Type* type, bool is_variable = false);

  /// Emits `instr`, and gives its result, which is `kNoLocal` for a void type.
  LocalId Value(const Type* type, Instr instr);
  LocalId Value(const Type* type, Op op, Operands operands, uint32_t index = 0);
  void Effect(Instr instr);
  void Effect(Op op, Operands operands, uint32_t index = 0);
  void Assign(LocalId variable, LocalId value);

  LocalId Constant(const mir::Constant* constant);
  LocalId Zero(const Type* type);
  LocalId Integer(const Type* type, uint64_t value);
  LocalId Compare(Op op, LocalId left, LocalId right);
  LocalId Convert(const Type* type, LocalId value);
  LocalId Builtin(const Type* type, check::Builtin builtin, Operands operands);
  LocalId Call(const Function& callee, Operands args);
  /// The first operand is the condition.
  void Check(Failure failure, Operands operands);

  BlockId NewBlock();
  /// Continues in `block`.
  void Start(BlockId block);
  /// Leaves the current block open, for `Start` to continue it later.
  std::optional<BlockId> Suspend();
  /// Says that an edge to `block` will be added after it is written.
  void ExpectEdgeTo(BlockId block) { is_reached_[block] = true; }
  bool IsReachable() const { return current_.has_value(); }

  void Jump(BlockId target);
  void Branch(LocalId condition, BlockId if_true, BlockId if_false);
  void Return(LocalId value);
  void Unreachable();

  /// Whether the last instruction gave `local`, so that nothing has used it.
  bool JustMade(LocalId local) const;
  size_t instr_count() const { return instr_count_; }

 private:
  void End(Exit exit);

  Module& module_;
  TypeTable& types_;
  Function& function_;
  std::optional<BlockId> current_;
  std::vector<bool> is_reached_;
  size_t instr_count_ = 0;
};

/// An instruction with no result yet.
Instr MakeInstr(Op op, Operands operands, uint32_t index = 0);

}  // namespace refract::mir
