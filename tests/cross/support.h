// What the cross tests share: the SDK under test, a scratch folder and a way to
// run commands.

#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "targets/target.h"

namespace refract::targets {

// Keeps addresses out of the names that GoogleTest gives to CTest.
inline void PrintTo(const Target* target, std::ostream* out) {
  *out << target->name;
}

}  // namespace refract::targets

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

// What the first group of a POSIX extended expression matches, at each match.
// `^` and `$` match at the ends of lines.
std::vector<std::string> Captures(const std::string& text,
                                  const std::string& pattern);

Path Checkout();
Path Cache();  // Where the sysroots were built.
Path Sdk();
Path Refract();
Path Sysroot(const targets::Target& target);
// A file of tests/cross/programs.
Path Program(const std::string& name);

// Whether the SDK was configured with this target.
bool IsInSdk(const targets::Target& target);

// The SDK's hosted targets, or those whose name holds some text.
std::vector<const targets::Target*> AllTargets();
std::vector<const targets::Target*> TargetsNamed(const std::string& part);
// Those whose programs this machine can run.
std::vector<const targets::Target*> RunnableTargets();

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

  // What llvm-readobj prints about a file.
  std::string Inspect(const Path& file, const Command& options) const;
};

// The CPU in a target's name. Inspection goes by the name, so that a wrong
// triple in a descriptor cannot agree with itself.
bool IsNamedArm64(const targets::Target& target);

#define REFRACT_FOR_TARGETS(Suite, list) \
  INSTANTIATE_TEST_SUITE_P(Targets, Suite, ::testing::ValuesIn(list))

}  // namespace refract::cross
