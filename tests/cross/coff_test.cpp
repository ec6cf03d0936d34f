// Inspects Windows executables for what they ask of the machine that runs them.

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
using ::testing::StartsWith;

using Coff = TargetTest;

TEST_P(Coff, IsAConsoleProgramForTheNamedCpuAndWindows10) {
  const std::string header = Inspect(Build("survey.psm"), {"-h"});
  EXPECT_THAT(Captures(header, "IMAGE_FILE_MACHINE_([^ ]+)"),
              ElementsAre(IsNamedArm64(target()) ? "ARM64" : "AMD64"));
  EXPECT_THAT(Captures(header, "OperatingSystemVersion: (.*)"),
              ElementsAre("10", "0"));
  EXPECT_THAT(header, HasSubstr("IMAGE_SUBSYSTEM_WINDOWS_CUI"));
}

TEST_P(Coff, AsksForEightMegabytesOfStackAndTheUsualProtections) {
  const std::string header = Inspect(Build("survey.psm"), {"-h"});
  EXPECT_THAT(header, HasSubstr("SizeOfStackReserve: 8388608\n"));
  EXPECT_THAT(header, HasSubstr("DYNAMIC_BASE"));
  EXPECT_THAT(header, HasSubstr("NX_COMPAT"));
}

// The UCRT is part of Windows 10, under the names api-ms-win-crt-*.
TEST_P(Coff, ImportsOnlySystemLibraries) {
  const auto libraries = Captures(
      Inspect(Build("survey.psm"), {"--coff-imports"}), "^ *Name: (.*)");
  EXPECT_THAT(libraries, Contains("KERNEL32.dll"));
  EXPECT_THAT(libraries,
              Each(AnyOf("KERNEL32.dll", StartsWith("api-ms-win-crt-"))));
}

REFRACT_FOR_TARGETS(Coff, TargetsNamed("windows"));

}  // namespace
}  // namespace refract::cross
