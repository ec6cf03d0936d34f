// Brings a release's file into the home, and checks it against the index.

#pragma once

#include <string>

#include "installer/source.h"
#include "installer/transaction.h"
#include "packager/release/index.h"

namespace refract::installer {

/// Gives the path of a copy that has the right size and sum. What an earlier
/// attempt got is kept and continued, unless it proves to be wrong. Progress
/// goes to standard error.
llvm::Expected<std::string> Download(const packager::ReleaseFile& file,
                                     const Source& source,
                                     const Transaction& transaction);

/// Deletes every copy.
void ClearDownloads(const Transaction& transaction);

}  // namespace refract::installer
