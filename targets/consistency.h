// Checks a target's properties against each other and against its triple.

#pragma once

#include <optional>
#include <string>

#include "targets/target.h"

namespace refract::targets {

// Describes the first contradiction, naming the descriptor's keys, if any.
std::optional<std::string> FindContradiction(const Target& target);

}  // namespace refract::targets
