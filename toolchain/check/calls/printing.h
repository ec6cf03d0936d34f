// `print` and its kin with several values. Each value is written before the
// next is evaluated, which no function could do.

#pragma once

#include "toolchain/check/calls/overloads.h"

namespace refract::check {

/// One call for each value and separator. Null if this is an ordinary call.
Expr* CallPrint(Body& body, const Candidates& candidates, CallSite& site);

}  // namespace refract::check
