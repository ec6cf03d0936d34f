// A `Buffer` gives out the address of its bytes, and the compiler cannot see
// how long that is used. So whatever holds one lives to the end of its block.

#pragma once

#include "toolchain/check/context.h"

namespace refract::check {

/// Pins every variable whose type leads to a `Buffer`. All types are complete.
void PinBuffers(Context& context);

}  // namespace refract::check
