// Adds the retains and releases to a function.
//
// A local that owns its references gives them up at its last use, by handing
// them to an instruction that takes them over or else by a release. A retain is
// needed only where references are taken over from a local that is borrowed or
// lives on, and where an owning local is read from memory.

#pragma once

#include "toolchain/mir/hazards.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

void PlaceCounts(Function& function, const Hazards& hazards);

}  // namespace refract::mir
