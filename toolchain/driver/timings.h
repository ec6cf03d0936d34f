// The measurements behind `--timings`.

#pragma once

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/diagnostic_printer.h"
#include "toolchain/lower/lower.h"

namespace refract::driver {

/// Times phases that follow one another. The first starts on construction.
class Timings {
 public:
  /// Ends the current phase, which was `name`, and starts the next.
  void EndPhase(llvm::StringLiteral name);
  /// The same for the back end, which has timed its own stages.
  void EndBackEnd(const lower::Times& times);
  /// Adds a phase "total", from construction until now.
  void EndAll();

  /// Writes one line. `target` is empty for what all targets share.
  void Print(llvm::StringRef target, DiagnosticFormat format,
             llvm::raw_ostream& out) const;

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;

  Clock::time_point start_ = Clock::now();
  Clock::time_point phase_start_ = start_;
  std::vector<std::pair<llvm::StringRef, Milliseconds>> phases_;
};

}  // namespace refract::driver
