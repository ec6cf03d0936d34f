// What a program's exports look like from C, for the header of a C library.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "toolchain/check/check.h"

namespace refract::check {

struct CInterface {
  /// The symbols that the program's own modules export.
  std::vector<std::string> functions;
  std::vector<std::string> variables;
  /// A header for C and C++ that declares them, and the types that they use.
  std::string header;
};

/// Describes a program without errors as the library `name`, with which the
/// names of its types then start. Reports each export that C cannot use, and a
/// library that has no function.
CInterface DescribeForC(const Program& program, llvm::StringRef name,
                        const targets::Target& target,
                        const SourceManager& sources, Diagnostics& diagnostics);

}  // namespace refract::check
