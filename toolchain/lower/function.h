// The body of one function.

#pragma once

#include "toolchain/lower/unit.h"

namespace refract::lower {

class DebugInfo;

/// Fills in the declaration of `source`. `debug_info` may be null.
void LowerBody(Unit& unit, const mir::Function& source, DebugInfo* debug_info);

}  // namespace refract::lower
