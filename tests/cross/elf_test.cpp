// Inspects Linux executables for what they ask of the machine that runs them.

#include <gmock/gmock.h>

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
  EXPECT_THAT(
      Captures(Inspect(Build("survey.psm"), {"-h"}), "Machine: ([^ ]+)"),
      ElementsAre(IsNamedArm64(target()) ? "EM_AARCH64" : "EM_X86_64"));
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

REFRACT_FOR_TARGETS(Musl, TargetsNamed("musl"));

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
