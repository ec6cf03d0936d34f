// Inlines the small functions that give a reference, such as `items.last`.
//
// A result is owned, so a call of one costs a retain and a release, which LLVM
// cannot cancel even after it has inlined the call. Inlined before the counts
// are placed, the result is an ordinary read that can be borrowed.

#pragma once

#include "toolchain/mir/mir.h"

namespace refract::mir {

void InlineAccessors(Module& module);

}  // namespace refract::mir
