// The state of checking one function's body: the names in scope, the loops
// around the current statement, and what a closure has captured.

#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "toolchain/check/body/tree_builder.h"
#include "toolchain/check/context.h"

namespace refract::check {

using Statements = llvm::SmallVector<Expr*, 4>;

/// What a name inside a function stands for. One of `variable`, `constant` and
/// `is_pack` is set.
struct Local {
  llvm::StringRef name;
  Variable* variable = nullptr;
  const ConstantExpr* constant = nullptr;
  bool is_pack = false;
  /// A pack's arguments; or, with `is_group`, those of one of its groups.
  llvm::ArrayRef<Variable*> elements;
  const Typelist* sequence = nullptr;
  bool is_group = false;
  /// The local of the same name that this one hides.
  const Local* shadowed = nullptr;
};

struct Loop {
  llvm::StringRef label;
  /// Null for a `for` over a pack, which is unrolled.
  LoopExpr* node = nullptr;
  bool has_break = false;
};

/// A `return` in a function whose result type is still to be inferred.
struct OpenReturn {
  ReturnExpr* node = nullptr;
  /// Set instead of the node's value when that takes its type from the others.
  const ast::Expr* deferred = nullptr;
};

class Body {
 public:
  /// Ends the names that were declared during its life.
  class Scope {
   public:
    explicit Scope(Body& body)
        : body_(body), count_(body.locals_.size()), nested_(body.nested) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Body& body_;
    size_t count_;
    const NestedFunctions* nested_;
  };

  /// `outer` is the body that a closure is written in.
  Body(Context& context, Instance& instance, Body* outer = nullptr);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body();

  const Module& module() const { return *scope.module; }

  /// Raises an error, and gives the expression that stands in for the faulty
  /// one.
  template <typename... Args>
  Expr* Fail(Span span, const char* format, const Args&... args) {
    context.Error(span, format, args...);
    return make.Error(span);
  }

  Variable* NewVariable(const ast::Name& name, const Type* type);
  /// Adds to `statements` an unnamed variable that holds `value`, and gives a
  /// read of it, which may be used any number of times.
  Expr* Hold(Expr* value, Statements& statements);

  /// A new symbol, for a closure or for the functions nested in a block.
  std::string NewInnerSymbol();

  void Declare(Local local);
  void Declare(Variable* variable);
  /// Looks in the enclosing functions of a closure too.
  const Local* Find(llvm::StringRef name) const;
  void AddLocalNames(std::vector<llvm::StringRef>& names) const;

  /// A read of `variable`, which a closure captures if it is not its own.
  LocalExpr* Read(Variable* variable, Span span);
  /// For a closure, the value of each field, as the outer body reads it.
  llvm::ArrayRef<Expr*> captured_values() const { return captured_values_; }

  Context& context;
  TypeStore& types;
  TreeBuilder make;
  Instance& instance;
  TypeScope scope;
  const NestedFunctions* nested = nullptr;
  std::vector<Loop> loops;
  std::vector<OpenReturn> open_returns;
  /// Stands for the innermost `scope`. It is pinned once a task is started
  /// there.
  Variable* task_scope = nullptr;

 private:
  Variable* Capture(Variable* variable, Span span);

  Body* outer_;
  unsigned inner_count_ = 0;
  const Instance* previous_;
  std::deque<Local> locals_;
  llvm::DenseMap<llvm::StringRef, const Local*> by_name_;
  llvm::DenseMap<const Variable*, Variable*> captures_;
  std::vector<Expr*> captured_values_;
};

}  // namespace refract::check
