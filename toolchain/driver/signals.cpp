// The signals are blocked in every thread, and one thread waits for them. It is
// no handler, so it may take locks and walk folders; and the handlers that LLD
// installs for the same signals never run.

#include "toolchain/driver/signals.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::driver {
namespace {

constexpr int kStopSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/// Signals belong to the whole process, and so does this.
struct SignalState {
  sigset_t original_mask = {};
  std::mutex mutex;
  /// The process that `RunInForeground` is waiting for, or zero.
  pid_t foreground = 0;
} state;

bool IsIgnored(int signal) {
  struct sigaction action = {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

[[noreturn]] void Watch(sigset_t watched) {
  while (true) {
    siginfo_t info = {};
    int signal = sigwaitinfo(&watched, &info);
    if (signal < 0) continue;
    std::scoped_lock lock(state.mutex);
    if (state.foreground == 0) {
      ScratchFolder::AbandonAll();
      EndWith({.signal = signal});
    }
    // The terminal's keys signal the whole process group, the program included.
    bool is_from_key =
        info.si_pid == 0 && (signal == SIGINT || signal == SIGQUIT);
    if (!is_from_key) kill(state.foreground, signal);
  }
}

/// Starts the foreground process, and gives zero or an error number.
int Spawn(llvm::ArrayRef<std::string> command, pid_t& child) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &state.original_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  std::scoped_lock lock(state.mutex);
  int error = posix_spawn(&child, arguments.front(), nullptr, &attributes,
                          arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) state.foreground = child;
  return error;
}

}  // namespace

void HandleSignals() {
  // If it stayed ignored, no child's status could be had.
  std::signal(SIGCHLD, SIG_DFL);

  sigset_t watched;
  sigemptyset(&watched);
  sigset_t blocked = watched;
  for (int signal : kStopSignals) {
    sigaddset(&blocked, signal);
    if (!IsIgnored(signal)) sigaddset(&watched, signal);
  }
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, &state.original_mask);
  std::thread(Watch, watched).detach();
}

llvm::Expected<Ending> RunInForeground(llvm::ArrayRef<std::string> command) {
  pid_t child = 0;
  if (int error = Spawn(command, child)) {
    return llvm::createStringError("cannot start `" + command.front() +
                                   "`: " + llvm::sys::StrError(error));
  }
  // Until the child is reaped its number stays taken, and safe to signal.
  siginfo_t info = {};
  llvm::sys::RetryAfterSignal(-1, waitid, P_PID, child, &info,
                              WEXITED | WNOWAIT);
  std::scoped_lock lock(state.mutex);
  state.foreground = 0;
  waitpid(child, nullptr, 0);
  if (info.si_code == CLD_EXITED) return Ending{.status = info.si_status};
  return Ending{.signal = info.si_status};
}

bool WasAskedToStop(Ending ending) {
  return llvm::is_contained(kStopSignals, ending.signal);
}

void EndWith(Ending ending) {
  if (ending.signal == 0) std::_Exit(ending.status);
  llvm::sys::Process::PreventCoreFiles();
  std::signal(ending.signal, SIG_DFL);
  sigset_t just_this;
  sigemptyset(&just_this);
  sigaddset(&just_this, ending.signal);
  pthread_sigmask(SIG_UNBLOCK, &just_this, nullptr);
  raise(ending.signal);
  // The first process of a container cannot signal itself to death.
  constexpr int kShellSignalBase = 128;
  std::_Exit(kShellSignalBase + ending.signal);
}

}  // namespace refract::driver
