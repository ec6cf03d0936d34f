// The report of `refract explain`.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/source.h"
#include "toolchain/lower/allocation_trace.h"
#include "toolchain/mir/sites.h"

namespace refract::driver {

/// Writes a line for each site, in the order of the source: its position, the
/// type, where the object lives and why. Sites that would read the same, as the
/// instances of a generic function may, share one line.
void Explain(llvm::ArrayRef<mir::Site> sites,
             const lower::AllocationTrace& trace, const SourceManager& sources,
             llvm::raw_ostream& out);

}  // namespace refract::driver
