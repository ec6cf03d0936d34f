// A target as one build's options leave it. Later code reads the result, and
// never those options.

#pragma once

#include "llvm/Support/Error.h"
#include "targets/target_set.h"
#include "toolchain/driver/request.h"

namespace refract::driver {

/// Fails if `target` cannot do what `request` asks.
llvm::Expected<targets::Target> AdaptTarget(targets::Target target,
                                            const Request& request,
                                            const targets::TargetSet& all);

}  // namespace refract::driver
