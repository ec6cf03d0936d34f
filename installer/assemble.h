// Makes a new generation from a release, and from what is whole in an old one.

#pragma once

#include <set>
#include <string>

#include "installer/generation.h"
#include "installer/transaction.h"

namespace refract::installer {

struct Plan {
  packager::Release release;
  /// Needed only if something must be fetched.
  std::string source;
  /// The names of the components, the host's among them.
  std::set<std::string> components;
};

/// Gives `old` itself if that is just what is planned, and undamaged. Nothing
/// is unpacked until every archive has been checked. `old` may be null.
llvm::Expected<Generation> Assemble(const Plan& plan, const Generation* old,
                                    const Transaction& transaction);

}  // namespace refract::installer
