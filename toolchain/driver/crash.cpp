#include "toolchain/driver/crash.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <tuple>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::driver {
namespace {

constexpr size_t kCrashStackBytes = size_t{128} << 10;

/// Writes to standard error, allocating nothing.
void Say(llvm::StringRef text) {
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

/// Removing files takes locks that a crashed thread may hold, so an alarm ends
/// the process if that hangs.
void CleanUp() {
  constexpr unsigned kPatienceSeconds = 2;
  alarm(kPatienceSeconds);
  ScratchFolder::AbandonAll();
}

void OnFatalSignal(int signal) {
  Say("error: Refract crashed. This is a bug in Refract, not in your program.\n"
      "  note: please report it, with the command, the source files and the "
      "output of `refract --version`\n");
  CleanUp();
  raise(signal);
}

void OnFatalError(void* /*data*/, const char* reason, bool /*is_crash*/) {
  Say("error: internal error: ");
  Say(reason);
  Say("\n");
  std::abort();
}

void OnOutOfMemory(void* /*data*/, const char* /*reason*/, bool /*is_crash*/) {
  Say("error: out of memory\n");
  CleanUp();
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

void HandleCrashes() {
  struct sigaction action = {};
  action.sa_handler = OnFatalSignal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
  llvm::install_fatal_error_handler(OnFatalError);
  llvm::install_bad_alloc_error_handler(OnOutOfMemory);
  llvm::install_out_of_memory_new_handler();
}

CrashStack::CrashStack() : memory_(kCrashStackBytes) {
  stack_t stack = {.ss_sp = memory_.data(), .ss_size = memory_.size()};
  sigaltstack(&stack, nullptr);
}

CrashStack::~CrashStack() {
  stack_t none = {.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
}

}  // namespace refract::driver
