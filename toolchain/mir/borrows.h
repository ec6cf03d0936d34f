// Decides which locals own their references, and how long each must live.
//
// A local that is copied or read from another, its lender, needs no count of
// its own if, for as long as it lives, the lender is not assigned and nothing
// may change the location that it was read from. The lender then lives at least
// as long. Releasing some other local is never a danger, since that destroys
// only what nothing else holds.

#pragma once

#include <vector>

#include "toolchain/mir/hazards.h"
#include "toolchain/mir/live_range.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

struct Lifetime {
  /// Whether the local holds a count wherever it is live.
  bool is_owned = false;
  /// Whether its references are immortal.
  bool is_static = false;
  /// The local whose references these are: itself, unless it is a borrowed
  /// copy of another.
  LocalId holder = kNoLocal;
  /// With the ranges of all that borrow from it.
  LiveRange range;
};

/// One lifetime for each local. That of an uncounted local is empty.
std::vector<Lifetime> FindLifetimes(const Function& function,
                                    const Hazards& hazards, Timeline& timeline);

}  // namespace refract::mir
