// The functions of `std.asm`, which are expanded where they are called. The
// library only declares them.

#pragma once

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

bool IsAssembly(const Function& function);

Expr* ExpandAssembly(Body& body, const Match& match, CallSite& site);

}  // namespace refract::check
