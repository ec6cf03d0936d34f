// The threads on which the compiler runs.

#pragma once

#include <cstddef>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace refract::driver {

/// Calls `work` with each index below `count`, in parallel, on stacks that hold
/// the compiler's deepest recursion. Fails, having called nothing, if the
/// system grants not even one such thread.
llvm::Error RunOnWorkers(size_t count, llvm::function_ref<void(size_t)> work);

}  // namespace refract::driver
