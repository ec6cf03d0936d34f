#include "installer/curl.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

namespace refract::installer {
namespace {

// Exit statuses, from curl's manual.
constexpr int kNoProxy = 5;
constexpr int kNoHost = 6;
constexpr int kNoConnection = 7;
constexpr int kHttpError = 22;
constexpr int kRangeRefused = 33;

std::vector<std::string> CurlCommand(const std::string& url, uint64_t offset) {
  const bool is_secure = llvm::StringRef(url).starts_with_insensitive("https:");
  std::vector<std::string> words = {"curl", "--silent", "--show-error",
                                    "--fail", "--globoff"};
  auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  words.emplace_back("--location");
  add("--proto-redir", is_secure ? "=https" : "=http,https");
  add("--connect-timeout", "30");
  // It gives up after a minute with no byte.
  add("--speed-limit", "1");
  add("--speed-time", "60");
  add("--write-out", "%{stderr}\n%{http_code}");
  if (offset != 0) add("--continue-at", std::to_string(offset));
  add("--url", url);
  return words;
}

/// Gives zero or an error number.
int Spawn(std::vector<std::string> words, int output, int messages,
          pid_t& child) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
  // Refract blocks the signals that should stop its child.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&child, arguments.front(), &actions,
                                 &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// `printed` is curl's message, and then a line with the HTTP status.
llvm::Error Explain(const std::string& url, int status,
                    llvm::StringRef printed) {
  const auto [message, http_status] = printed.rsplit('\n');
  std::error_code code = make_error_code(std::errc::io_error);
  if (status == kRangeRefused || http_status == "416") {
    code = make_error_code(std::errc::invalid_seek);
  } else if (status == kHttpError &&
             (http_status == "404" || http_status == "410")) {
    code = make_error_code(std::errc::no_such_file_or_directory);
  }
  const bool is_unreachable =
      status == kNoProxy || status == kNoHost || status == kNoConnection;
  return llvm::createStringError(
      code,
      (is_unreachable ? "cannot reach the server of `" : "cannot download `") +
          url + "`: " + message.trim());
}

}  // namespace

llvm::Error RunCurl(const std::string& url, uint64_t offset,
                    packager::Sink sink) {
  auto cannot_start = [&](int error) {
    return llvm::createStringError("downloading `" + url +
                                   "` needs `curl`, which cannot be started: " +
                                   llvm::sys::StrError(error));
  };
  const int messages = memfd_create("curl", MFD_CLOEXEC);
  const llvm::scope_exit close_messages([&] { close(messages); });
  int ends[2];
  if (messages < 0 || pipe2(ends, O_CLOEXEC) != 0) return cannot_start(errno);

  pid_t child = 0;
  const int spawn_error =
      Spawn(CurlCommand(url, offset), ends[1], messages, child);
  close(ends[1]);
  llvm::Error error = spawn_error != 0
                          ? cannot_start(spawn_error)
                          : packager::StreamDescriptor(ends[0], url, sink);
  close(ends[0]);
  if (spawn_error != 0) return error;
  if (error) kill(child, SIGKILL);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (error || status == 0) return error;

  std::string printed;
  lseek(messages, 0, SEEK_SET);
  llvm::consumeError(
      packager::StreamDescriptor(messages, "curl", [&](llvm::StringRef piece) {
        printed += piece;
        return llvm::Error::success();
      }));
  return Explain(url, WIFEXITED(status) ? WEXITSTATUS(status) : -1, printed);
}

}  // namespace refract::installer
