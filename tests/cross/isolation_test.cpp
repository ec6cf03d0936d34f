// A build depends on the SDK and the user's files, and on nothing else: not on
// the machine's tools, the folder or the time.

#include <chrono>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/cross/support.h"

namespace refract::cross {
namespace {

namespace fs = std::filesystem;

using targets::Target;

class Isolation : public ScratchTest {
 protected:
  // What `all` means, less what the SDK was configured without.
  static std::vector<const Target*> Targets() {
    std::vector<const Target*> found = AllTargets();
    std::erase_if(found, [](const Target* target) {
      return !target->in_all || !IsInSdk(*target);
    });
    return found;
  }

  static Command BuildArguments() {
    const bool is_whole = llvm::all_of(
        AllTargets(), [](const Target* target) { return IsInSdk(*target); });
    Command names;
    for (const Target* target : Targets()) names.push_back(target->name);
    return {"build",     "app.psm",
            "--target",  is_whole ? "all" : llvm::join(names, ","),
            "--out-dir", "dist",
            "--native",  "native.c"};
  }

  // Makes a folder that holds app.psm and native.c.
  static Path Project(const Path& folder) {
    fs::create_directories(folder);
    fs::copy_file(Program("survey.psm"), folder / "app.psm");
    fs::copy_file(Program("stamp.c"), folder / "native.c");
    return folder;
  }

  void BuildIn(const Path& project, const Command& options = {}) const {
    Succeed(Command{"env", "--chdir", project, Refract()} + BuildArguments() +
            options);
  }

  static void ExpectSameOutputs(const Path& first, const Path& second) {
    ASSERT_FALSE(Targets().empty());
    for (const Target* target : Targets()) {
      const Path file =
          Path("dist") / target->name / ("app" + target->executable_suffix);
      // EXPECT_EQ would print both executables.
      EXPECT_TRUE(ReadFile(first / file) == ReadFile(second / file))
          << file << " differs";
    }
  }
};

TEST_F(Isolation, TheSdkAloneInAnEmptyRootBuildsEveryTarget) {
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "A sanitized `refract` is not statically linked";
#endif
  const Path root = scratch() / "root";
  const Path inside = Project(root / "work");
  fs::copy(Sdk(), root / "moved SDK", fs::copy_options::recursive);

  // The root has no /proc, /dev or /tmp, and the environment is empty.
  Succeed(Command{"env", "--ignore-environment", "/usr/bin/unshare",
                  "--map-root-user", "--root", root, "--wd", "/work",
                  "/moved SDK/bin/refract"} +
          BuildArguments());

  const Path outside = Project(scratch() / "outside");
  BuildIn(outside);
  ExpectSameOutputs(inside, outside);
}

class Reproducible : public Isolation,
                     public ::testing::WithParamInterface<std::string> {};

TEST_P(Reproducible, TwoFoldersAndTwoTimesGiveTheSameBytes) {
  const Path first = Project(scratch() / "a");
  BuildIn(first, {GetParam()});
  // File formats keep time in whole seconds.
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const Path second = Project(scratch() / "another földer" / "deeper");
  BuildIn(second, {GetParam()});
  ExpectSameOutputs(first, second);
}

INSTANTIATE_TEST_SUITE_P(Options, Reproducible,
                         ::testing::Values("-O0", "-O2", "-g"));

}  // namespace
}  // namespace refract::cross
