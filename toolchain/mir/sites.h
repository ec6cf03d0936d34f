// Where a program's own code makes objects, for `refract explain`.

#pragma once

#include <optional>
#include <vector>

#include "toolchain/mir/escapes.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

struct Site {
  const Function* function = nullptr;
  /// It makes the object, or calls a library function that returns one.
  const Instr* instr = nullptr;
  /// Why the object is on the heap. Not set for a string, nor for what a
  /// library function has placed.
  std::optional<Escape> escape;
  /// Whether the object is moved from the frame to its caller's place.
  bool is_result = false;

  const Type& type() const { return *function->locals[instr->result].type; }
};

/// The module's storage must have been chosen with `escapes`.
std::vector<Site> FindSites(const Module& module, const Escapes& escapes);

}  // namespace refract::mir
