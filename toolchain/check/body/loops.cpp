#include "toolchain/check/body/loops.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/branches.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/indexing.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/statements.h"
#include "toolchain/check/calls/apply.h"

namespace refract::check {
namespace {

/// The scope of a loop's variables, and the target of its jumps.
class OpenLoop {
 public:
  OpenLoop(Body& body, const ast::Name& label, Span span)
      : body_(body),
        scope_(body),
        label_(label),
        node_(body.make.New<LoopExpr>(body.types.Void(), span)) {}

  LoopExpr& node() { return *node_; }
  bool has_break() const { return has_break_; }

  /// Counts the `Int`s from zero up to `end`, and gives a read of the counter.
  Expr* CountTo(Expr* end) {
    node_->counter =
        body_.NewVariable({.span = node_->span}, body_.types.Int());
    node_->start = body_.make.Int(0, node_->span);
    node_->end = end;
    node_->only_upward = true;
    return body_.make.Local(node_->counter, node_->span);
  }

  /// Declares a variable of the loop, which each pass starts by binding.
  void Bind(const ast::Name& name, Expr* value) {
    Variable* variable = body_.NewVariable(name, value->type);
    variable->ownership = OwnershipFrom(value);
    variable->is_changeable = false;
    variable->views_frame = ViewsFrame(value);
    bindings_.push_back(body_.make.Let(variable, value, name.span));
    body_.Declare(variable);
  }

  /// The bindings, then the body. With `is_unrolled` no jump may name the loop.
  Expr* CheckPass(const ast::Block& syntax, bool is_unrolled = false) {
    if (!label_.text.empty() &&
        llvm::any_of(body_.loops, [&](const Loop& loop) {
          return loop.label == label_.text;
        })) {
      body_.context.Error(label_.span,
                          "a loop around this one has the label `{0}` too",
                          label_.text);
    }
    body_.loops.push_back({label_.text, is_unrolled ? nullptr : node_});
    bindings_.push_back(CheckBlock(body_, syntax));
    has_break_ = body_.loops.back().has_break;
    body_.loops.pop_back();
    if (bindings_.size() == 1) return bindings_.front();
    BlockExpr* pass = body_.make.Block(bindings_, nullptr, syntax.span);
    pass->is_scope = true;
    return pass;
  }

  Expr* Close(const ast::Block& syntax) {
    node_->body = CheckPass(syntax);
    return node_;
  }

  Expr* CloseWhile(const Condition& condition, const ast::Block& syntax) {
    node_->body = MakeBranch(
        body_, body_.types.Void(), condition, CheckPass(syntax),
        body_.make.Jump(node_, /*is_break=*/true, node_->span), node_->span);
    return node_;
  }

 private:
  Body& body_;
  Body::Scope scope_;
  const ast::Name& label_;
  LoopExpr* node_;
  Statements bindings_;
  bool has_break_ = false;
};

bool IsLiteral(const ast::Expr& syntax, llvm::StringRef digits) {
  const auto* literal = llvm::dyn_cast<ast::IntExpr>(&syntax);
  return literal && literal->digits == digits;
}

/// `0..n - 1` is meant to visit nothing when `n` is 0, and visits 0 and -1.
void WarnOfInclusiveCount(Body& body, const ast::ForStmt& syntax) {
  const auto* end =
      llvm::dyn_cast<ast::BinaryExpr>(&WithoutParens(*syntax.end));
  if (syntax.inclusive && IsLiteral(*syntax.source, "0") && end &&
      end->op == ast::BinaryOp::kSubtract && IsLiteral(*end->right, "1")) {
    body.context
        .Report(Severity::kWarning, kWarningCode,
                syntax.source->span.To(end->span),
                "`0..n - 1` counts down to -1 when `n` is 0")
        .Note({}, "write `0..<n`");
  }
}

Expr* CheckStep(Body& body, const ast::Expr& syntax, const Type* counter) {
  Expr* step = CheckValue(body, syntax, counter);
  if (!step->type->Is(TypeKind::kInt) && !step->type->IsError()) {
    return body.Fail(step->span, "a `step` must be an integer, found `{0}`",
                     step->type);
  }
  const auto* constant = llvm::dyn_cast<ConstantExpr>(step);
  if (!constant || !AsNumberLiteral(syntax)) return step;
  if (constant->bits->isZero() ||
      (step->type->is_signed && constant->bits->isNegative())) {
    body.context.Error(step->span, "a `step` must be positive")
        .Note({}, "a range counts down when its start is above its end");
  }
  return step;
}

Expr* CheckRange(Body& body, const ast::ForStmt& syntax) {
  WarnOfInclusiveCount(body, syntax);
  if (!syntax.second.text.empty()) {
    body.context.Error(syntax.second.span,
                       "a range gives one value, not a pair");
  }
  OpenLoop loop(body, syntax.label, syntax.span);
  LoopExpr& node = loop.node();
  if (OpennessOf(body.context, *syntax.source) >
      OpennessOf(body.context, *syntax.end)) {
    node.end = CheckValue(body, *syntax.end);
    node.start = CheckAs(body, *syntax.source, node.end->type);
  } else {
    node.start = CheckValue(body, *syntax.source);
    node.end = CheckAs(body, *syntax.end, node.start->type);
  }
  const Type* type = node.start->type;
  if (!type->Is(TypeKind::kInt) && !type->IsError()) {
    type = body.Fail(node.start->span,
                     "a range's bounds must be integers, found `{0}`", type)
               ->type;
  }
  if (syntax.step) node.step = CheckStep(body, *syntax.step, type);
  node.inclusive = syntax.inclusive;
  node.counter = body.NewVariable(syntax.first, type);
  body.Declare(node.counter);
  if (!syntax.second.text.empty()) {
    body.Declare(body.NewVariable(syntax.second, body.types.Error()));
  }
  return loop.Close(*syntax.body);
}

/// One copy of the body for each argument, or each group, of a pack.
Expr* Unroll(Body& body, const ast::ForStmt& syntax, const Local& pack) {
  bool by_groups = pack.sequence && !pack.is_group;
  size_t width = by_groups ? EntriesOf(body.context, *pack.sequence).size() : 1;
  bool is_pair = !syntax.second.text.empty();
  Statements passes;
  for (size_t first = 0; first < pack.elements.size(); first += width) {
    OpenLoop loop(body, syntax.label, syntax.span);
    if (is_pair) {
      loop.Bind(syntax.first, body.make.Int(static_cast<int64_t>(first / width),
                                            syntax.span));
    }
    Local each = {.name = (is_pair ? syntax.second : syntax.first).text};
    if (by_groups) {
      each.is_pack = each.is_group = true;
      each.elements = pack.elements.slice(first, width);
      each.sequence = pack.sequence;
    } else {
      each.variable = pack.elements[first];
    }
    body.Declare(each);
    passes.push_back(loop.CheckPass(*syntax.body, /*is_unrolled=*/true));
  }
  Expr* unrolled = body.make.Block(passes, nullptr, syntax.span);
  unrolled->flow = Flow::kContinues;
  return unrolled;
}

/// Binds two names to `first` and `second`, or a lone one to `second`.
void BindNames(OpenLoop& loop, const ast::ForStmt& syntax, Expr* first,
               Expr* second) {
  if (syntax.second.text.empty()) {
    loop.Bind(syntax.first, second);
    return;
  }
  loop.Bind(syntax.first, first);
  loop.Bind(syntax.second, second);
}

Expr* RefusePair(Body& body, const ast::ForStmt& syntax, const Type* type) {
  if (syntax.second.text.empty()) return nullptr;
  return body.Fail(syntax.second.span, "`{0}` gives one value, not a pair",
                   type);
}

Expr* WalkSequence(Body& body, const ast::ForStmt& syntax, Expr* source) {
  const Type* type = source->type;
  Span span = syntax.source->span;
  Builtin length = type->Is(TypeKind::kString) ? Builtin::kStringLength
                   : type->Is(TypeKind::kVec)  ? Builtin::kVecLength
                   : type->Is(TypeKind::kView) ? Builtin::kViewLength
                                               : Builtin::kSliceLength;
  OpenLoop loop(body, syntax.label, syntax.span);
  Expr* index = loop.CountTo(
      body.make.CallBuiltin(length, body.types.Int(), source, span));
  BindNames(loop, syntax, index,
            type->Is(TypeKind::kString)
                ? body.make.CallBuiltin(Builtin::kStringByte, body.types.Char(),
                                        {source, index}, span)
                : MakeIndex(body, source, Argument(index), span));
  return loop.Close(*syntax.body);
}

Expr* WalkKeys(Body& body, const ast::ForStmt& syntax, Expr* source) {
  Span span = syntax.source->span;
  OpenLoop loop(body, syntax.label, syntax.span);
  Expr* index = loop.CountTo(CallLibrary(body, "count", source, span));
  loop.Bind(syntax.first, CallLibrary(body, "keyAt", {source, index}, span));
  if (!syntax.second.text.empty()) {
    loop.Bind(syntax.second,
              IsLibraryType(source->type, "HashMap")
                  ? CallLibrary(body, "valueAt", {source, index}, span)
                  : RefusePair(body, syntax, source->type));
  }
  return loop.Close(*syntax.body);
}

Expr* WalkIterator(Body& body, const ast::ForStmt& syntax, Expr* source,
                   const Impl& impl) {
  Span span = syntax.source->span;
  OpenLoop loop(body, syntax.label, syntax.span);
  Expr* has_next = Coerce(body, CallImpl(body, impl, "hasNext", source, span),
                          body.types.Bool());
  BindNames(loop, syntax, RefusePair(body, syntax, source->type),
            CallImpl(body, impl, "next", source, span));
  return loop.CloseWhile({.test = has_next}, *syntax.body);
}

Expr* WalkChannel(Body& body, const ast::ForStmt& syntax, Expr* channel) {
  Span span = syntax.source->span;
  OpenLoop loop(body, syntax.label, syntax.span);
  Expr* has_message = CallLibrary(body, "lockMessage", channel, span);
  BindNames(loop, syntax, RefusePair(body, syntax, channel->type),
            CallLibrary(body, "takeLockedMessage", channel, span));
  return loop.CloseWhile({.test = has_message}, *syntax.body);
}

Expr* WalkCollection(Body& body, const ast::ForStmt& syntax,
                     Statements& before) {
  Expr* source = ViewOf(body, CheckValue(body, *syntax.source));
  const Type* type = source->type;
  if (type->Is(TypeKind::kString) || type->Is(TypeKind::kVec) ||
      type->Is(TypeKind::kSlice) || type->Is(TypeKind::kView)) {
    return WalkSequence(body, syntax, body.Hold(source, before));
  }
  if (IsLibraryType(type, "Channel")) {
    return WalkChannel(body, syntax, body.Hold(source, before));
  }
  if (IsLibraryType(type, "HashMap") || IsLibraryType(type, "HashSet")) {
    return WalkKeys(body, syntax, body.Hold(source, before));
  }
  if (!type->IsError()) {
    if (const Impl* impl = FindSyntaxImpl(body.context, type, "Iterator")) {
      if (!llvm::isa<LocalExpr, GlobalExpr>(source)) {
        source = body.Hold(source, before);
        if (auto* held = llvm::dyn_cast<LocalExpr>(source)) {
          held->variable->is_changeable = true;
        }
      }
      return WalkIterator(body, syntax, source, *impl);
    }
    source = body.Fail(source->span,
                       "`for` cannot walk `{0}`, which is neither a collection "
                       "nor an `Iterator`",
                       type);
  }
  OpenLoop loop(body, syntax.label, syntax.span);
  BindNames(loop, syntax, source, source);
  return loop.Close(*syntax.body);
}

}  // namespace

Expr* CheckWhile(Body& body, const ast::WhileStmt& syntax) {
  OpenLoop loop(body, syntax.label, syntax.span);
  return loop.CloseWhile(
      CheckCondition(body, syntax.pattern, *syntax.condition), *syntax.body);
}

Expr* CheckLoop(Body& body, const ast::LoopStmt& syntax) {
  OpenLoop loop(body, syntax.label, syntax.span);
  Expr* node = loop.Close(*syntax.body);
  if (!loop.has_break()) node->flow = Flow::kLeaves;
  return node;
}

Expr* CheckRepeat(Body& body, const ast::RepeatStmt& syntax) {
  OpenLoop loop(body, syntax.label, syntax.span);
  loop.CountTo(CheckAs(body, *syntax.count, body.types.Int()));
  return loop.Close(*syntax.body);
}

Expr* CheckFor(Body& body, const ast::ForStmt& syntax) {
  if (syntax.end) return CheckRange(body, syntax);
  if (syntax.step) {
    body.context.Error(syntax.step->span, "only a range takes a `step`");
  }
  if (const Local* pack = FindPack(body, *syntax.source)) {
    return Unroll(body, syntax, *pack);
  }
  Statements statements;
  Expr* loop = WalkCollection(body, syntax, statements);
  statements.push_back(loop);
  return body.make.Block(statements, nullptr, syntax.span);
}

Expr* CheckJump(Body& body, const ast::Name& label, bool is_break, Span span) {
  llvm::StringRef word = is_break ? "break" : "continue";
  for (Loop& loop : llvm::reverse(body.loops)) {
    loop.has_break |= is_break;
    if (!label.text.empty() && loop.label != label.text) continue;
    if (loop.node) return body.make.Jump(loop.node, is_break, span);
    return body.Fail(span, "a loop over a pack is unrolled, so it has no `{0}`",
                     word);
  }
  if (label.text.empty() || body.loops.empty()) {
    return body.Fail(span, "`{0}` is outside a loop", word);
  }
  return body.Fail(label.span, "no loop around this has the label `{0}`",
                   label.text);
}

}  // namespace refract::check
