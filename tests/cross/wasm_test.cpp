// Inspects WebAssembly modules for what they ask of the engine that runs them.

#include <gmock/gmock.h>

#include <string>

#include "tests/cross/support.h"

namespace refract::cross {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::StrEq;
using ::testing::UnorderedElementsAre;

using Wasm = TargetTest;

TEST_P(Wasm, IsAWasiCommandThatImportsNothingElse) {
  const std::string report = Succeed({"obj2yaml-22", Build("survey.psm")});
  const auto modules = Captures(report, "- Module: +(.*)");
  EXPECT_THAT(Captures(report, "Field: +(.*)"), Contains("fd_write"));
  EXPECT_THAT(modules, Each(StrEq("wasi_snapshot_preview1")));
  EXPECT_THAT(Captures(report, "- Name: +(.*)\n +Kind:"),
              UnorderedElementsAre("memory", "_start"));
}

REFRACT_FOR_TARGETS(Wasm, TargetsNamed("wasm"));

}  // namespace
}  // namespace refract::cross
