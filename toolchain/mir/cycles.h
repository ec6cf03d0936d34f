// Finds the types that can form a cycle of references, which counting alone
// would never free. Only they concern the collector in runtime/cycles.c.
//
// They are those that reach themselves through a field or a vector's slot. A
// payload cannot be assigned, so enums alone make no cycle. The answer depends
// on the type alone, so prebuilt code agrees with every program.

#pragma once

#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Sets each `Type::cycle_group`.
void GroupCycles(Module& module);

/// The type whose block a value of `type` refers to, looking through optionals.
const Type& Referent(const Type& type);

/// Whether a block of `holder` and one that it refers to with a `part` can lie
/// on one cycle.
inline bool MayCloseCycle(const Type& holder, const Type& part) {
  return holder.cycle_group != 0 &&
         holder.cycle_group == Referent(part).cycle_group;
}

/// Whether `field` can refer to a flat struct that lies in its own `owner`.
bool MayPointIntoOwner(const Type& owner, const Field& field);

}  // namespace refract::mir
