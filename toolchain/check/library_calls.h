// The last part of `--dump=types`.

#pragma once

#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/source.h"
#include "toolchain/check/check.h"

namespace refract::check {

/// Writes each function of the standard library that the program's own code
/// calls, with the line that declares it, which tells overloads apart.
void DumpLibraryCalls(const Program& program, const SourceManager& sources,
                      llvm::raw_ostream& out);

}  // namespace refract::check
