// What `refract package inspect` prints.

#pragma once

#include "llvm/Support/raw_ostream.h"
#include "packager/reader.h"

namespace refract::driver {

void PrintPackage(const packager::PackageReader& package,
                  llvm::raw_ostream& out);
void PrintPackageAsJson(const packager::PackageReader& package,
                        llvm::raw_ostream& out);

}  // namespace refract::driver
