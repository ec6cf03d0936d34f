// What a test build has in place of `main`.

#pragma once

#include <string>
#include <vector>

#include "toolchain/check/context.h"

namespace refract::check {

/// Those of the program's own modules, in source order.
std::vector<const Function*> TestsOf(const Program& program);

std::string NameOfTest(const Function& test);

/// A function that runs the test which the environment names, or else lists
/// them all.
const Instance* DefineTestEntry(Context& context);

}  // namespace refract::check
