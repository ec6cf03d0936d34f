// Inlines the small functions that give a reference, such as `items.last`.
//
// A result is owned, so a call of one costs a retain and a release, which LLVM
// cannot cancel even after it has inlined the call. Inlined before the counts
// are placed, the result is an ordinary read that can be borrowed. A function
// that nothing else can call is left with no body.

#pragma once

#include "toolchain/mir/call_graph.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

void InlineAccessors(Module& module, const CallGraph& graph);

}  // namespace refract::mir
