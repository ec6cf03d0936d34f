// Turns a checked program into MIR that is ready to lower.

#pragma once

#include <memory>

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/check/check.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

struct Options {
  bool overflow_checks = false;
  /// Keep each variable alive to the end of its block, for a debugger.
  bool debug_info = false;
  /// Stop after the flow check. The result is then null.
  bool check_only = false;
  /// Make the code faster, at the cost of its size.
  bool optimize = false;
  /// Make a C library, in which `main` is a function like any other.
  bool is_c_library = false;
  /// The symbols of the prebuilt functions whose summary is `kNone`.
  llvm::StringSet<> harmless;
};

/// Builds the graphs, reports moved and unassigned variables, and places the
/// counts. The result is null if `diagnostics` holds any error, an earlier one
/// included. It refers to the syntax trees, but not to `program`.
std::unique_ptr<Module> Build(const check::Program& program,
                              const Options& options, Diagnostics& diagnostics);

void Dump(const Module& module, llvm::raw_ostream& out);

}  // namespace refract::mir
