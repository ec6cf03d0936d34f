// The members that every typed pointer has, and the functions of its type.

#pragma once

#include <vector>

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

/// Calls a member of the first argument, a checked typed pointer. Null if it
/// has none of that name.
Expr* CallPointerMember(Body& body, CallSite& site);

/// `Ptr<T>.at(address)` and its like. Null if `type` has none of that name.
Expr* MakePointer(Body& body, const Type* type, CallSite& site);

std::vector<llvm::StringRef> PointerMemberNames();

}  // namespace refract::check
