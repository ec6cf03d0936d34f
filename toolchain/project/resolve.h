// Finds the packages that a build needs. A build has one version of each.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "packager/store.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/project/package_graph.h"

namespace refract::project {

/// Raises an error for each requirement that cannot be met, and for each
/// package that differs from the one in `locked` although that one would do.
PackageGraph Resolve(llvm::ArrayRef<Requirement> requirements,
                     const packager::PackageStore& store,
                     llvm::ArrayRef<LockedPackage> locked,
                     SourceManager& sources, Diagnostics& diagnostics);

}  // namespace refract::project
