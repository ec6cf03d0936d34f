#include "toolchain/mir/live_range.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace refract::mir {

// A search mostly moves backwards from block to block, so joining with the last
// segment keeps a long range from ever being held in pieces.
void LiveRange::Add(Segment segment) {
  if (!segments_.empty() && segment.last + 1 == segments_.back().first) {
    segments_.back().first = segment.first;
  } else {
    segments_.push_back(segment);
  }
}

void LiveRange::Normalise() {
  llvm::sort(segments_, [](const Segment& left, const Segment& right) {
    return left.first < right.first;
  });
  size_t count = 0;
  for (Segment segment : segments_) {
    Segment* previous = count > 0 ? &segments_[count - 1] : nullptr;
    if (previous && segment.first <= previous->last + 1) {
      previous->last = std::max(previous->last, segment.last);
    } else {
      segments_[count++] = segment;
    }
  }
  segments_.truncate(count);
}

bool LiveRange::Contains(Point point) const {
  const Segment* segment = llvm::partition_point(
      segments_, [&](const Segment& each) { return each.last < point; });
  return segment != segments_.end() && segment->first <= point;
}

bool LiveRange::ContainsAny(llvm::ArrayRef<Point> points) const {
  return llvm::any_of(segments_, [&](const Segment& segment) {
    const Point* point = llvm::lower_bound(points, segment.first);
    return point != points.end() && *point <= segment.last;
  });
}

Timeline::Timeline(const Function& function)
    : starts_(1, 0),
      predecessors_(PredecessorsOf(function)),
      visited_(function.blocks.size()) {
  for (const Block& block : function.blocks) {
    starts_.push_back(starts_.back() + (3 * (block.instrs.size() + 2)));
  }
}

BlockId Timeline::BlockOf(Point point) const {
  return llvm::upper_bound(starts_, point) - starts_.begin() - 1;
}

LiveRange Timeline::RangeOf(llvm::ArrayRef<Point> defs,
                            llvm::ArrayRef<Point> uses) {
  ++search_;
  LiveRange range;
  for (Point def : defs) range.Add({def, def});
  // The highest point comes first, and each is paired with its block.
  std::priority_queue<std::pair<Point, BlockId>> needed;
  for (Point use : uses) needed.emplace(use, BlockOf(use));

  while (!needed.empty()) {
    auto [last, block] = needed.top();
    needed.pop();
    const Point* later = llvm::upper_bound(defs, last);
    if (later != defs.begin() && later[-1] >= starts_[block]) {
      range.Add({later[-1], last});
      continue;
    }
    range.Add({starts_[block], last});
    for (BlockId from : predecessors_[block]) {
      if (std::exchange(visited_[from], search_) != search_) {
        needed.emplace(Exit(from).after(), from);
      }
    }
  }
  range.Normalise();
  return range;
}

}  // namespace refract::mir
