#include "toolchain/cdriver/command_line.h"

#include <optional>

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/cdriver/libraries.h"

namespace refract::cdriver {
namespace {

using namespace clang::options;  // NOLINT(google-build-using-namespace)
using llvm::StringRef;
using llvm::Triple;
using llvm::opt::Arg;
using targets::ObjectFormat;

std::string Variable(StringRef name) {
  return llvm::sys::Process::GetEnv(name).value_or("");
}

/// Appends options of which Clang is not to say that they went unused.
void AppendQuietly(llvm::ArrayRef<std::string> options,
                   std::vector<std::string>& words) {
  words.emplace_back("--start-no-unused-arguments");
  llvm::append_range(words, options);
  words.emplace_back("--end-no-unused-arguments");
}

}  // namespace

CommandLine::CommandLine(llvm::ArrayRef<const char*> words)
    : words_(words),
      arguments_(clang::getDriverOptTable().ParseArgs(
          words, missing_index_, missing_count_,
          llvm::opt::Visibility(ClangOption))) {}

bool CommandLine::HasOwnSysroot(const Toolchain& toolchain) const {
  std::string folder = arguments_.getLastArgValue(OPT__sysroot_EQ).str();
  if (folder.empty() && toolchain.Makes(ObjectFormat::kMachO))
    folder = arguments_.getLastArgValue(OPT_isysroot, Variable("SDKROOT"));
  return !folder.empty() &&
         !llvm::sys::fs::equivalent(folder, toolchain.Sysroot());
}

bool CommandLine::HasOwnLinker() const {
  return arguments_.hasArg(OPT_ld_path_EQ) ||
         llvm::sys::path::is_absolute(
             arguments_.getLastArgValue(OPT_fuse_ld_EQ));
}

bool CommandLine::WantsDefaultLibraries() const {
  return !arguments_.hasArg(OPT_nostdlib, OPT_nodefaultlibs, OPT_r);
}

bool CommandLine::LinksStaticallyUnasked(const Toolchain& toolchain) const {
  return toolchain.target().cc.prefers_static &&
         !arguments_.hasArg(OPT_Action_Group, OPT_M, OPT_MM, OPT_r, OPT_shared,
                            OPT_dynamic, OPT_static, OPT_static_pie) &&
         !HasOwnSysroot(toolchain) && !NeedsLoader(arguments_);
}

CommandLine::Words CommandLine::Defaults(const Toolchain& toolchain,
                                         StringRef triple) const {
  Words words = {"--target=" + triple.str(), "--no-default-config",
                 "-rtlib=compiler-rt", "-stdlib=libc++"};
  // Or Clang would look for this machine's.
  words.push_back("--cuda-path=" + toolchain.Resources());
  llvm::append_range(words, toolchain.target().cc.arguments);

  const bool is_apple = toolchain.Makes(ObjectFormat::kMachO);
  if (!HasOwnSysroot(toolchain))
    words.push_back((is_apple ? "-isysroot" : "--sysroot=") +
                    toolchain.Sysroot());
  if (is_apple && Triple(triple).getOSVersion().empty()) {
    std::string oldest = Variable("MACOSX_DEPLOYMENT_TARGET");
    if (oldest.empty())
      oldest = Triple(toolchain.target().triple).getOSVersion().getAsString();
    words.push_back("-mmacos-version-min=" + oldest);
  }

  // Clang only checks that the file exists. For WebAssembly it takes the path
  // from the other option.
  const std::string linker = toolchain.root().str() + "/bin/refract";
  if (HasOwnLinker()) return words;
  if (toolchain.Makes(ObjectFormat::kWasm)) {
    words.push_back("-fuse-ld=" + linker);
  } else {
    words.insert(words.end(), {"-fuse-ld=lld", "--ld-path=" + linker});
  }
  return words;
}

CommandLine::Words CommandLine::SearchPaths(const Toolchain& toolchain) const {
  Words words;
  for (const std::string& root : {toolchain.Runtimes(), toolchain.Sysroot()}) {
    words.insert(words.end(), {"-B" + root + "/lib", "-L" + root + "/lib"});
    if (HasOwnSysroot(toolchain)) break;
  }
  if (!arguments_.hasArg(OPT_nostdinc, OPT_nostdlibinc, OPT_stdlibxx_isystem) &&
      arguments_.getLastArgValue(OPT_stdlib_EQ) != "libstdc++") {
    words.push_back("-stdlib++-isystem" + toolchain.Runtimes() + "/include");
  }
  return words;
}

std::vector<std::string> CommandLine::Complete(const Toolchain& toolchain,
                                               StringRef triple) const {
  // The places of the words that the SDK's own stand in for.
  llvm::SmallSet<size_t, 8> replaced;
  auto replace = [&](ID option) {
    for (const Arg* argument : arguments_.filtered(option)) {
      replaced.insert(argument->getIndex());
      if (words_[argument->getIndex()] == StringRef("-target"))
        replaced.insert(argument->getIndex() + 1);
    }
  };
  replace(OPT_target);
  if (toolchain.target().cc.prefers_static) replace(OPT_dynamic);

  Words first = Defaults(toolchain, triple);
  if (LinksStaticallyUnasked(toolchain)) {
    const bool is_pie = arguments_.hasFlag(OPT_pie, OPT_no_pie, false);
    first.emplace_back(is_pie ? "-static-pie" : "-static");
    replace(OPT_pie);
    replace(OPT_no_pie);
    // Go and CMake pass it unasked, and Clang would call it unused.
    if (arguments_.hasArg(OPT_rdynamic)) first.emplace_back("-Wl,-E");
    replace(OPT_rdynamic);
  }
  // So that neither `__FILE__` nor debug information says where the SDK is.
  first.push_back("-ffile-prefix-map=" + toolchain.root().str() + "=refract");

  // Nothing can follow `--`, or an option that lacks its value.
  size_t end = missing_count_ > 0 ? missing_index_ : words_.size();
  if (const Arg* rest = arguments_.getLastArg(OPT__DASH_DASH))
    end = rest->getIndex();

  Words all;
  AppendQuietly(first, all);
  for (size_t index = 0; index < end; ++index) {
    if (!replaced.contains(index)) all.emplace_back(words_[index]);
  }
  AppendQuietly(SearchPaths(toolchain), all);
  all.insert(all.end(), words_.begin() + end, words_.end());
  return all;
}

}  // namespace refract::cdriver
