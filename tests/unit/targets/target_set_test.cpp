#include "targets/target_set.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace refract::targets {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

// The name that `text` resolves to among the SDK's targets, or the error.
std::string Resolve(llvm::StringRef text) {
  const TargetSet set = llvm::cantFail(TargetSet::Load("targets"));
  llvm::Expected<const Target&> target = set.Find(text);
  return target ? target->name : toString(target.takeError());
}

TEST(ShippedTargets, AllMeansNine) {
  const TargetSet set = llvm::cantFail(TargetSet::Load("targets"));
  std::vector<std::string> all;
  std::vector<std::string> others;
  for (const Target& target : set.targets()) {
    (target.in_all ? all : others).push_back(target.name);
  }
  EXPECT_THAT(
      all,
      ElementsAre("aarch64-linux-gnu", "aarch64-linux-musl", "aarch64-macos",
                  "aarch64-windows-gnu", "wasm32-wasi", "x86_64-linux-gnu",
                  "x86_64-linux-musl", "x86_64-macos", "x86_64-windows-gnu"));
  EXPECT_THAT(others, ElementsAre("aarch64-linux-gnu.2.17", "aarch64-none",
                                  "armv7-linux-musleabihf", "i686-none",
                                  "riscv64-linux-musl", "x86_64-linux-gnu.2.17",
                                  "x86_64-none"));
}

TEST(ShippedTargets, OrdinalsFollowStdPlatform) {
  const TargetSet set = llvm::cantFail(TargetSet::Load("targets"));
  const auto ordinals = [&](llvm::StringRef name) {
    const Target& target = llvm::cantFail(set.Find(name));
    return std::vector{target.system_ordinal, target.architecture_ordinal,
                       target.environment_ordinal};
  };
  EXPECT_THAT(ordinals("x86_64-linux-gnu"), ElementsAre(1, 0, 0));
  EXPECT_THAT(ordinals("aarch64-linux-musl"), ElementsAre(1, 1, 1));
  EXPECT_THAT(ordinals("x86_64-windows-gnu"), ElementsAre(0, 0, 3));
  EXPECT_THAT(ordinals("aarch64-macos"), ElementsAre(2, 1, 4));
  EXPECT_THAT(ordinals("wasm32-wasi"), ElementsAre(3, 2, 4));
  EXPECT_THAT(ordinals("riscv64-linux-musl"), ElementsAre(1, 2, 1));
  EXPECT_THAT(ordinals("armv7-linux-musleabihf"), ElementsAre(1, 2, 1));
}

TEST(ShippedTargets, OtherToolchainsSpellingsAreAliases) {
  EXPECT_EQ(Resolve("x86_64-unknown-linux-gnu"), "x86_64-linux-gnu");
  EXPECT_EQ(Resolve("x86_64-linux-gnu.2.28"), "x86_64-linux-gnu");
  EXPECT_EQ(Resolve("x86_64-w64-mingw32"), "x86_64-windows-gnu");
  EXPECT_EQ(Resolve("aarch64-pc-windows-gnullvm"), "aarch64-windows-gnu");
  EXPECT_EQ(Resolve("arm64-apple-darwin"), "aarch64-macos");
  EXPECT_EQ(Resolve("wasm32-wasip1"), "wasm32-wasi");
  EXPECT_EQ(Resolve("riscv64gc-unknown-linux-musl"), "riscv64-linux-musl");
  EXPECT_EQ(Resolve("armv7-unknown-linux-musleabihf"),
            "armv7-linux-musleabihf");
  EXPECT_EQ(Resolve("arm-linux-musleabihf"), "armv7-linux-musleabihf");
}

TEST(ShippedTargets, ANearbyProcessorOrAbiIsNoAlias) {
  // Rust's name for ARMv6, and the ABI that passes floats as integers.
  for (const char* name :
       {"arm-unknown-linux-musleabihf", "armv7-unknown-linux-musleabi"}) {
    EXPECT_THAT(Resolve(name), HasSubstr("unknown target"));
  }
}

TEST(ShippedTargets, AMisspellingSuggestsTheNearestName) {
  EXPECT_THAT(Resolve("aarch46-linux-musl"),
              HasSubstr("did you mean `aarch64-linux-musl`?"));
  EXPECT_THAT(Resolve("arm64-aple-darwin"),
              HasSubstr("did you mean `aarch64-macos`?"));
  EXPECT_THAT(Resolve("WASM32-WASI"), HasSubstr("did you mean `wasm32-wasi`?"));
}

TEST(ShippedTargets, AnUnknownGlibcListsThoseThatExist) {
  EXPECT_THAT(Resolve("x86_64-linux-gnu.2.31"),
              AllOf(HasSubstr("unknown target `x86_64-linux-gnu.2.31`"),
                    HasSubstr("x86_64-linux-gnu, x86_64-linux-gnu.2.17")));
}

TEST(ShippedTargets, NothingIsSuggestedForAFarName) {
  for (const std::string& text :
       {std::string("amiga"), std::string(), std::string(100000, 'x')}) {
    EXPECT_THAT(Resolve(text), AllOf(Not(HasSubstr("did you mean")),
                                     HasSubstr("the targets are aarch64-")));
  }
}

// Adds descriptors to a copy of the shipped bases.
class Descriptor : public ::testing::Test {
 protected:
  void SetUp() override {
    llvm::SmallString<128> path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("targets", path));
    folder_ = std::string(path);
    std::filesystem::copy("targets/base", folder_ / "base");
    Write("base/valid", R"(inherits = ["base/x86_64", "base/musl"]
                           triple = "x86_64-unknown-linux-musl"
                           sysroot = "musl")");
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  void Write(const std::string& name, const std::string& text) {
    std::ofstream(folder_ / (name + ".toml")) << text << '\n';
  }

  llvm::Expected<TargetSet> Load() { return TargetSet::Load(folder_.string()); }

  // Why the folder does not load; empty if it does.
  std::string Failure() { return toString(Load().takeError()); }

  // The same, after writing a valid descriptor with `text` from line 2 on.
  std::string FailureWith(const std::string& text) {
    Write("new", "inherits = ['base/valid']\n" + text);
    return Failure();
  }

 private:
  std::filesystem::path folder_;
};

TEST_F(Descriptor, ReplacesValuesAndAppendsToLists) {
  ASSERT_EQ(FailureWith("cpu = 'znver3'\nruntime_platforms = ['extra']"), "");
  const TargetSet set = llvm::cantFail(Load());
  const Target& target = set.targets().front();
  EXPECT_EQ(target.name, "new");
  EXPECT_EQ(target.cpu, "znver3");
  EXPECT_EQ(target.errno_again, 11);
  EXPECT_THAT(target.runtime_platforms,
              ElementsAre("posix", "unix", "linux", "extra"));
}

TEST_F(Descriptor, MergesTables) {
  Write("base/old", "c_symbols = { stat = 'stat32', time = 'time64' }");
  Write("new",
        "inherits = ['base/valid', 'base/old']\nc_symbols.stat = 'stat64'");
  const TargetSet set = llvm::cantFail(Load());
  const Renames& symbols = set.targets().front().c_symbols;
  EXPECT_EQ(Renamed(symbols, "stat"), "stat64");
  EXPECT_EQ(Renamed(symbols, "time"), "time64");
  EXPECT_EQ(Renamed(symbols, "read"), "read");
}

TEST_F(Descriptor, ConsoleWidthsFollowThePointerUnlessGiven) {
  ASSERT_EQ(FailureWith("console_write.count_bits = 32"), "");
  const TargetSet set = llvm::cantFail(Load());
  EXPECT_EQ(set.targets().front().console_write.count_bits, 32);
  EXPECT_EQ(set.targets().front().console_write.result_bits, 64);
}

TEST_F(Descriptor, RefusesUnknownKeys) {
  EXPECT_THAT(FailureWith("cpus = 'x'"),
              EndsWith("new.toml:2: unknown key `cpus`"));
  EXPECT_THAT(FailureWith("[errno]\nagian = 11"),
              EndsWith("new.toml:3: unknown key `errno.agian`"));
  EXPECT_THAT(FailureWith("[extra]"), EndsWith("unknown key `extra`"));
}

TEST_F(Descriptor, RefusesValuesOfTheWrongType) {
  EXPECT_THAT(FailureWith("cpu = 1"), EndsWith("`cpu` must be a string"));
  EXPECT_THAT(FailureWith("in_all = 1"), EndsWith("must be true or false"));
  EXPECT_THAT(FailureWith("aliases = ['a', 1]"), EndsWith("a list of strings"));
  EXPECT_THAT(FailureWith("stack_probe = 'maybe'"),
              EndsWith("must be one of none, inline, call, entry"));
  EXPECT_THAT(FailureWith("registers.a = 1"), EndsWith("a table of strings"));
  for (const std::string value : {"'64'", "64.0", "-64", "4294967360"}) {
    EXPECT_THAT(FailureWith("pointer_bits = " + value),
                EndsWith("must be a positive integer"));
  }
}

TEST_F(Descriptor, RefusesWhatContradictsTheTriple) {
  for (const std::string line :
       {"pointer_bits = 32", "system = 'macos'", "platform = 'Windows'",
        "architecture = 'ARM64'", "environment = 'GNU'",
        "object_format = 'coff'", "linker.flavor = 'wasm'"}) {
    const std::string key = line.substr(0, line.find(' '));
    EXPECT_THAT(FailureWith(line),
                HasSubstr("new.toml: `" + key + "` contradicts the triple"));
  }
  EXPECT_THAT(FailureWith("triple = 'z80-unknown-linux'"),
              HasSubstr("unknown CPU or system"));
}

TEST_F(Descriptor, RefusesOtherContradictions) {
  EXPECT_THAT(FailureWith("errno.variable = 'e'"), HasSubstr("exactly one"));
  EXPECT_THAT(FailureWith("errno.again = 4"), HasSubstr("must differ"));
  EXPECT_THAT(FailureWith("console_write.count_bits = 8"), HasSubstr("widths"));
  EXPECT_THAT(FailureWith("alignment_128 = 12"), HasSubstr("power of two"));
  EXPECT_THAT(FailureWith("runner.package = 'p'"), HasSubstr("each other"));
  EXPECT_THAT(FailureWith("capabilities = ['gpu']"), HasSubstr("`gpu`"));
}

TEST_F(Descriptor, NamesAMissingKey) {
  Write("new", "inherits = ['base/x86_64', 'base/musl']");
  EXPECT_THAT(Failure(), EndsWith("new.toml: `triple` is missing"));
}

TEST_F(Descriptor, PlacesASyntaxError) {
  EXPECT_THAT(FailureWith("cpu = "), HasSubstr("new.toml:2: "));
}

TEST_F(Descriptor, RefusesBadInheritance) {
  Write("new", "inherits = ['base/absent']");
  EXPECT_THAT(Failure(), HasSubstr("base/absent.toml': No such file"));
  Write("base/absent", "inherits = ['new']");
  EXPECT_THAT(Failure(), EndsWith("`new` inherits from itself"));
  Write("new", "inherits = 'base/valid'");
  EXPECT_THAT(Failure(), EndsWith("`inherits` must be a list of strings"));
}

TEST_F(Descriptor, RefusesANameClaimedTwice) {
  Write("old", "inherits = ['base/valid']");
  EXPECT_THAT(FailureWith("aliases = ['old']"),
              EndsWith("both new.toml and old.toml claim the name `old`"));
}

TEST_F(Descriptor, RefusesAFolderWithNone) {
  EXPECT_THAT(Failure(), EndsWith("holds no target descriptors"));
  EXPECT_THAT(toString(TargetSet::Load("absent").takeError()),
              HasSubstr("'absent': No such file"));
}

}  // namespace
}  // namespace refract::targets
