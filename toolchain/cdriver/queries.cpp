#include "toolchain/cdriver/queries.h"

#include <optional>
#include <string>

#include "clang/Options/Options.h"
#include "llvm/Support/FileSystem.h"

namespace refract::cdriver {
namespace {

using namespace clang::options;  // NOLINT(google-build-using-namespace)

/// Like Clang, this repeats a name for which it has no file.
std::string FindProgram(llvm::StringRef name, const Toolchain& toolchain) {
  llvm::StringRef tool = name;
  tool.consume_front("llvm-");
  if (tool.ends_with("lld") || tool == "wasm-ld") tool = "ld";
  std::string launcher = toolchain.Launcher(tool);
  return llvm::sys::fs::exists(launcher) ? launcher : name.str();
}

std::optional<std::string> Answer(const CommandLine& command,
                                  const Toolchain& toolchain) {
  const llvm::opt::ArgList& arguments = command.arguments();
  std::string runtimes = toolchain.Runtimes() + "/lib";
  const std::string system = toolchain.Sysroot() + "/lib";
  if (const auto* option = arguments.getLastArg(OPT_print_prog_name_EQ))
    return FindProgram(option->getValue(), toolchain);
  if (arguments.hasArg(OPT_print_runtime_dir)) return runtimes;
  if (arguments.hasArg(OPT_print_libgcc_file_name))
    return system + "/libclang_rt.builtins.a";
  if (arguments.hasArg(OPT_print_search_dirs) &&
      !command.HasOwnSysroot(toolchain)) {
    return "programs: =" + toolchain.root().str() +
           "/bin\nlibraries: =" + runtimes + ":" + system;
  }
  return std::nullopt;
}

}  // namespace

bool AnswerQuery(const CommandLine& command, const Toolchain& toolchain,
                 llvm::raw_ostream& out) {
  const std::optional<std::string> answer = Answer(command, toolchain);
  if (answer) out << *answer << '\n';
  return answer.has_value();
}

}  // namespace refract::cdriver
