// The checker: from syntax trees to the typed tree of one target.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/check/source_tree.h"

namespace refract::check {

struct Program;

struct ProgramDeleter {
  void operator()(Program* program) const;
};
using ProgramPtr = std::unique_ptr<Program, ProgramDeleter>;

struct Options {
  /// Honour `unsafe module` outside the standard library.
  bool allow_unsafe_modules = false;
  /// Or only in these files.
  std::vector<std::string> unsafe_files;
  /// Whether an entry file without `main` is an error.
  bool require_main = true;
  /// Whether to go on after a syntax error or a failed import.
  bool partial = false;
  /// Whether the program starts at one of its tests instead of `main`.
  bool is_test_build = false;
};

/// Checks the entry file of `tree` with all that it imports; or, when it has no
/// entry, the whole of its library. Needs a stack of
/// `limits::kCompilerStackBytes`.
///
/// The result is null after a syntax error or a failed import. After other
/// errors it holds the functions that had none, for the flow check in MIR.
ProgramPtr Check(SourceTree& tree, const targets::Target& target,
                 const Options& options, Diagnostics& diagnostics);

struct TestCase {
  /// With its module's path.
  std::string name;
  bool must_panic = false;
};

/// The tests of the program's own modules, in the order in which a test build
/// numbers them. It only parses, and gives nothing if that fails.
std::optional<std::vector<TestCase>> ListTests(SourceTree& tree,
                                               const targets::Target& target,
                                               const Options& options);

/// The roots of the packages that `program` is made with.
std::vector<std::string> PackagesOf(const Program& program);

/// Writes the signatures and local variables of the program's own functions.
void Dump(const Program& program, llvm::raw_ostream& out);

}  // namespace refract::check
