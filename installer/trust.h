// Finds a release in a source whose key is known. A key is given when its
// source is first used, and is then remembered in a file that holds the key on
// its first line and the source after it.

#pragma once

#include <optional>
#include <string>

#include "installer/source.h"
#include "installer/transaction.h"
#include "packager/release/index.h"
#include "packager/release/signature.h"

namespace refract::installer {

struct Offer {
  Source source;
  packager::Release release;
};

/// Looks in `from`, or else in each source that is remembered, `preferred`
/// first. The release comes from an index whose signature holds.
llvm::Expected<Offer> FindRelease(llvm::StringRef version,
                                  const std::optional<std::string>& from,
                                  const std::optional<packager::PublicKey>& key,
                                  llvm::StringRef preferred,
                                  const Transaction& transaction);

}  // namespace refract::installer
