// What the user adds to a link: libraries, files and the linker's own options.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "targets/target.h"
#include "toolchain/base/input_log.h"

namespace refract::link {

/// Turns the arguments that a C compiler would take into LLD's words. A library
/// is looked for in the user's folders, then in `system_folders`, and nowhere
/// else; a missing one is an error. `links_elsewhere` says that LLD will have
/// another working directory. `inputs`, unless null, gains the response files.
llvm::Expected<std::vector<std::string>> TranslateUserArguments(
    llvm::ArrayRef<std::string> arguments,
    llvm::ArrayRef<std::string> system_folders, const targets::Target& target,
    bool links_elsewhere, InputLog* inputs);

}  // namespace refract::link
