// HTTP is left to the system's `curl`, so that proxies and certificates work as
// the user has set them up.

#pragma once

#include <cstdint>
#include <string>

#include "llvm/Support/Error.h"
#include "packager/release/files.h"

namespace refract::installer {

/// As `Source::Fetch`. The bytes come through a pipe, so `sink` can stop a
/// server that sends too many, and `curl` ends when this process does.
llvm::Error RunCurl(const std::string& url, uint64_t offset,
                    packager::Sink sink);

}  // namespace refract::installer
