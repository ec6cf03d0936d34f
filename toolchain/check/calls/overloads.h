// Chooses the function that a call means among those of its name.

#pragma once

#include <optional>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"
#include "toolchain/check/lookup.h"

namespace refract::check {

struct Candidate {
  const Function* function = nullptr;
  Reach reach = Reach::kOrdinary;
};

/// Those out of reach are kept, to explain a call that finds nothing.
using Candidates = std::vector<Candidate>;

/// The free functions, methods and properties that `name` may mean in `body`.
Candidates FindCandidates(Body& body, llvm::StringRef name);

/// The same, without the methods of other types than those of `receiver`, which
/// is null for a built-in type.
Candidates FindMethods(Body& body, llvm::StringRef name,
                       const TypeDecl* receiver);

/// The `functions` that `keep` holds for. The caller has
/// named their type, trait or module, so they need no import.
Candidates FindQualified(Body& body, llvm::ArrayRef<const Function*> functions,
                         llvm::function_ref<bool(const Function&)> keep);

bool AnyInReach(const Candidates& candidates);

/// Checks the arguments that are not open, each with the type that the
/// candidates agree on. False if one has an error.
bool CheckArguments(Body& body, const Candidates& candidates, CallSite& site);

/// The best matches for a call whose arguments are checked: none, one, or
/// several that are equally good. Reports nothing.
std::vector<Match> FindBestMatches(Body& body, const Candidates& candidates,
                                   const CallSite& site);

/// Checks the arguments, and gives the one best match or reports why not.
std::optional<Match> ResolveCall(Body& body, const Candidates& candidates,
                                 CallSite& site);

}  // namespace refract::check
