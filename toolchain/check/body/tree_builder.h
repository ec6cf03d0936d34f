// Makes the nodes of the typed tree, and works out how control flows through
// each. Nothing here checks a rule of the language.

#pragma once

#include <cstdint>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/tree.h"

namespace refract::check {

class TreeBuilder {
 public:
  using List = llvm::ArrayRef<Expr*>;

  /// With a valid `site`, every node stands there.
  TreeBuilder(Program& program, Span site)
      : program_(program), types_(program.types), site_(site) {}

  template <typename T>
  T* New(const Type* type, Span span) {
    T* node = new (program_.arena.Allocate<T>()) T();
    node->type = type;
    node->span = site_.IsValid() ? site_ : span;
    return node;
  }

  /// A copy of `items` that lives as long as the tree.
  template <typename T>
  llvm::MutableArrayRef<T> Keep(llvm::ArrayRef<T> items) {
    return items.copy(program_.arena);
  }

  /// Stands for something that has been reported.
  Expr* Error(Span span);

  /// The scalar with the low bits of `exact`, a signed number.
  Expr* Scalar(const Type* type, const llvm::APInt& exact, Span span);
  Expr* Int(int64_t value, Span span);
  Expr* Bool(bool value, Span span);
  Expr* Text(llvm::StringRef text, Span span);
  /// Zero, none, an empty string or an array of zeros.
  Expr* Zero(const Type* type, Span span);

  LocalExpr* Local(Variable* variable, Span span);
  OperationExpr* Op(Operation operation, const Type* type, List operands,
                    Span span, uint32_t index = 0);
  /// An operation that ends the program.
  Expr* Stop(Operation operation, List operands, Span span);
  Expr* Binary(ast::BinaryOp op, Expr* left, Expr* right, Span span);
  Expr* Not(Expr* operand);
  /// `as` between scalars. It adds nothing if the type stays.
  Expr* Convert(Expr* operand, const Type* type);
  Expr* Some(Expr* value);
  Expr* IsSome(Expr* optional);
  Expr* Unwrap(Expr* optional);
  Expr* Field(Expr* object, uint32_t index, Span span);
  Expr* Struct(const Type* type, llvm::ArrayRef<uint32_t> fields, List values,
               Span span);
  CallExpr* Call(Instance& callee, List args, Span span);
  Expr* CallBuiltin(Builtin builtin, const Type* type, List args, Span span);

  BlockExpr* Block(List statements, Expr* value, Span span);
  /// `value` after `statements`, or `value` itself when there are none.
  Expr* After(List statements, Expr* value);
  Expr* Let(Variable* variable, Expr* value, Span span);
  /// An `if` without a value. `otherwise` may be null.
  IfExpr* If(Expr* condition, Expr* then, Expr* otherwise, Span span);
  IfExpr* IfValue(const Type* type, Expr* condition, Expr* then,
                  Expr* otherwise, Span span);
  Expr* Jump(const LoopExpr* loop, bool is_break, Span span);
  ReturnExpr* Return(Expr* value, Span span);

 private:
  Program& program_;
  TypeStore& types_;
  Span site_;
};

bool IsComparison(ast::BinaryOp op);
bool IsShift(ast::BinaryOp op);

}  // namespace refract::check
