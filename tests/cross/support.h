// What the cross tests share: the SDK under test, a scratch folder and a way to
// run commands.

#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "targets/target.h"

namespace refract::cross {

using Command = std::vector<std::string>;
using Path = std::filesystem::path;

struct Outcome {
  int status = 0;      // Negative if the command could not start, or crashed.
  std::string output;  // Standard output and standard error together.
};

// Joins the parts of a command.
Command operator+(Command left, const Command& right);

// The whole of a file; a failure of the test if it cannot be read.
std::string ReadFile(const Path& path);

Path Sdk();
Path Refract();
Path Sysroot(const targets::Target& target);
// A file of tests/cross/programs.
Path Program(const std::string& name);

// Whether the SDK was configured with this target.
bool IsInSdk(const targets::Target& target);

// The SDK's descriptors, or those with one object format.
std::vector<const targets::Target*> AllTargets();
std::vector<const targets::Target*> TargetsWith(targets::ObjectFormat format);

// A test with a folder of its own, in which its commands run.
class ScratchTest : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  const Path& scratch() const { return scratch_; }

  Outcome Run(const Command& command) const;
  // The output of a command; a failure of the test unless its status is 0.
  std::string Succeed(const Command& command) const;

 private:
  Path scratch_;
};

// A test of one target, skipped if the SDK was configured without it.
class TargetTest
    : public ScratchTest,
      public ::testing::WithParamInterface<const targets::Target*> {
 protected:
  void SetUp() override;

  static const targets::Target& target() { return *GetParam(); }

  // Fills in `{sysroot}` and `{sdk}`.
  static Command Expand(const Command& words);
  // Clang, set to compile C for the target against its sysroot alone.
  static Command Clang();

  // Builds a Prismio program of tests/cross/programs, and returns the file.
  Path Build(const std::string& program) const;
};

// Names a `TargetTest` after its target.
std::string TargetName(
    const ::testing::TestParamInfo<const targets::Target*>& info);

#define REFRACT_FOR_TARGETS(Suite, list) \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(list), TargetName)

}  // namespace refract::cross
