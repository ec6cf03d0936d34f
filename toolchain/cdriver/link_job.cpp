#include "toolchain/cdriver/link_job.h"

#include <string>
#include <vector>

#include "clang/Driver/SanitizerArgs.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/cdriver/libraries.h"

namespace refract::cdriver {
namespace {

using namespace clang::options;  // NOLINT(google-build-using-namespace)
using llvm::createStringError;
using llvm::formatv;
using llvm::StringRef;
using targets::ObjectFormat;

/// GNU ld's words for what wasm-ld does anyway, and refuses to be told. Meson
/// passes them to every LLD.
constexpr StringRef kImpliedForWasm[] = {"--allow-shlib-undefined",
                                         "--as-needed", "--end-group",
                                         "--no-undefined", "--start-group"};

llvm::Error CheckLinker(const CommandLine& command) {
  const StringRef name = command.arguments().getLastArgValue(OPT_fuse_ld_EQ);
  if (command.HasOwnLinker() || llvm::is_contained({"", "ld", "lld"}, name))
    return llvm::Error::success();
  return createStringError(
      formatv("`-fuse-ld={0}` is not offered: the SDK's linker is LLD; leave "
              "the option out, or give a linker's path with `--ld-path=`",
              name));
}

llvm::Error CheckStatic(const CommandLine& command,
                        const Toolchain& toolchain) {
  const llvm::Triple triple(toolchain.target().triple);
  const auto* option =
      command.arguments().getLastArg(OPT_static, OPT_static_pie);
  if (option == nullptr || !triple.isOSGlibc() ||
      !command.WantsDefaultLibraries() || command.HasOwnSysroot(toolchain))
    return llvm::Error::success();
  return createStringError(formatv(
      "`{0}` is not offered for `{1}`, since glibc loads parts of "
      "itself at run time; for a static program use the target "
      "`{2}-linux-musl`",
      option->getSpelling(), toolchain.target().name, triple.getArchName()));
}

llvm::Error MissingRuntime(StringRef path, const CommandLine& command,
                           const Toolchain& toolchain) {
  std::vector<std::string> causes;
  for (const llvm::opt::Arg* argument : command.arguments()) {
    const std::string text = argument->getAsString(command.arguments());
    if (StringRef(text).contains("sanitize=") ||
        StringRef(text).contains("coverage") ||
        StringRef(text).contains("profile") || text.starts_with("-fxray"))
      causes.push_back("`" + text + "`");
  }
  const StringRef file = llvm::sys::path::filename(path);
  return createStringError(formatv(
      "the SDK has no runtime `{0}` for `{1}`; leave out {2}{3}", file,
      toolchain.target().name,
      causes.empty() ? "the option that needs it" : llvm::join(causes, ", "),
      file.contains("ubsan") ? ", or add `-fsanitize-trap=all`" : ""));
}

/// For WebAssembly, Clang instruments the code and names no runtime.
llvm::Error CheckSanitizers(const clang::driver::Compilation& plan,
                            const CommandLine& command,
                            const Toolchain& toolchain) {
  const clang::driver::SanitizerArgs wanted =
      plan.getDefaultToolChain().getSanitizerArgs(plan.getArgs());
  if (!command.WantsDefaultLibraries() || !wanted.linkRuntimes() ||
      !(wanted.needsAsanRt() || wanted.needsUbsanRt()))
    return llvm::Error::success();
  return MissingRuntime(
      wanted.needsAsanRt() ? "libclang_rt.asan" : "libclang_rt.ubsan", command,
      toolchain);
}

}  // namespace

llvm::Expected<llvm::opt::ArgStringList> FitLinkLine(
    llvm::ArrayRef<const char*> planned, const clang::driver::Compilation& plan,
    const CommandLine& command, const Toolchain& toolchain) {
  if (auto error = CheckLinker(command)) return error;
  if (auto error = CheckStatic(command, toolchain)) return error;
  if (auto error = CheckSanitizers(plan, command, toolchain)) return error;

  const targets::CCompiler& cc = toolchain.target().cc;
  llvm::opt::ArgStringList words;
  auto add = [&](const llvm::Twine& word) {
    words.push_back(plan.getArgs().MakeArgString(word));
  };
  if (!command.HasOwnLinker()) llvm::for_each(cc.link_arguments, add);

  auto has = [&](StringRef word) { return llvm::is_contained(planned, word); };
  const bool is_static = cc.prefers_static && has("-static");
  const std::string runtimes = toolchain.Resources() + "/lib/";
  const std::string system = toolchain.Sysroot() + "/lib";
  for (StringRef word : planned) {
    if (word.starts_with(runtimes)) {
      if (!word.contains("libclang_rt.builtins"))
        return MissingRuntime(word, command, toolchain);
      // GNU libtool copies a link line's `-l` options, but not its paths.
      add("-lclang_rt.builtins");
    } else if (is_static && word == "-lc") {
      // After the user's `-Bdynamic` it would be the shared one.
      add("-l:libc.a");
    } else if (toolchain.Makes(ObjectFormat::kCoff) && word.starts_with("-l") &&
               word != word.lower()) {
      const StringRef name = word.drop_front(2);
      add("-l" + RespellLibrary(name, command.arguments(), system)
                     .value_or(name.str()));
    } else if (!toolchain.Makes(ObjectFormat::kWasm) ||
               !llvm::is_contained(kImpliedForWasm, word)) {
      add(word);
    }
  }
  if (command.WantsDefaultLibraries()) llvm::for_each(cc.libraries, add);

  // The libraries that a program loads then use its copy of the C++ runtime.
  if (has("-lc++") && has("-dynamic-linker")) {
    add("--export-dynamic-symbol-list=" + toolchain.Runtimes() +
        "/lib/libc++.exports");
  }
  // A Mach-O file names the objects that hold its debug information.
  if (toolchain.Makes(ObjectFormat::kMachO) && !has("-oso_prefix") &&
      command.arguments().hasArg(OPT_ffile_prefix_map_EQ,
                                 OPT_fdebug_prefix_map_EQ)) {
    words.append({"-oso_prefix", "."});
  }
  return words;
}

}  // namespace refract::cdriver
