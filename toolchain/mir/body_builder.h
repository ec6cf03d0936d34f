// Turns the typed tree of one function into a graph with no counting.
//
// The methods are spread over the build_*.cpp files by construct. An expression
// that the checker refused ends its path, so the flow check says nothing about
// code whose meaning is unknown.

#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "toolchain/check/tree.h"
#include "toolchain/mir/emitter.h"
#include "toolchain/mir/module_builder.h"

namespace refract::mir {

class BodyBuilder {
 public:
  BodyBuilder(ModuleBuilder& module, Function& function)
      : module_(module),
        types_(module.types()),
        emit_(module.module(), module.types(), function) {}

  void BuildFunction(const check::Instance& instance);
  void BuildInitialiser(const check::Global& global);

 private:
  /// Somewhere that holds a value, with its bases and indexes evaluated but no
  /// address computed yet.
  struct Place {
    enum class Kind : uint8_t { kLocal, kGlobal, kField, kElement };

    Kind kind = Kind::kLocal;
    const Type* type = nullptr;
    Span span;
    /// The local itself, or the index of an element.
    LocalId local = kNoLocal;
    uint32_t field = 0;
    const Global* global = nullptr;
    std::unique_ptr<Place> base;
  };

  /// A checked index into a vector or view.
  struct Slot {
    LocalId container;
    LocalId index;
  };

  struct OpenLoop {
    BlockId next_pass;
    BlockId end;
    size_t kept_count;
  };

  enum class Direction : uint8_t { kUp, kDown, kEither };

  /// The evaluated header of a counting loop.
  struct Range {
    const check::LoopExpr& loop;
    const Type* type;
    LocalId start;
    LocalId end;
    /// `kNoLocal` for a step of one.
    LocalId step;
  };

  // build_expr.cpp

  /// Evaluates `expr`. The result may be a variable, and so change later.
  LocalId Value(const check::Expr* expr);
  /// The same, but nothing changes the result.
  LocalId Snapshot(const check::Expr* expr);
  llvm::SmallVector<LocalId, 4> Values(llvm::ArrayRef<check::Expr*> exprs);
  LocalId Dispatch(const check::Expr* expr);
  LocalId Operation(const check::OperationExpr& expr);
  LocalId Array(const check::OperationExpr& expr);
  LocalId View(const check::OperationExpr& expr);
  LocalId Struct(const check::StructExpr& expr);
  LocalId Call(const check::CallExpr& expr);
  LocalId MakeDyn(const check::DynExpr& expr, LocalId value);
  void Fail(Failure failure, Operands operands);
  const Type* TypeOf(const check::Expr* expr) { return types_.Of(expr->type); }

  // build_arithmetic.cpp

  LocalId Binary(const check::OperationExpr& expr);
  LocalId ShiftCount(const Type* shifted, const Type* type, LocalId count);
  /// Whether `0 <= value < limit`, or `<=` it. `limit` is a nonnegative Int.
  LocalId IsWithin(Op comparison, LocalId value, LocalId limit);

  // build_place.cpp

  Place PlaceOf(const check::Expr* expr);
  Place BaseOf(const check::Expr* expr);
  Place PlaceOfVariable(const check::LocalExpr& expr);
  LocalId Load(const Place& place);
  void Store(const Place& place, LocalId value);
  LocalId ViewOf(const Place& array);
  Slot SlotOf(const Place& element);
  /// Gives `index` as an Int.
  LocalId CheckIndex(Failure failure, LocalId index, LocalId length);
  LocalId LengthOf(const Type* type, LocalId container);
  LocalId Slice(const check::OperationExpr& expr);
  void Assign(const check::AssignExpr& expr);

  // build_variable.cpp

  void Let(const check::LetExpr& expr);
  void Bind(const check::Variable& variable, LocalId value);
  void BindParam(const check::Variable& variable, LocalId param);
  /// Makes `local` stand for `variable` from here on.
  void Name(const check::Variable& variable, LocalId local);
  LocalId LocalOf(const check::Variable& variable);
  void Mark(Op mark, const check::Variable& variable, Span span);
  /// Uses the kept variables from position `first` on.
  void KeepAlive(size_t first);
  /// The same, for the last time.
  void EndKept(size_t first);
  void KeepThroughFunction(LocalId value);
  void Finish();

  // build_control.cpp

  LocalId Block(const check::BlockExpr& expr);
  LocalId If(const check::IfExpr& expr);
  /// The value of an `and` or an `or`.
  LocalId Logical(const check::Expr* expr);
  /// Branches on `expr`. The kept variables from `first_kept` on were declared
  /// by the condition that it is part of.
  void Condition(const check::Expr* expr, BlockId if_true, BlockId if_false,
                 size_t first_kept);
  void Return(const check::Expr* value);

  // build_loop.cpp

  void Loop(const check::LoopExpr& expr);
  void LoopBody(const check::LoopExpr& expr, BlockId end);
  void Jump(const check::JumpExpr& expr);
  LocalId Step(const check::Expr* step);
  void CountingLoop(const Range& range, Direction direction, BlockId end);
  void Advance(const Range& range, Direction direction, LocalId counter,
               BlockId body, BlockId end);

  ModuleBuilder& module_;
  TypeTable& types_;
  Emitter emit_;
  bool checks_overflow_ = false;
  bool relaxes_floats_ = false;
  bool is_initialiser_ = false;
  llvm::DenseMap<const check::Variable*, LocalId> locals_;
  llvm::DenseMap<const check::LoopExpr*, OpenLoop> loops_;
  size_t loop_count_ = 0;
  /// The variables in scope that must live to the end of their block.
  std::vector<LocalId> kept_;
  /// What runs when the block of one of those is left.
  llvm::DenseMap<LocalId, const check::Expr*> exits_;
  /// Variables that live from the entry to every return.
  std::vector<LocalId> holders_;
};

}  // namespace refract::mir
