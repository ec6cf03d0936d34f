// Signals that ask Refract to stop, and the user's program as a child process.

#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace refract::driver {

/// From now on an interrupt, a hang-up or a request to terminate removes the
/// scratch folders before it ends the process, and a write that would raise a
/// signal fails instead. Must be called before any thread is started.
void HandleSignals();

/// How a process ended: by `signal`, or if that is zero with `status`.
struct Ending {
  int status = 0;
  int signal = 0;
};

/// Runs the file `command[0]` with Refract's own streams, environment and
/// original signal mask, and waits for it. In the meantime it, not Refract,
/// decides what a signal to stop means.
llvm::Expected<Ending> RunInForeground(llvm::ArrayRef<std::string> command);

struct Capture {
  /// A file that takes all that the process writes. It reads nothing.
  std::string output;
  /// As `NAME=VALUE`.
  std::string variable;
  std::chrono::seconds limit;
};

/// The same, but apart from Refract's streams. Gives nothing if the process had
/// to be killed at the limit.
llvm::Expected<std::optional<Ending>> RunCaptured(
    llvm::ArrayRef<std::string> command, const Capture& capture);

/// Whether it was by one of the signals that ask Refract itself to stop.
bool WasAskedToStop(Ending ending);

/// Ends this process in the same way, at once: nothing is flushed or destroyed.
[[noreturn]] void EndWith(Ending ending);

}  // namespace refract::driver
