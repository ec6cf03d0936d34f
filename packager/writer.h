// Makes the bytes of a `.plib` file.

#pragma once

#include <string>

#include "llvm/Support/Error.h"
#include "packager/package.h"

namespace refract::packager {

/// Equal packages give equal bytes. Names must be UTF-8. Fails if a source or
/// a part is over the format's size limit.
llvm::Expected<std::string> WritePackage(const Package& package);

/// The same, but with each section in a file of its own, which can be shipped
/// apart. `section_files` gains those, by their paths from the package's
/// folder:
/// `<target>/<name>.section`.
llvm::Expected<std::string> WriteSplitPackage(const Package& package,
                                              NamedBytes& section_files);

}  // namespace refract::packager
