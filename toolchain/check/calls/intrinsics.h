// The functions that are part of the language: `panic`, `unreachable`,
// `assert`, `exit`, `expect` and `drop`.

#pragma once

#include "toolchain/check/calls/overloads.h"

namespace refract::check {

bool IsIntrinsic(llvm::StringRef name);

/// Null if the call is not one of them, or if the program has taken the name
/// for one of `candidates`.
Expr* CallIntrinsic(Body& body, const Candidates& candidates, CallSite& site);

}  // namespace refract::check
