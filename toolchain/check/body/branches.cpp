#include "toolchain/check/body/branches.h"

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/patterns.h"
#include "toolchain/check/body/statements.h"
#include "toolchain/check/members.h"

namespace refract::check {
namespace {

/// The most variants that an error names as missing.
constexpr size_t kShownVariants = 8;

/// Gives the branches of a value one type: the hint if the first branch fits
/// it, and otherwise that branch's own. A branch that leaves has no say.
class BranchValues {
 public:
  BranchValues(Body& body, const Type* hint) : body_(body), hint_(hint) {}

  Expr* Check(const ast::Expr& syntax) {
    Expr* value = CheckExpr(body_, syntax, type_ ? type_ : hint_);
    if (value->flow != Flow::kContinues) return value;
    if (!type_) {
      bool fits = hint_ && CoercionCost(body_.context, value, hint_);
      type_ = fits ? hint_ : value->type;
    }
    return Coerce(body_, value, type_);
  }

  const Type* type() const { return type_ ? type_ : body_.types.Void(); }

 private:
  Body& body_;
  const Type* hint_;
  const Type* type_ = nullptr;
};

/// Which values the arms of a `match` have taken care of so far.
class Coverage {
 public:
  Coverage(Body& body, const Type* subject)
      : body_(body),
        subject_(subject),
        variants_(MembersOf(body.context, subject).variants),
        is_covered_(subject->Is(TypeKind::kBool) ? 2 : variants_.size()),
        has_error_(subject->IsError()) {}

  void Add(const ast::Arm& arm, const PatternTree& pattern) {
    Span span = arm.pattern->span;
    if (has_wildcard_) {
      body_.context.Error(span, "this arm follows `_`, so it never runs");
    }
    has_error_ |= pattern.has_error;
    if (arm.guard || pattern.is_refined) {
      is_refined_ = true;
    } else if (!pattern.test) {
      has_wildcard_ = true;
    } else if (pattern.variant) {
      if (is_covered_[*pattern.variant] && !subject_->IsPlainEnum()) {
        body_.context.Error(span, "an earlier arm already takes `{0}`",
                            variants_[*pattern.variant].name);
      }
      is_covered_[*pattern.variant] = true;
    } else if (const auto* value =
                   llvm::dyn_cast<ast::ValuePattern>(arm.pattern);
               value && subject_->Is(TypeKind::kBool)) {
      if (const auto* literal = llvm::dyn_cast<ast::BoolExpr>(value->value)) {
        is_covered_[literal->value ? 1 : 0] = true;
      }
    }
  }

  /// Reports what is missing, and answers whether the `match` counts as total.
  bool Finish(bool is_value, Span span) {
    if (has_wildcard_ || has_error_) return true;
    if (subject_->decl && subject_->decl->is_vector) {
      body_.context.Error(span, "a `match` on `{0}` must end in `_`", subject_);
      return true;
    }
    if (!is_covered_.empty() && !llvm::is_contained(is_covered_, false)) {
      return true;
    }
    if (is_refined_) {
      body_.context.Error(span,
                          "a `match` with a guard, a range, a string or a "
                          "nested pattern must end in `_`");
    } else if (!variants_.empty() && (is_value || !subject_->IsPlainEnum())) {
      body_.context.Error(span, "this `match` does not cover {0}", Missing());
    } else if (is_value) {
      body_.context.Error(span, "a `match` that gives a value must end in `_`");
    } else {
      return false;
    }
    return true;
  }

 private:
  std::string Missing() const {
    std::vector<std::string> names;
    for (auto [variant, is_covered] : llvm::zip(variants_, is_covered_)) {
      if (is_covered) continue;
      names.push_back(
          llvm::formatv("`{0}.{1}`", subject_->decl->name, variant.name));
    }
    if (names.size() > kShownVariants) {
      names[kShownVariants] =
          llvm::formatv("and {0} more", names.size() - kShownVariants);
      names.resize(kShownVariants + 1);
    }
    return llvm::join(names, ", ");
  }

  Body& body_;
  const Type* subject_;
  const std::vector<Variant>& variants_;
  std::vector<bool> is_covered_;
  bool has_wildcard_ = false;
  bool is_refined_ = false;
  bool has_error_;
};

/// A condition does not read through a pointer: it would look like C's test for
/// null.
Expr* CheckTest(Body& body, const ast::Expr& syntax) {
  Expr* test = CheckExpr(body, syntax, body.types.Bool());
  if (!test->type->IsTypedPointer())
    return Coerce(body, test, body.types.Bool());
  body.context.Error(test->span, "a pointer cannot be a condition")
      .Note({}, "`{0}` is never null; `load()` gives what it points at",
            NameOf(test->type));
  return body.make.Error(test->span);
}

struct CheckedArm {
  /// Its test is null if the arm always runs.
  Condition condition;
  Expr* body = nullptr;
};

Condition CheckArmHead(Body& body, const ast::Arm& arm, Expr* subject,
                       Coverage& coverage) {
  PatternTree pattern = CheckArmPattern(body, *arm.pattern, subject);
  coverage.Add(arm, pattern);
  DeclareBindings(body, pattern);
  if (!arm.guard) return {.test = pattern.test, .bindings = pattern.bindings};
  Expr* guard = body.make.After(pattern.bindings, CheckTest(body, *arm.guard));
  return {.test = pattern.test
                      ? body.make.Binary(ast::BinaryOp::kAnd, pattern.test,
                                         guard, guard->span)
                      : guard};
}

/// `statements`, then `last`, which may have no value.
Expr* Sequence(Body& body, Statements statements, Expr* last) {
  if (statements.empty() || !last->type->Is(TypeKind::kVoid)) {
    return body.make.After(statements, last);
  }
  statements.push_back(last);
  return body.make.Block(statements, nullptr, last->span);
}

/// `values` is null for a statement.
Expr* CheckArms(Body& body, const ast::Expr& subject_syntax,
                ast::List<ast::Arm> syntax, BranchValues* values, Span span) {
  Statements setup;
  Expr* subject = CheckValue(body, subject_syntax);
  if (subject->type->Is(TypeKind::kOptional)) {
    subject = body.Fail(subject->span,
                        "an optional cannot be matched; open it with `if let`");
  }
  subject = body.Hold(subject, setup);

  Coverage coverage(body, subject->type);
  std::vector<CheckedArm> arms;
  for (const ast::Arm& arm : syntax) {
    Body::Scope scope(body);
    Condition head = CheckArmHead(body, arm, subject, coverage);
    arms.push_back({head, values ? values->Check(*arm.value)
                                 : CheckBlock(body, *arm.body)});
  }

  const Type* type = values ? values->type() : body.types.Void();
  if (type->IsError()) return body.make.Error(span);
  Expr* chain = coverage.Finish(values, span)
                    ? body.make.Stop(Operation::kUnreachable, {}, span)
                    : body.make.Block({}, nullptr, span);
  for (const auto& [condition, then] : llvm::reverse(arms)) {
    chain = condition.test
                ? MakeBranch(body, type, condition, then, chain, then->span)
                : Sequence(body, condition.bindings, then);
  }
  Expr* whole = Sequence(body, setup, chain);
  whole->span = span;
  whole->flow = std::min(whole->flow, Flow::kLeavesQuietly);
  return whole;
}

}  // namespace

Condition CheckCondition(Body& body, const ast::Pattern* pattern,
                         const ast::Expr& syntax) {
  if (!pattern) return {.test = CheckTest(body, syntax)};
  Condition condition;
  Expr* subject = body.Hold(CheckValue(body, syntax), condition.setup);
  PatternTree tree = CheckLetPattern(body, *pattern, subject);
  DeclareBindings(body, tree);
  condition.test = tree.test;
  condition.bindings = tree.bindings;
  return condition;
}

Expr* MakeBranch(Body& body, const Type* type, const Condition& condition,
                 Expr* then, Expr* otherwise, Span span) {
  if (type->IsError()) return body.make.Error(span);
  return Sequence(body, condition.setup,
                  body.make.IfValue(type, condition.test,
                                    Sequence(body, condition.bindings, then),
                                    otherwise, span));
}

Expr* CheckIf(Body& body, const ast::IfStmt& syntax) {
  Condition condition;
  Expr* then = nullptr;
  {
    Body::Scope scope(body);
    condition = CheckCondition(body, syntax.pattern, *syntax.condition);
    then = CheckBlock(body, *syntax.then);
  }
  Expr* otherwise = nullptr;
  if (const auto* next =
          llvm::dyn_cast_if_present<ast::IfStmt>(syntax.otherwise)) {
    otherwise = CheckIf(body, *next);
  } else if (syntax.otherwise) {
    otherwise = CheckBlock(body, *llvm::cast<ast::Block>(syntax.otherwise));
  }
  return MakeBranch(body, body.types.Void(), condition, then, otherwise,
                    syntax.span);
}

Expr* CheckIfValue(Body& body, const ast::IfExpr& syntax, const Type* hint) {
  BranchValues values(body, hint);
  Condition condition;
  Expr* then = nullptr;
  {
    Body::Scope scope(body);
    condition = CheckCondition(body, syntax.pattern, *syntax.condition);
    then = values.Check(*syntax.then_value);
  }
  Expr* otherwise = values.Check(*syntax.else_value);
  return MakeBranch(body, values.type(), condition, then, otherwise,
                    syntax.span);
}

Expr* CheckMatch(Body& body, const ast::MatchStmt& syntax) {
  return CheckArms(body, *syntax.subject, syntax.arms, nullptr, syntax.span);
}

Expr* CheckMatchValue(Body& body, const ast::MatchExpr& syntax,
                      const Type* hint) {
  BranchValues values(body, hint);
  return CheckArms(body, *syntax.subject, syntax.arms, &values, syntax.span);
}

}  // namespace refract::check
