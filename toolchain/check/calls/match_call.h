// Whether one function takes the arguments of a call, and with which types.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/calls/arguments.h"
#include "toolchain/check/instances.h"

namespace refract::check {

/// When a call runs.
enum class Timing : uint8_t {
  /// At once, unless the function is `async`.
  kAsDeclared,
  /// At once, under `await` or `join`.
  kNow,
  /// When its future is started, under `spawn`.
  kLater,
};

/// A call as it is written, apart from which functions it may mean.
struct CallSite {
  ast::Name name;
  Span span;
  Arguments args;
  /// The function's own type arguments, if they are written.
  TypeList type_args;
  /// The `Type` of `Type.f()`, when all of it is known.
  const Type* self = nullptr;
  /// The type that the result is expected to have, if any.
  const Type* hint = nullptr;
  /// Whether the first argument is written before a dot.
  bool has_receiver = false;
  /// Whether it is written `x.name`, without brackets.
  bool is_property = false;
  Timing timing = Timing::kAsDeclared;
  /// Set once the call is made, if `timing` has had its effect.
  bool is_timed = false;
};

/// Why a function does not take a call.
struct Mismatch {
  /// From the furthest miss to the nearest.
  enum class Kind : uint8_t { kCount, kArgument, kUnsolved, kBound };

  Kind kind = Kind::kCount;
  /// The argument or type parameter at fault.
  size_t position = 0;
  /// What that argument had to be, unless a pack refused it.
  const Type* expected = nullptr;
  UnmetBound unmet;
};

struct Match {
  const Function* function = nullptr;
  InstanceArgs instance_args;
  unsigned cost = 0;
  std::optional<Mismatch> mismatch;
};

bool TakesCount(const Function& function, size_t count);

/// Every argument of `site` is checked or open.
Match MatchCall(Context& context, const Function& function,
                const CallSite& site);

/// What `function` wants as argument `position`, as far as the arguments before
/// it tell. That may be a pattern. Null if it cannot take the call.
const Type* ExpectedArgument(Context& context, const Function& function,
                             const CallSite& site, size_t position);

}  // namespace refract::check
