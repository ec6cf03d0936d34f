// The `refract` on a user's PATH: it chooses an installed version and becomes
// that. It runs before every command, so it uses the C library alone.

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "installer/layout.h"

namespace refract::installer {
namespace {

struct Choice {
  std::string version;
  /// What asked for it, as a message names that.
  std::string reason;
};

[[noreturn]] void Fail(const std::string& message, const std::string& note) {
  std::fprintf(stderr, "error: %s\n  note: %s\n", message.c_str(),
               note.c_str());
  std::exit(EXIT_FAILURE);
}

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Empty if the path leads nowhere.
std::string RealPath(const std::string& path) {
  char real[PATH_MAX];
  return realpath(path.c_str(), real) != nullptr ? real : "";
}

std::string Parent(const std::string& path) {
  return path.substr(0, path.rfind('/'));
}

/// The first line, trimmed. Gives nothing if there is no such file.
std::optional<std::string> ReadLine(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0 && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  char bytes[256];
  const ssize_t size = file < 0 ? -1 : read(file, bytes, sizeof bytes);
  if (size < 0) Fail("cannot read `" + path + "`", std::strerror(errno));
  close(file);

  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string line(bytes, size);
  if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
  line = line.substr(0, line.find('\n'));
  line.erase(line.find_last_not_of(" \t\r") + 1);
  return line.erase(0, line.find_first_not_of(" \t"));
}

/// Whether it is safe as a file's name. The installer knows the exact rule.
bool LooksLikeVersion(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) &&
         std::ranges::all_of(text, [](unsigned char c) {
           return std::isalnum(c) || c == '.' || c == '-' || c == '+';
         });
}

std::vector<std::string> InstalledVersions(const std::string& home) {
  std::vector<std::string> versions;
  if (DIR* folder = opendir((home + "/" + layout::kVersions).c_str())) {
    while (const dirent* entry = readdir(folder)) {
      if (LooksLikeVersion(entry->d_name)) versions.emplace_back(entry->d_name);
    }
    closedir(folder);
  }
  return versions;
}

std::optional<Choice> Choose(const std::string& home) {
  if (std::string version = Variable(layout::kVersionVariable);
      !version.empty()) {
    return Choice{version, layout::kVersionVariable};
  }
  for (std::string folder = RealPath(".");; folder = Parent(folder)) {
    const std::string pin = folder + "/" + layout::kPinFile;
    if (auto version = ReadLine(pin)) return Choice{*version, "`" + pin + "`"};
    if (folder.empty()) break;
  }
  if (auto version = ReadLine(home + "/" + layout::kDefault))
    return Choice{*version, "the default"};
  return std::nullopt;
}

/// Returns only if that fails, with the reason.
int Become(const std::string& home, const std::string& version, char** argv) {
  if (!LooksLikeVersion(version)) return ENOENT;
  const std::string link = home + "/" + layout::kVersions + "/" + version;
  while (true) {
    const std::string sdk = RealPath(link);
    if (sdk.empty()) return ENOENT;
    const int lock = open((sdk + "/" + layout::kInUse).c_str(), O_RDONLY);
    flock(lock, LOCK_SH);
    // The installer may have replaced it before the lock was had.
    if (RealPath(link) != sdk) {
      close(lock);
      continue;
    }
    setenv(layout::kLockVariable, std::to_string(lock).c_str(), /*replace=*/1);
    std::string compiler = sdk + "/" + layout::kCompiler;
    argv[0] = compiler.data();
    execv(argv[0], argv);
    const int error = errno == ENOENT ? ENOEXEC : errno;
    close(lock);
    return error;
  }
}

[[noreturn]] void Explain(const std::string& home,
                          const std::optional<Choice>& choice, int error) {
  const std::string script = "run a release's `install.sh`";
  if (choice && !LooksLikeVersion(choice->version)) {
    Fail(choice->reason + " does not name a version",
         "write one such as `1.4.0`; `refract sdk list` shows those installed");
  }
  const std::vector<std::string> installed = InstalledVersions(home);
  if (installed.empty())
    Fail("no version of Refract is installed in `" + home + "`", script);
  if (!choice)
    Fail("no version of Refract is the default",
         "run `refract sdk use " + installed.front() + "`");
  const std::string install =
      "run `refract sdk install " + choice->version + "`";
  if (error == ENOENT) {
    Fail("Refract " + choice->version + ", which " + choice->reason +
             " asks for, is not installed",
         install);
  }
  Fail("cannot start Refract " + choice->version + ": " + std::strerror(error),
       "to repair it, " + (installed.size() > 1 ? install : script));
}

[[noreturn]] void Launch(char** argv) {
  std::string home = Variable(layout::kHomeVariable);
  if (home.empty()) home = Parent(Parent(RealPath("/proc/self/exe")));

  std::optional<Choice> choice;
  if (argv[1] != nullptr && argv[1][0] == '+') {
    ++argv;
    choice = {argv[0] + 1, "`" + std::string(argv[0]) + "`"};
    // So that a `refract` which this one starts is the same version.
    setenv(layout::kVersionVariable, choice->version.c_str(), /*replace=*/1);
  } else {
    choice = Choose(home);
  }
  const int error = choice ? Become(home, choice->version, argv) : ENOENT;

  // Any version can install or repair the one that was wanted.
  if (argv[1] != nullptr && std::string_view(argv[1]) == "sdk") {
    for (const std::string& version : InstalledVersions(home))
      Become(home, version, argv);
  }
  Explain(home, choice, error);
}

}  // namespace
}  // namespace refract::installer

int main(int /*argc*/, char** argv) { refract::installer::Launch(argv); }
