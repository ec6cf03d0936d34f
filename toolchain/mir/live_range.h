// Where in a function a value is still needed.
//
// The points of a function are numbered through its blocks in order. A block
// has a step for its entry, one for each instruction and one for its exit, and
// each step has three points: before, during and after it. The cost of a range
// is its own size, not the function's.

#pragma once

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "toolchain/mir/graph.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

using Point = uint32_t;
using Points = llvm::SmallVector<Point, 2>;

/// The three points of one step. An instruction takes over references before
/// it runs, reads the other operands during it, and gives its result after it.
struct Step {
  Point before = 0;
  Point during() const { return before + 1; }
  Point after() const { return before + 2; }

  static Step Of(Point point) { return {point - (point % 3)}; }
};

/// The points from `first` to `last`, both included.
struct Segment {
  Point first = 0;
  Point last = 0;
};

/// A set of points. After `Add`, it must be normalised before it is read.
class LiveRange {
 public:
  void Add(Segment segment);
  void Add(const LiveRange& other) { segments_.append(other.segments_); }
  /// Sorts the segments, and joins those that touch.
  void Normalise();

  bool Contains(Point point) const;
  /// `points` is sorted.
  bool ContainsAny(llvm::ArrayRef<Point> points) const;
  llvm::ArrayRef<Segment> segments() const { return segments_; }

 private:
  llvm::SmallVector<Segment, 1> segments_;
};

/// The points of a function, which must not change while this is in use.
class Timeline {
 public:
  explicit Timeline(const Function& function);

  Step Entry(BlockId block) const { return {starts_[block]}; }
  Step At(BlockId block, size_t instr) const {
    return {static_cast<Point>(starts_[block] + (3 * (instr + 1)))};
  }
  Step Exit(BlockId block) const { return {starts_[block + 1] - 3}; }
  BlockId BlockOf(Point point) const;
  const Predecessors& predecessors() const { return predecessors_; }

  /// The `defs`, and every point from which a use can be reached without
  /// passing one of them. `defs` is sorted.
  LiveRange RangeOf(llvm::ArrayRef<Point> defs, llvm::ArrayRef<Point> uses);

 private:
  /// Of each block, and then the end of the last.
  std::vector<Point> starts_;
  Predecessors predecessors_;
  /// For each block, the last search that found the value live at its end.
  std::vector<uint32_t> visited_;
  uint32_t search_ = 0;
};

}  // namespace refract::mir
