// Finds the files of a program by following its imports.

#pragma once

#include "toolchain/check/context.h"

namespace refract::check {

/// Fills `context.modules` with the entry file, all that it imports and the
/// prelude; or with a whole library when there is no entry. False if a file
/// is missing or does not parse.
bool LoadModules(Context& context);

}  // namespace refract::check
