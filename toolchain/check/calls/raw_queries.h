// The functions of `std.raw` whose answers are known before the program runs:
// `sizeOf`, `offsetOf`, `cString` and `functionAddress`. The library only
// declares them.

#pragma once

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

bool IsRawQuery(const Function& function);

/// The constant that a call of one stands for.
Expr* AnswerRawQuery(Body& body, const Match& match, const CallSite& site);

}  // namespace refract::check
