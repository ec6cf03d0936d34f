// What happens when Refract itself goes wrong.

#pragma once

#include <vector>

namespace refract::driver {

/// From now on a fatal signal or one of LLVM's fatal errors says that it is a
/// bug, removes the scratch folders and ends the process. Running out of memory
/// does the same, but is called by its name.
void HandleCrashes();

/// While it lives, its thread can report a crash even when that is the overflow
/// of the thread's own stack.
class CrashStack {
 public:
  CrashStack();
  CrashStack(const CrashStack&) = delete;
  CrashStack& operator=(const CrashStack&) = delete;
  ~CrashStack();

 private:
  std::vector<char> memory_;
};

}  // namespace refract::driver
