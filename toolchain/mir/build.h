// Turns a checked program into MIR that is ready to lower.

#pragma once

#include <memory>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/check/check.h"
#include "toolchain/mir/mir.h"
#include "toolchain/mir/sites.h"
#include "toolchain/mir/summaries.h"

namespace refract::mir {

struct Options {
  bool overflow_checks = false;
  bool fast_float = false;
  /// Keep each variable alive to the end of its block, for a debugger.
  bool debug_info = false;
  /// Stop after the flow check. The result is then null.
  bool check_only = false;
  /// Make the code faster, at the cost of its size.
  bool optimize = false;
  /// Make a C library, in which `main` is a function like any other.
  bool is_c_library = false;
  /// Of the prebuilt functions.
  Summaries summaries;
};

/// Builds the graphs, reports moved and unassigned variables, and places the
/// counts. The result is null if `diagnostics` holds any error, an earlier one
/// included. It refers to the syntax trees, but not to `program`.
/// With `Options::optimize`, `sites` is filled unless it is null.
std::unique_ptr<Module> Build(const check::Program& program,
                              const Options& options, Diagnostics& diagnostics,
                              std::vector<Site>* sites = nullptr);

void Dump(const Module& module, llvm::raw_ostream& out);

}  // namespace refract::mir
