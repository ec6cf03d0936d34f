#include "toolchain/driver/tools.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <vector>

#include "installer/layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include "toolchain/binutils/tools.h"
#include "toolchain/cdriver/driver.h"
#include "toolchain/cdriver/steps.h"
#include "toolchain/driver/runner.h"
#include "toolchain/driver/session.h"

namespace refract::driver {
namespace {

using llvm::Expected;
using llvm::StringRef;

Expected<int> Compile(const ToolCall& call) {
  return cdriver::RunDriver({.tool = call.tool,
                             .words = call.words,
                             .toolchain = {call.root, call.target},
                             .is_launcher = call.is_launcher,
                             .targets = call.sdk.targets(),
                             .require_sysroot = [&](const auto& target) {
                               return call.sdk.RequireSysroot(target);
                             }});
}

Expected<int> Link(const ToolCall& call) {
  llvm::SmallVector<const char*> words;
  for (const std::string& word : call.target.cc.link_arguments)
    words.push_back(word.c_str());
  llvm::append_range(words, call.words);
  return cdriver::RunLinker({call.root, call.target}, words);
}

/// Becomes the program, or the runner that runs it.
Expected<int> Run(const ToolCall& call) {
  if (call.words.empty())
    return llvm::createStringError("expected a program, and its arguments");
  if (call.words.front() == StringRef("--check"))
    return CanRunNow(call.target) ? EXIT_SUCCESS : EXIT_FAILURE;
  // Makefiles leave `.exe` out, as Windows lets them.
  std::string program = call.words.front();
  if (!llvm::sys::fs::exists(program)) program += call.target.executable_suffix;
  Session session;
  std::vector<std::string> command =
      RunningCommand(program, call.target, call.sdk, session.diagnostics());
  if (int status = session.Flush(); status != EXIT_SUCCESS) return status;

  llvm::append_range(command, call.words.drop_front());
  llvm::SmallVector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execv(words.front(), words.data());
  return llvm::createStringError("cannot start `" + command.front() +
                                 "`: " + llvm::sys::StrError());
}

template <int (*kMain)(const binutils::Invocation&)>
Expected<int> Binutil(const ToolCall& call) {
  binutils::Invocation invocation = {.words = call.words,
                                     .executable = call.sdk.executable()};
  if (call.is_launcher) {
    invocation.target = call.target.name;
    invocation.triple = call.target.triple;
  }
  return kMain(invocation);
}

constexpr Tool kTools[] = {
    {"cc", Compile, "[--target=T] ARGS", "Compile and link C, as Clang does"},
    {"c++", Compile, "[--target=T] ARGS", "The same for C++"},
    {"ar", Binutil<binutils::Ar>, "ARGS", "Make and read archives"},
    {"ranlib", Binutil<binutils::Ranlib>, "ARGS", "Index archives"},
    {"nm", Binutil<binutils::Nm>, "ARGS", "List symbols"},
    {"strip", Binutil<binutils::Strip>, "ARGS", "Remove symbols"},
    {"objcopy", Binutil<binutils::Objcopy>, "ARGS", "Edit and convert objects"},
    {"dlltool", Binutil<binutils::Dlltool>, "ARGS",
     "Make a Windows import library"},
    {"windres", Binutil<binutils::Windres>, "ARGS",
     "Compile Windows resources"},
    {"install_name_tool", Binutil<binutils::InstallNameTool>, "ARGS",
     "Edit the paths in a Mach-O file"},
    {"libtool", Binutil<binutils::Libtool>, "ARGS",
     "Merge archives, as Apple's libtool does"},
    {"env", EnvTool, "--target T [--cmake|--meson]",
     "Set up a C project's build for a target"},
    {"ld", Link},
    {"run", Run},
};

const Tool* FindTool(StringRef name) {
  const Tool* found = llvm::find_if(
      kTools, [&](const Tool& tool) { return tool.name == name; });
  return found == std::end(kTools) ? nullptr : found;
}

std::optional<Launcher> ReadLauncherName(StringRef name) {
  if (const Tool* tool = FindToolCommand(name)) return Launcher{.tool = tool};
  const auto [target, last] = name.rsplit('-');
  // A target's name has a hyphen of its own, which `refract-cc` lacks.
  const Tool* tool = target.contains('-') ? FindTool(last) : nullptr;
  if (tool == nullptr) return std::nullopt;
  return Launcher{tool, target.str()};
}

/// Adding a target moves an installed SDK to a new folder. The link that is
/// named after its version goes on leading to it.
std::string LastingRoot(const Sdk& sdk) {
  if (!installer::IsInstalledSdk(sdk.root())) return sdk.root();
  using llvm::sys::path::parent_path;
  const std::string link =
      (parent_path(parent_path(sdk.root())) + "/" +
       installer::layout::kVersions + "/" + sdk.ReleaseVersion())
          .str();
  return llvm::sys::fs::equivalent(link, sdk.root()) ? link : sdk.root();
}

Expected<int> LocateAndRun(const Launcher& launcher, const char* argv0,
                           llvm::ArrayRef<const char*> words) {
  Expected<Sdk> sdk = Sdk::Locate(argv0);
  if (!sdk) return sdk.takeError();
  const bool has_target = !launcher.target.empty();
  Expected<const targets::Target&> target = sdk->targets().Find(
      has_target ? StringRef(launcher.target) : Sdk::DefaultTarget());
  if (!target) return target.takeError();
  return launcher.tool->run({launcher.tool->name, words, *sdk,
                             LastingRoot(*sdk), *target, has_target});
}

}  // namespace

llvm::ArrayRef<Tool> Tools() { return kTools; }

const Tool* FindToolCommand(StringRef word) {
  const Tool* tool = FindTool(word);
  return tool != nullptr && tool->IsCommand() ? tool : nullptr;
}

std::optional<Launcher> FindLauncher(const char* argv0) {
  if (llvm::sys::path::filename(argv0) == "refract" || *argv0 == '\0')
    return std::nullopt;
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(argv0);
  std::filesystem::path path = found ? *found : argv0;

  // The system has just followed these links, so they have an end.
  std::optional<Launcher> last;
  for (std::error_code end; !end;
       path = path.parent_path() / std::filesystem::read_symlink(path, end)) {
    if (auto launcher = ReadLauncherName(path.filename().string()))
      last = launcher;
  }
  return last;
}

int RunTool(const Launcher& launcher, const char* argv0,
            llvm::ArrayRef<const char*> words) {
  Expected<int> status = LocateAndRun(launcher, argv0, words);
  llvm::outs().flush();
  if (status && llvm::outs().has_error())
    status = llvm::createFileError("standard output", llvm::outs().error());
  if (status) return *status;
  llvm::WithColor::error(llvm::errs(), "refract " + launcher.tool->name.str())
      << toString(status.takeError()) << '\n';
  return EXIT_FAILURE;
}

}  // namespace refract::driver
