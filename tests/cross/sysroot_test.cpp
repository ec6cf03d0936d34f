// Tests each descriptor against its sysroot with C alone, so that a fault here
// is never the compiler's.

#include <gmock/gmock.h>

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "tests/cross/support.h"

namespace refract::cross {
namespace {

using targets::LinkerFlavor;
using targets::Target;
using ::testing::HasSubstr;

Command ClaimsOf(const Target& target) {
  const auto define = [](const std::string& name, int value) {
    return "-D" + name + "=" + std::to_string(value);
  };
  Command claims = {
      define("POINTER_BITS", target.pointer_bits),
      define("ALIGNMENT_64", target.alignment_64),
      define("ALIGNMENT_128", target.alignment_128),
      define("ERRNO_INTERRUPTED", target.errno_interrupted),
      define("ERRNO_AGAIN", target.errno_again),
      target.errno_accessor.empty()
          ? "-DERRNO_VARIABLE=" + target.errno_variable
          : "-DERRNO_ACCESSOR=" + target.errno_accessor,
      "-DWRITE=" + target.console_write.name,
      define("WRITE_COUNT_BITS", target.console_write.count_bits),
      define("WRITE_RESULT_BITS", target.console_write.result_bits),
  };
  if (target.sysroot_recipe.front() == "glibc") {
    const llvm::StringRef version = target.sysroot_recipe.back();
    claims.push_back("-DGLIBC_MINOR=" + version.split('.').second.str());
  }
  return claims;
}

std::string LldFor(LinkerFlavor flavor) {
  switch (flavor) {
    case LinkerFlavor::kElf:
    case LinkerFlavor::kMinGw:
      return "ld.lld-22";
    case LinkerFlavor::kMachO:
      return "ld64.lld-22";
    case LinkerFlavor::kWasm:
      return "wasm-ld-22";
  }
}

class Sysroots : public TargetTest {
 protected:
  Outcome CheckClaims(const Target& claimed) const {
    return Run(Clang() + ClaimsOf(claimed) +
               Command{"-fsyntax-only", Program("claims.c")});
  }

  // Links probe.c by the descriptor's line.
  Path LinkProbe() const {
    const targets::Linker& linker = target().linker;
    Path output = scratch() / ("probe" + target().executable_suffix);
    Succeed(Clang() +
            Command{"-O1", "-c", Program("probe.c"), "-o", "probe.o"});
    Succeed(Expand(Command{LldFor(linker.flavor)} + linker.arguments +
                   linker.strip_arguments + Command{"-o", output} +
                   linker.start_files + Command{"probe.o"} + linker.libraries +
                   linker.end_files));
    return output;
  }
};

TEST_P(Sysroots, HeadersAgreeWithTheDescriptor) {
  const Outcome outcome = CheckClaims(target());
  EXPECT_EQ(outcome.status, 0) << outcome.output;
}

TEST_P(Sysroots, HeadersRefuteAWrongDescriptor) {
  Target wrong = target();
  wrong.errno_again += 1;
  wrong.console_write.count_bits = 16;
  const std::string errors = CheckClaims(wrong).output;
  EXPECT_THAT(errors, HasSubstr("errno.again"));
  EXPECT_THAT(errors, HasSubstr("console_write.count_bits"));
}

TEST_P(Sysroots, LlvmKnowsTheCpuAndFeatures) {
  // It warns of what it does not know, and goes on.
  EXPECT_EQ(
      Succeed({"llc-22", "-mtriple=" + target().triple, "-mcpu=" + target().cpu,
               "-mattr=" + target().features, "-filetype=null"}),
      "");
}

TEST_P(Sysroots, LinkLineLinksC) {
  EXPECT_TRUE(std::filesystem::exists(LinkProbe()));
}

TEST_P(Sysroots, LibrariesNameNoFolderOfTheBuildMachine) {
  const Outcome matches =
      Run({"grep", "--recursive", "--files-with-matches", "--fixed-strings",
           "-e", Checkout(), "-e", Cache(), "-e", "/usr/lib/llvm",
           Sysroot(target()) / "lib", Sdk() / "lib" / target().name});
  EXPECT_EQ(matches.output, "");
}

TEST_P(Sysroots, EveryInputHasItsLicence) {
  const Path notices = Sdk() / "share/licenses" / target().sysroot;
  const std::string inputs = ReadFile(notices / "inputs.txt");
  size_t licences = 0;
  for (const auto& entry : std::filesystem::directory_iterator(notices)) {
    licences += entry.is_directory() && !std::filesystem::is_empty(entry);
  }
  EXPECT_GE(licences, 2U);  // A C library and the builtins, at the least.
  EXPECT_EQ(licences, llvm::StringRef(inputs).count('\n'));
}

REFRACT_FOR_TARGETS(Sysroots, AllTargets());

using RunnableSysroots = Sysroots;

TEST_P(RunnableSysroots, LinkLineMakesAWorkingProgram) {
  const Outcome outcome =
      Run(Expand(target().runner.command) + Command{LinkProbe()});
  EXPECT_EQ(outcome.output, "1.587 32 6");
  EXPECT_EQ(outcome.status, 3);
}

REFRACT_FOR_TARGETS(RunnableSysroots, RunnableTargets());

using MuslSysroots = Sysroots;

// Every header that can rename a function is asked whether it does so here.
TEST_P(MuslSysroots, HeadersRenameWhatTheDescriptorDoes) {
  const std::string headers =
      Succeed({"grep", "--recursive", "--files-with-matches", "^__REDIR(",
               Sysroot(target()) / "include"});
  Command preprocess =
      Clang() + Command{"-E", "-D_GNU_SOURCE", "-xc", "/dev/null"};
  for (const std::string& header : Captures(headers, "^(.+)$")) {
    preprocess = preprocess + Command{"-include", header};
  }
  const std::string text = Succeed(preprocess);
  targets::Renames found;
  for (const auto& [name, symbol] :
       llvm::zip_equal(Captures(text, R"(__typeof__\((.+)\) .+ __asm__)"),
                       Captures(text, R"re(__asm__\("(.+)"\))re"))) {
    found[name] = symbol;
  }
  EXPECT_EQ(found, target().c_symbols);
}

REFRACT_FOR_TARGETS(MuslSysroots, TargetsNamed("musl"));

using WasmStack = Sysroots;

TEST_P(WasmStack, OverflowTraps) {
  const Outcome outcome =
      Run(Expand(target().runner.command) + Command{LinkProbe(), "overflow"});
  EXPECT_THAT(outcome.output, HasSubstr("memory access out of bounds"));
  EXPECT_EQ(outcome.status, 134);
}

REFRACT_FOR_TARGETS(WasmStack, TargetsNamed("wasm"));

}  // namespace
}  // namespace refract::cross
