// Loops.
//
// A range counts down if its start is above its end, and often only the running
// program knows. A loop that tests its direction on every pass has no induction
// variable that LLVM can analyse. So an optimised build writes a small
// innermost loop twice, once for each direction.

#include <algorithm>

#include "toolchain/mir/body_builder.h"

namespace refract::mir {
namespace {

/// The most instructions in a body that is written twice.
constexpr size_t kLargestDoubledBody = 400;

const llvm::APInt* BitsOf(const check::Expr* expr) {
  const auto* constant = llvm::dyn_cast<check::ConstantExpr>(expr);
  return constant ? constant->bits : nullptr;
}

/// Whether the header alone shows that the loop never counts down.
bool OnlyRises(const check::LoopExpr& loop, bool is_signed) {
  if (loop.only_upward) return true;
  const llvm::APInt* start = BitsOf(loop.start);
  const llvm::APInt* end = BitsOf(loop.end);
  if (!start) return false;
  if (end) return is_signed ? start->sle(*end) : start->ule(*end);
  return !is_signed && start->isZero();
}

}  // namespace

void BodyBuilder::Loop(const check::LoopExpr& expr) {
  ++loop_count_;
  BlockId end = emit_.NewBlock();
  if (expr.counter) {
    Range range = {.loop = expr,
                   .type = types_.Of(expr.counter->type),
                   .start = Snapshot(expr.start),
                   .end = Snapshot(expr.end),
                   .step = Step(expr.step)};
    if (!emit_.IsReachable()) return;
    CountingLoop(range,
                 OnlyRises(expr, range.type->is_signed) ? Direction::kUp
                                                        : Direction::kEither,
                 end);
  } else {
    BlockId body = emit_.NewBlock();
    emit_.Jump(body);
    emit_.Start(body);
    LoopBody(expr, end);
    emit_.Jump(body);
  }
  emit_.Start(end);
}

void BodyBuilder::LoopBody(const check::LoopExpr& expr, BlockId end) {
  OpenLoop loop = {
      .next_pass = emit_.NewBlock(), .end = end, .kept_count = kept_.size()};
  loops_[&expr] = loop;
  Value(expr.body);
  EndKept(loop.kept_count);
  emit_.Jump(loop.next_pass);
  emit_.Start(loop.next_pass);
}

void BodyBuilder::Jump(const check::JumpExpr& expr) {
  OpenLoop loop = loops_.at(expr.loop);
  KeepAlive(loop.kept_count);
  emit_.Jump(expr.is_break ? loop.end : loop.next_pass);
}

LocalId BodyBuilder::Step(const check::Expr* step) {
  if (!step) return kNoLocal;
  const llvm::APInt* bits = BitsOf(step);
  const Type* type = TypeOf(step);
  bool is_positive =
      bits && (type->is_signed ? bits->isStrictlyPositive() : !bits->isZero());
  if (is_positive && bits->isOne()) return kNoLocal;
  LocalId value = Snapshot(step);
  if (!is_positive) {
    emit_.Check(Failure::kStep,
                {emit_.Compare(Op::kLess, emit_.Zero(type), value), value});
  }
  return value;
}

// The body comes first, since its size decides how the loop is entered.
void BodyBuilder::CountingLoop(const Range& range, Direction direction,
                               BlockId end) {
  LocalId counter = emit_.NewLocal(range.type, /*is_variable=*/true);
  emit_.Assign(counter, range.start);
  std::optional<BlockId> entry = emit_.Suspend();
  if (!entry) return;

  size_t loops_before = loop_count_;
  size_t instrs_before = emit_.instr_count();
  BlockId body = emit_.NewBlock();
  emit_.ExpectEdgeTo(body);
  emit_.Start(body);
  Bind(*range.loop.counter, counter);
  LoopBody(range.loop, end);

  bool is_doubled = direction == Direction::kEither &&
                    module_.options().optimize && loop_count_ == loops_before &&
                    emit_.instr_count() - instrs_before <= kLargestDoubledBody;
  if (is_doubled) direction = Direction::kUp;
  Advance(range, direction, counter, body, end);

  emit_.Start(*entry);
  BlockId skipped = is_doubled ? emit_.NewBlock() : end;
  Op reaches = range.loop.inclusive ? Op::kLessEqual : Op::kLess;
  if (direction == Direction::kUp) {
    emit_.Branch(emit_.Compare(reaches, range.start, range.end), body, skipped);
  } else if (direction == Direction::kDown) {
    emit_.Branch(emit_.Compare(reaches, range.end, range.start), body, skipped);
  } else {
    // Even a loop that always runs must not count as assigning a variable.
    emit_.Branch(range.loop.inclusive
                     ? emit_.Integer(types_.Bool(), 1)
                     : emit_.Compare(Op::kNotEqual, range.start, range.end),
                 body, skipped);
  }
  if (is_doubled) {
    emit_.Start(skipped);
    CountingLoop(range, Direction::kDown, end);
  }
}

// The test looks at the distance left rather than at the next value, which
// might not fit the counter's type.
void BodyBuilder::Advance(const Range& range, Direction direction,
                          LocalId counter, BlockId body, BlockId end) {
  if (!emit_.IsReachable()) return;
  if (direction == Direction::kEither) {
    BlockId up = emit_.NewBlock();
    BlockId down = emit_.NewBlock();
    BlockId again = emit_.NewBlock();
    emit_.Branch(emit_.Compare(Op::kLessEqual, range.start, range.end), up,
                 down);
    emit_.Start(up);
    Advance(range, Direction::kUp, counter, again, end);
    emit_.Start(down);
    Advance(range, Direction::kDown, counter, again, end);
    emit_.Start(again);
    emit_.Jump(body);
    return;
  }

  bool is_up = direction == Direction::kUp;
  bool is_unit = range.step == kNoLocal;
  LocalId low = is_up ? counter : range.end;
  LocalId high = is_up ? range.end : counter;
  auto move_on = [&] {
    LocalId step = is_unit ? emit_.Integer(range.type, 1)
                           : emit_.Convert(range.type, range.step);
    // In one signed bit, a step of one reads as minus one.
    Op add = is_unit && range.type->bits > 1 ? Op::kExactAdd : Op::kAdd;
    emit_.Assign(counter, emit_.Value(range.type, is_up ? add : Op::kSubtract,
                                      {counter, step}));
  };
  if (is_unit && !range.loop.inclusive) {
    move_on();
    emit_.Branch(emit_.Compare(Op::kLess, low, high), body, end);
    return;
  }

  LocalId has_room = kNoLocal;
  if (is_unit) {
    has_room = emit_.Compare(Op::kLess, low, high);
  } else {
    unsigned step_bits = emit_.function().locals[range.step].type->bits;
    const Type* wide =
        types_.Integer(std::max(range.type->bits, step_bits), false);
    LocalId distance = emit_.Value(range.type, Op::kSubtract, {high, low});
    distance = emit_.Convert(types_.Integer(range.type->bits, false), distance);
    distance = emit_.Convert(wide, distance);
    has_room = emit_.Compare(range.loop.inclusive ? Op::kLessEqual : Op::kLess,
                             emit_.Convert(wide, range.step), distance);
  }
  BlockId next = emit_.NewBlock();
  emit_.Branch(has_room, next, end);
  emit_.Start(next);
  move_on();
  emit_.Jump(body);
}

}  // namespace refract::mir
