// Inspects Linux executables for what they ask of the machine that runs them.

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "tests/cross/support.h"

namespace refract::cross {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

using Elf = TargetTest;

TEST_P(Elf, IsForTheNamedCpu) {
  const std::map<std::string, std::string> machines = {
      {"aarch64", "EM_AARCH64"},
      {"armv7", "EM_ARM"},
      {"riscv64", "EM_RISCV"},
      {"x86_64", "EM_X86_64"}};
  const auto machine =
      machines.find(target().name.substr(0, target().name.find('-')));
  ASSERT_NE(machine, machines.end());
  EXPECT_THAT(
      Captures(Inspect(Build("survey.psm"), {"-h"}), "Machine: ([^ ]+)"),
      ElementsAre(machine->second));
}

TEST_P(Elf, StackIsNotExecutable) {
  const std::string segments =
      Inspect(Build("survey.psm"), {"-l", "--elf-output-style=GNU"});
  EXPECT_THAT(Captures(segments, "GNU_STACK[ 0-9a-fx]+([RWE]+) "),
              ElementsAre("RW"));
}

REFRACT_FOR_TARGETS(Elf, TargetsNamed("linux"));

using Musl = TargetTest;

TEST_P(Musl, NeedsNoLoader) {
  const auto segments =
      Captures(Inspect(Build("survey.psm"), {"-l"}), "Type: (PT_[A-Z_]+)");
  EXPECT_THAT(segments, Contains("PT_LOAD"));
  EXPECT_THAT(segments, Each(Not(AnyOf("PT_INTERP", "PT_DYNAMIC"))));
}

TEST_P(Musl, HelloIsAtMost24KB) {
  EXPECT_LE(std::filesystem::file_size(Build("hello.psm")), 24'000U);
}

TEST_P(Musl, LargeFrameCannotSkipTheGuardPage) {
  const Path program = scratch() / "app";
  Succeed({Refract(), "build", Program("guard.psm"), "--native",
           Program("guard.c"), "--target", target().name, "-o", program});
  EXPECT_EQ(Succeed(Expand(target().runner.command) + Command{program}),
            "2\nstopped by the guard\n");
}

REFRACT_FOR_TARGETS(Musl, TargetsNamed("musl"));

using Armv7 = TargetTest;

// Between them, these lack NEON, the upper 16 float registers and division.
TEST_P(Armv7, RunsOnTheLeastThatWasPromised) {
  const Path program = Build("survey.psm");
  for (const char* cpu : {"cortex-r5f", "cortex-a9,neon=off"}) {
    EXPECT_EQ(Succeed({"qemu-arm", "-cpu", cpu, program}),
              ReadFile(Program("survey.out")));
  }
}

TEST_P(Armv7, PassesFloatsInTheirRegisters) {
  // EABI version 5, and EF_ARM_ABI_FLOAT_HARD.
  EXPECT_THAT(Inspect(Build("hello.psm"), {"-h"}),
              HasSubstr("Flags [ (0x5000400)"));
}

REFRACT_FOR_TARGETS(Armv7, TargetsNamed("armv7"));

using Riscv = TargetTest;

TEST_P(Riscv, NeedsRv64gcAndNoMore) {
  const std::string report = Inspect(Build("survey.psm"), {"-h", "-A"});
  EXPECT_THAT(report, HasSubstr("EF_RISCV_FLOAT_ABI_DOUBLE"));
  // Those from `zmmul` on are parts of M, A and C.
  EXPECT_THAT(Captures(report, "_([a-z]+)[0-9]p[0-9]"),
              ElementsAre("m", "a", "f", "d", "c", "zicsr", "zifencei", "zmmul",
                          "zaamo", "zalrsc", "zca", "zcd"));
}

REFRACT_FOR_TARGETS(Riscv, TargetsNamed("riscv64"));

using Glibc = TargetTest;

TEST_P(Glibc, UsesTheStandardLoaderAndNoSearchPath) {
  const std::string report =
      Inspect(Build("survey.psm"), {"-l", "-d", "--elf-output-style=GNU"});
  EXPECT_THAT(
      Captures(report, "interpreter: (.*)]"),
      ElementsAre(IsNamedArm64(target()) ? "/lib/ld-linux-aarch64.so.1"
                                         : "/lib64/ld-linux-x86-64.so.2"));
  EXPECT_THAT(Captures(report, "(RPATH|RUNPATH)"), IsEmpty());
  EXPECT_THAT(report, HasSubstr("NOW PIE"));
}

TEST_P(Glibc, NeedsOnlyGlibcsLibraries) {
  const auto needed =
      Captures(Inspect(Build("survey.psm"), {"-d"}), "NEEDED.*\\[(.*)]");
  EXPECT_THAT(needed, Contains("libc.so.6"));
  EXPECT_THAT(needed,
              Each(AnyOf("libc.so.6", "libm.so.6", "libpthread.so.0",
                         "libdl.so.2", "librt.so.1", StartsWith("ld-linux"))));
}

TEST_P(Glibc, NeedsNoVersionNewerThanPromised) {
  const int promised = target().name.ends_with(".2.17") ? 17 : 28;
  const auto minors = Captures(Inspect(Build("survey.psm"), {"--version-info"}),
                               "GLIBC_2\\.([0-9]+)");
  ASSERT_THAT(minors, Not(IsEmpty()));
  for (const std::string& minor : minors) EXPECT_LE(std::stoi(minor), promised);
}

REFRACT_FOR_TARGETS(Glibc, TargetsNamed("linux-gnu"));

}  // namespace
}  // namespace refract::cross
