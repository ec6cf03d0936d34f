#include "toolchain/check/evaluate.h"

#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/body/check_function.h"
#include "toolchain/check/body/tree_builder.h"
#include "toolchain/check/exact.h"

namespace refract::check {
namespace {

using ast::BinaryOp;
using llvm::APInt;

/// Nodes under evaluation at once, over all calls. It bounds the stack.
constexpr unsigned kNodeDepth = 200'000;

bool IsSigned(const Type* type) {
  return type->IsPlainEnum() ? type->members.representation->is_signed
                             : type->is_signed;
}

bool IsExact(const Type* type) {
  return type->IsScalar() && !type->Is(TypeKind::kFloat) &&
         !type->Is(TypeKind::kPtr);
}

bool Holds(BinaryOp op, int order) {
  switch (op) {
    case BinaryOp::kEqual:
      return order == 0;
    case BinaryOp::kNotEqual:
      return order != 0;
    case BinaryOp::kLess:
      return order < 0;
    case BinaryOp::kLessEqual:
      return order <= 0;
    case BinaryOp::kGreater:
      return order > 0;
    default:
      return order >= 0;
  }
}

APInt Truth(bool value) { return exact::Of(value ? 1 : 0); }

class Evaluator {
 public:
  Evaluator(Context& context, Span span, llvm::StringRef what)
      : context_(context), span_(span), what_(what) {}

  std::optional<APInt> Run(const Expr* expr) {
    APInt value = Eval(expr);
    return IsRunning() ? std::optional(value) : std::nullopt;
  }

 private:
  /// Why evaluation is unwinding. Results mean nothing unless it is running.
  enum class State : uint8_t { kRunning, kBreak, kContinue, kReturn, kFailed };
  using Frame = llvm::DenseMap<const Variable*, APInt>;

  bool IsRunning() const { return state_ == State::kRunning; }

  void Stop(const Expr* at, const std::string& reason) {
    if (std::exchange(state_, State::kFailed) == State::kFailed) return;
    Diagnostic& error = context_.Error(
        span_, "{0} cannot be computed while compiling: {1}", what_, reason);
    if (calls_ > 0) error.Note(at->span, "that happens here");
  }

  APInt Fail(const Expr* at, const std::string& reason) {
    Stop(at, reason);
    return exact::Of(0);
  }

  /// Stops for a reason that has been reported.
  APInt Abort() {
    state_ = State::kFailed;
    return exact::Of(0);
  }

  bool Spend(const Expr* at, uint64_t steps) {
    steps_ += steps;
    if (steps_ > limits::kConstSteps) {
      Stop(at, llvm::formatv("it takes over {0} steps", limits::kConstSteps));
    }
    return IsRunning();
  }

  APInt Fitted(const Expr* at, APInt value, const Type* type) {
    if (IsRunning() && type->Is(TypeKind::kInt) && !exact::Fits(value, type)) {
      return Fail(at, llvm::formatv("{0} does not fit `{1}`",
                                    exact::Text(value), NameOf(type)));
    }
    return value;
  }

  APInt Eval(const Expr* expr) {
    llvm::SaveAndRestore depth(depth_, depth_ + 1);
    if (!Spend(expr, 1)) return exact::Of(0);
    if (depth_ > kNodeDepth) return Fail(expr, "it nests too deeply");
    if (expr->type->IsError()) return Abort();
    if (!IsExact(expr->type) && !expr->type->Is(TypeKind::kVoid)) {
      return Fail(expr,
                  llvm::formatv("it works with `{0}`", NameOf(expr->type)));
    }
    switch (expr->kind) {
      case ExprKind::kConstant:
        return exact::Of(*llvm::cast<ConstantExpr>(expr)->bits,
                         IsSigned(expr->type));
      case ExprKind::kLocal:
        return EvalLocal(*llvm::cast<LocalExpr>(expr));
      case ExprKind::kGlobal:
        return Fail(expr,
                    llvm::formatv("it reads the variable `{0}`",
                                  llvm::cast<GlobalExpr>(expr)->global->name));
      case ExprKind::kOperation:
        return EvalOperation(*llvm::cast<OperationExpr>(expr));
      case ExprKind::kCall:
        return EvalCall(*llvm::cast<CallExpr>(expr));
      case ExprKind::kBlock: {
        const auto& block = *llvm::cast<BlockExpr>(expr);
        for (const Expr* statement : block.statements) {
          Perform(statement);
          if (!IsRunning()) break;
        }
        return EvalIfPresent(block.value);
      }
      case ExprKind::kIf: {
        const auto& choice = *llvm::cast<IfExpr>(expr);
        return EvalIfPresent(Eval(choice.condition).isZero() ? choice.otherwise
                                                             : choice.then);
      }
      default:
        Execute(expr);
        return exact::Of(0);
    }
  }

  void Perform(const Expr* expr) { std::ignore = Eval(expr); }

  APInt EvalIfPresent(const Expr* expr) {
    return expr ? Eval(expr) : exact::Of(0);
  }

  void Execute(const Expr* expr) {
    if (const auto* let = llvm::dyn_cast<LetExpr>(expr)) {
      frame_.erase(let->variable);
      if (let->value) Assign(let->variable, let->value);
    } else if (const auto* loop = llvm::dyn_cast<LoopExpr>(expr)) {
      loop->counter ? Count(*loop) : Repeat(*loop);
    } else if (const auto* jump = llvm::dyn_cast<JumpExpr>(expr)) {
      state_ = jump->is_break ? State::kBreak : State::kContinue;
      target_ = jump->loop;
    } else if (const auto* leave = llvm::dyn_cast<ReturnExpr>(expr)) {
      APInt value = EvalIfPresent(leave->value);
      if (leave->value) result_ = Fitted(leave, value, leave->value->type);
      if (IsRunning()) state_ = State::kReturn;
    } else if (const auto* assign = llvm::dyn_cast<AssignExpr>(expr);
               assign && llvm::isa<LocalExpr>(assign->target)) {
      Assign(llvm::cast<LocalExpr>(assign->target)->variable, assign->value);
    } else {
      Stop(expr, "it needs the running program");
    }
  }

  void Assign(const Variable* variable, const Expr* expr) {
    APInt value = Eval(expr);
    frame_[variable] =
        variable->is_annotated ? Fitted(expr, value, variable->type) : value;
  }

  APInt EvalLocal(const LocalExpr& local) {
    auto known = frame_.find(local.variable);
    if (known == frame_.end()) {
      return Fail(&local, llvm::formatv("it reads the variable `{0}`",
                                        local.variable->name));
    }
    return known->second;
  }

  APInt EvalOperation(const OperationExpr& node) {
    const Type* type = node.type;
    switch (node.operation) {
      case Operation::kBinary:
        return EvalBinary(node);
      case Operation::kNegate:
        return exact::Negate(Eval(node.operands[0]));
      case Operation::kNot: {
        APInt value = Eval(node.operands[0]);
        if (type->Is(TypeKind::kBool)) return Truth(value.isZero());
        return exact::Apply(BinaryOp::kSubtract,
                            type->is_signed ? exact::Of(-1) : exact::Max(type),
                            value);
      }
      case Operation::kAlias:
      case Operation::kConvert: {
        APInt value = Eval(node.operands[0]);
        if (type->IsPlainEnum()) return value;
        return exact::Of(value.sextOrTrunc(type->size), type->is_signed);
      }
      default:
        return Fail(&node, node.flow == Flow::kContinues
                               ? "it needs the running program"
                               : "it stops the program");
    }
  }

  APInt EvalBinary(const OperationExpr& node) {
    BinaryOp op = node.binary;
    APInt left = Eval(node.operands[0]);
    if (op == BinaryOp::kAnd || op == BinaryOp::kOr) {
      return left.isZero() == (op == BinaryOp::kAnd) ? left
                                                     : Eval(node.operands[1]);
    }
    APInt right = Eval(node.operands[1]);
    // Long numbers cost what long multiplication of them does.
    uint64_t words = uint64_t{left.getNumWords()} * right.getNumWords();
    if (!Spend(&node, words - 1)) return left;
    if (IsComparison(op)) return Truth(Holds(op, exact::Compare(left, right)));
    if ((op == BinaryOp::kDivide || op == BinaryOp::kRemainder) &&
        right.isZero()) {
      return Fail(&node, "it divides by zero");
    }
    if (IsShift(op)) {
      if (right.isNegative() || right.ugt(limits::kIntegerBits)) {
        return Fail(&node, "it shifts by " + exact::Text(right));
      }
      if (!Spend(&node, right.getZExtValue() / APInt::APINT_BITS_PER_WORD)) {
        return left;
      }
    }
    return exact::Apply(op, left, right);
  }

  APInt EvalCall(const CallExpr& call) {
    Instance& callee = *call.callee;
    if (!callee.markers.is_const) {
      return Fail(&call,
                  llvm::formatv("`{0}` is not a `const fn`", callee.name));
    }
    Frame frame;
    for (auto [param, arg] : llvm::zip(callee.params, call.args)) {
      frame[param] = Fitted(arg, Eval(arg), param->type);
    }
    if (!IsRunning()) return exact::Of(0);
    CheckFunctionBody(context_, callee);
    if (callee.progress != Progress::kDone) {
      return Fail(&call, llvm::formatv("`{0}` depends on it", callee.name));
    }
    if (!callee.body) return Abort();
    if (calls_ >= limits::kConstCallDepth) {
      return Fail(&call, llvm::formatv("calls nest over {0} deep",
                                       limits::kConstCallDepth));
    }
    llvm::SaveAndRestore calls(calls_, calls_ + 1);
    std::swap(frame, frame_);
    Perform(callee.body);
    std::swap(frame, frame_);
    if (state_ == State::kReturn) state_ = State::kRunning;
    return result_;
  }

  /// Runs the body once. False if the loop ends.
  bool RunPass(const LoopExpr& loop) {
    Perform(loop.body);
    if (IsRunning()) return true;
    bool is_jump = state_ == State::kBreak || state_ == State::kContinue;
    if (!is_jump || target_ != &loop) return false;
    return std::exchange(state_, State::kRunning) == State::kContinue;
  }

  void Repeat(const LoopExpr& loop) {
    while (RunPass(loop)) {
    }
  }

  void Count(const LoopExpr& loop) {
    APInt at = Eval(loop.start);
    APInt end = Eval(loop.end);
    APInt step = loop.step ? Eval(loop.step) : exact::Of(1);
    if (!IsRunning()) return;
    if (!step.isStrictlyPositive()) {
      Stop(loop.step, "a `step` must be positive, found " + exact::Text(step));
      return;
    }
    bool is_downward = !loop.only_upward && exact::Compare(at, end) > 0;
    if (is_downward) step = exact::Negate(step);
    for (;; at = exact::Add(at, step)) {
      int left =
          is_downward ? exact::Compare(at, end) : exact::Compare(end, at);
      if (left < 0 || (left == 0 && !loop.inclusive)) return;
      frame_[loop.counter] = at;
      if (!RunPass(loop)) return;
    }
  }

  Context& context_;
  Span span_;
  llvm::StringRef what_;
  State state_ = State::kRunning;
  const LoopExpr* target_ = nullptr;
  APInt result_ = exact::Of(0);
  Frame frame_;
  uint64_t steps_ = 0;
  unsigned calls_ = 0;
  unsigned depth_ = 0;
};

}  // namespace

std::optional<APInt> Evaluate(Context& context, const Expr* expr,
                              llvm::StringRef what) {
  return Evaluator(context, expr->span, what).Run(expr);
}

std::optional<APInt> FoldArithmetic(const Expr* expr) {
  if (!expr->type->Is(TypeKind::kInt)) return std::nullopt;
  if (const auto* constant = llvm::dyn_cast<ConstantExpr>(expr)) {
    return exact::Of(*constant->bits, expr->type->is_signed);
  }
  const auto* node = llvm::dyn_cast<OperationExpr>(expr);
  if (!node || node->operation != Operation::kBinary ||
      node->binary > BinaryOp::kMultiply) {
    return std::nullopt;
  }
  std::optional<APInt> right = FoldArithmetic(node->operands[1]);
  std::optional<APInt> left = right ? FoldArithmetic(node->operands[0]) : right;
  if (!left || !right) return std::nullopt;
  APInt value = exact::Apply(node->binary, *left, *right);
  return exact::Fits(value, expr->type) ? std::optional(value) : std::nullopt;
}

}  // namespace refract::check
