// The errors of a call that no function takes, or that several take.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/calls/overloads.h"

namespace refract::check {

void ExplainNoMatch(Body& body, const Candidates& candidates,
                    const CallSite& site);

void ExplainAmbiguity(Body& body, llvm::ArrayRef<Match> matches,
                      const CallSite& site);

}  // namespace refract::check
