// Makes the bytes of a `.plib` file.

#pragma once

#include <string>

#include "llvm/Support/Error.h"
#include "packager/package.h"

namespace refract::packager {

/// Equal packages give equal bytes. Names must be UTF-8. Fails if a source or
/// a part is over the format's size limit.
llvm::Expected<std::string> WritePackage(const Package& package);

}  // namespace refract::packager
