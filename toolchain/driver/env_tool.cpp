// `refract env`.

#include <cstdlib>
#include <optional>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "toolchain/cdriver/build_systems.h"
#include "toolchain/driver/runner.h"
#include "toolchain/driver/tools.h"

namespace refract::driver {
namespace {

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;

constexpr llvm::StringLiteral kHelp =
    "Usage: refract env [--target T] [--cmake | --meson [-o FILE]]\n"
    "\n"
    "Prints shell exports for Make and Autoconf, or the path of a CMake\n"
    "toolchain file or a Meson cross file. That one is written to FILE, or "
    "else\n"
    "to the user's cache folder.\n";

struct Options {
  StringRef target;
  /// "--cmake", "--meson", "--help", or empty for the exports.
  StringRef form;
  StringRef output;
};

Expected<Options> Parse(const ToolCall& call) {
  Options options = {.target = call.target.name};
  for (auto words = call.words; !words.empty();) {
    StringRef word = words.consume_front();
    if (word == "--target" || word == "-o") {
      if (words.empty())
        return createStringError("`" + word + "` needs a value");
      (word == "-o" ? options.output : options.target) = words.consume_front();
    } else if (word.consume_front("--target=")) {
      options.target = word;
    } else if (word != "--cmake" && word != "--meson" && word != "--help") {
      return createStringError("unknown argument `" + word +
                               "`; see `refract env --help`");
    } else if (!options.form.empty() && options.form != word) {
      return createStringError("`" + word + "` cannot go with `" +
                               options.form + "`");
    } else {
      options.form = word;
    }
  }
  if (!options.output.empty() && options.form != "--meson")
    return createStringError("`-o` needs `--meson`");
  return options;
}

/// Meson takes no paths relative to a cross file, so an SDK that may be moved
/// cannot hold one. The cache has a file for each SDK's folder and target.
Expected<std::string> CachedCrossFile(const cdriver::Toolchain& toolchain) {
  llvm::SmallString<128> path;
  if (llvm::sys::path::cache_directory(path)) {
    llvm::sys::path::append(
        path, "refract", "meson",
        llvm::utohexstr(llvm::xxh3_64bits(toolchain.root())));
    if (!llvm::sys::fs::create_directories(path))
      return (path + "/" + toolchain.target().name + ".ini").str();
  }
  return createStringError("cannot make the cache folder `" + path +
                           "`; name the cross file with `-o FILE`");
}

/// Gives the file's path.
Expected<std::string> WriteCrossFile(const cdriver::Toolchain& toolchain,
                                     StringRef output) {
  Expected<std::string> text =
      cdriver::MesonCrossFile(toolchain, CanRunNow(toolchain.target()));
  if (!text) return text.takeError();
  Expected<std::string> path =
      output.empty() ? CachedCrossFile(toolchain) : output.str();
  if (!path) return path.takeError();
  if (auto error = llvm::writeToOutput(*path, [&](llvm::raw_ostream& out) {
        out << *text;
        return llvm::Error::success();
      }))
    return error;
  return path;
}

}  // namespace

Expected<int> EnvTool(const ToolCall& call) {
  Expected<Options> options = Parse(call);
  if (!options) return options.takeError();
  if (options->form == "--help") {
    llvm::outs() << kHelp;
    return EXIT_SUCCESS;
  }
  auto target = call.sdk.targets().Find(options->target);
  if (!target) return target.takeError();
  if (auto error = call.sdk.RequireSysroot(*target)) return error;

  const cdriver::Toolchain toolchain(call.root, *target);
  if (options->form.empty()) {
    llvm::outs() << cdriver::ShellExports(toolchain);
  } else if (options->form == "--cmake") {
    llvm::outs() << cdriver::CMakeToolchainFile(toolchain) << '\n';
  } else {
    Expected<std::string> path = WriteCrossFile(toolchain, options->output);
    if (!path) return path.takeError();
    llvm::outs() << *path << '\n';
  }
  return EXIT_SUCCESS;
}

}  // namespace refract::driver
