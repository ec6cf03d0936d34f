// Reports the use of a variable that is moved or not yet assigned, and a second
// assignment to one that is not `mut`.

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>

#include "toolchain/base/diagnostics.h"
#include "toolchain/check/entities.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

class FlowCheck {
 public:
  explicit FlowCheck(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// Checks the body of `instance`, and removes its marks.
  void Run(const check::Instance& instance, Function& function);

 private:
  /// Raises `error`, unless another instance of a generic function has.
  void Report(const check::Instance& instance, Diagnostic error);

  Diagnostics& diagnostics_;
  std::set<std::tuple<FileId, uint32_t, std::string>> reported_;
};

}  // namespace refract::mir
