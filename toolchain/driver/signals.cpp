// The signals are blocked in every thread, and one thread waits for them. It is
// no handler, so it may take locks and walk folders; and the handlers that LLD
// installs for the same signals never run.

#include "toolchain/driver/signals.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <future>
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

/// Starts the foreground process. `actions` may be null.
llvm::Expected<pid_t> Spawn(llvm::ArrayRef<std::string> command,
                            const posix_spawn_file_actions_t* actions,
                            char* const* environment) {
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
  pid_t child = 0;
  int error = posix_spawn(&child, arguments.front(), actions, &attributes,
                          arguments.data(), environment);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    return llvm::createStringError("cannot start `" + command.front() +
                                   "`: " + llvm::sys::StrError(error));
  }
  return state.foreground = child;
}

Ending WaitForForeground(pid_t child) {
  // Until the child is reaped its number stays taken, and safe to signal.
  siginfo_t info = {};
  llvm::sys::RetryAfterSignal(-1, waitid, P_PID, child, &info,
                              WEXITED | WNOWAIT);
  std::scoped_lock lock(state.mutex);
  state.foreground = 0;
  waitpid(child, nullptr, 0);
  if (info.si_code == CLD_EXITED) return {.status = info.si_status};
  return {.signal = info.si_status};
}

/// Refract's own, with `variable` in place of any of its name.
std::vector<char*> EnvironmentWith(const std::string& variable) {
  const std::string start = variable.substr(0, variable.find('=') + 1);
  std::vector<char*> entries = {const_cast<char*>(variable.c_str())};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!llvm::StringRef(*entry).starts_with(start)) entries.push_back(*entry);
  }
  entries.push_back(nullptr);
  return entries;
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
  llvm::Expected<pid_t> child = Spawn(command, nullptr, environ);
  if (!child) return child.takeError();
  return WaitForForeground(*child);
}

llvm::Expected<std::optional<Ending>> RunCaptured(
    llvm::ArrayRef<std::string> command, const Capture& capture) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(
      &actions, STDOUT_FILENO, capture.output.c_str(),
      O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  llvm::Expected<pid_t> child =
      Spawn(command, &actions, EnvironmentWith(capture.variable).data());
  posix_spawn_file_actions_destroy(&actions);
  if (!child) return child.takeError();

  std::future<Ending> ending =
      std::async(std::launch::async, WaitForForeground, *child);
  if (ending.wait_for(capture.limit) == std::future_status::ready)
    return ending.get();
  // The lock ends before the future, which waits for the child.
  std::scoped_lock lock(state.mutex);
  if (state.foreground != 0) kill(state.foreground, SIGKILL);
  return std::nullopt;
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
