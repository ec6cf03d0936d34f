// The state of one run of `refract`, and all that it says on standard error.

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/driver/request.h"
#include "toolchain/driver/timings.h"

namespace refract::driver {

/// What the work for one target has to say.
struct TargetLog {
  const targets::Target* target = nullptr;
  Diagnostics diagnostics;
  Timings timings;
};

class Session {
 public:
  /// Reads the command line, which may raise errors.
  explicit Session(llvm::ArrayRef<const char*> words)
      : request_(ParseRequest(words, diagnostics_)) {}

  /// For a command that takes no option.
  Session() = default;

  const Request& request() const { return request_; }
  SourceManager& sources() { return sources_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  Timings& timings() { return timings_; }

  /// Calls `work` with the index and the log of each target, in parallel, on
  /// threads whose stacks suit the compiler. Then it takes over their
  /// diagnostics, naming the targets of any that not all of them raised. It
  /// says for each whether it went without an error.
  std::vector<bool> ForEachTarget(
      llvm::ArrayRef<const targets::Target*> targets,
      llvm::function_ref<void(size_t, TargetLog&)> work);

  /// Raises `error`, if it is one, as a fault that is not in the source. False
  /// if it was one.
  bool Raise(llvm::Error error);

  /// Flushes standard output, then prints the timings, if they were asked for,
  /// and the diagnostics, which it forgets. Gives the exit status that they
  /// call for.
  int Flush();

 private:
  void MergeLogs(llvm::ArrayRef<TargetLog> logs);

  Timings timings_;
  SourceManager sources_;
  Diagnostics diagnostics_;
  const Request request_ = {};
  std::vector<std::pair<std::string, Timings>> target_timings_;
};

}  // namespace refract::driver
