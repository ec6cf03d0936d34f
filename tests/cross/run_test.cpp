// Runs one program on every target that has a runner. For glibc the runner is
// the sysroot's own loader, so this is the oldest glibc that was promised.

#include "tests/cross/support.h"

namespace refract::cross {
namespace {

using Runner = TargetTest;

TEST_P(Runner, ProgramPrintsTheSameBytesAsOnEveryTarget) {
  EXPECT_EQ(
      Succeed(Expand(target().runner.command) + Command{Build("survey.psm")}),
      ReadFile(Program("survey.out")));
}

REFRACT_FOR_TARGETS(Runner, RunnableTargets());

}  // namespace
}  // namespace refract::cross
