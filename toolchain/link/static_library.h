// Gathers objects into a static library, which no linker sees until a program
// uses it.

#pragma once

#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "toolchain/link/link.h"

namespace refract::link {

struct StaticLibrary {
  std::string bytes;
  /// The user's arguments that name libraries, which a program must repeat.
  std::vector<std::string> needs;
};

/// The library holds `objects`, and the objects and archives among the user's
/// arguments. One that only a linker could act on is an error, unless `options`
/// make a shared library too.
llvm::Expected<StaticLibrary> MakeStaticLibrary(const Objects& objects,
                                                const targets::Target& target,
                                                const Options& options);

}  // namespace refract::link
