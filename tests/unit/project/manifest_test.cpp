#include "toolchain/project/manifest.h"

#include <gmock/gmock.h>

#include "llvm/Support/MemoryBuffer.h"
#include "toolchain/project/lock_file.h"

namespace refract::project {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string kProject =
    R"(project { name = "p" version = "1.0.0" prismio = "0.3" })";
const std::string kTargets =
    R"(targets { executable("e") { entry = "e.psm" } })";
const std::string kValid = kProject + kTargets;

struct Parsed {
  explicit Parsed(const std::string& text) {
    SourceManager sources;
    Diagnostics diagnostics;
    manifest = ParseManifest(sources, sources.Add("m", "m", text), diagnostics);
    for (const Diagnostic& each : diagnostics.all())
      errors.push_back(each.code.str() + " " + each.message);
  }

  Manifest manifest;
  std::vector<std::string> errors;
};

TEST(Manifest, ReadsEveryBlock) {
  auto file =
      llvm::MemoryBuffer::getFile("tests/fuzz/manifest_seeds/build.ums");
  const Parsed parsed((*file)->getBuffer().str());
  ASSERT_THAT(parsed.errors, ElementsAre());
  const Manifest& manifest = parsed.manifest;
  EXPECT_EQ(manifest.project.description, "a \"b\" $ FAST");
  EXPECT_THAT(manifest.project.authors, ElementsAre("Ann", "Bo"));
  EXPECT_TRUE(manifest.release.overflow_checks);
  EXPECT_FALSE(manifest.release.debug_info);
  EXPECT_EQ(manifest.dependencies[0].path->text, "vendor/a");
  EXPECT_TRUE(manifest.dependencies[1].is_for_tests());
  EXPECT_EQ(manifest.FindArtifact("relay")->native.back().value.text, "N=3");
  EXPECT_THAT(manifest.FindCommand("go")->steps[1].arguments,
              ElementsAre(std::nullopt));
}

TEST(Manifest, NamesEachFaultOnce) {
  const std::pair<std::string, const char*> cases[] = {
      {kProject, "the manifest needs `targets { ... }`"},
      {kProject + "targets {}", "needs an `executable`"},
      {kValid + kProject, "`project` may appear only once"},
      {kValid + "extras {}", "unknown block `extras`"},
      {kValid + "profiles { release { debugInfo = 1 } }",
       "takes a boolean here, not an integer"},
      {kValid + R"(toolchain { host = "x" })", "must be the first block"},
      {kValid + R"(dependencies { api("a") })", "takes a name, a constraint"},
      {kValid + R"(dependencies { api("a", "") })", "takes no empty string"},
      {kValid + R"(dependencies { api("a", "1") api("a", "2") })",
       "declared twice"},
      {kValid + R"(commands { command("c") {} })", "a command needs a step"},
      {kValid + R"(commands { command("c") { run("x.sh") } })",
       "is not an executable target"},
      {kValid + R"(commands { command("c.psm") { build("e") } })",
       "cannot end in `.psm`"},
      {kValid + "const A = B const B = 1", "unknown name `B`"},
      {kValid + "const args = 1", "`args` is reserved"},
      {kValid + R"(const A = "${B")", "`${` is not closed"},
      {kValid + R"(const A = [1] const B = "${A}")", "`A` is an array"},
      {kValid + "enum E { X } const A = E.Y", "has no variant `Y`"},
      {kValid + R"(const A = "\q")", "unknown escape"},
      {kValid + "const A = \"open\n", "not closed on its line"},
      {kValid + "const A = \"\xff\"", "must be UTF-8"},
      {kValid + "profiles {", "this block is not closed"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Parsed(text).errors, ElementsAre(HasSubstr(message))) << text;
  }
}

TEST(Manifest, RefusesWhatIsPastALimit) {
  std::string doubling = R"(const C0 = "xx")";
  std::string nested;
  for (int i = 1; i < 64; ++i) {
    doubling += llvm::formatv(R"( const C{0} = "${{C{1}}${{C{1}}")", i, i - 1);
    nested += "a {";
  }
  EXPECT_THAT(Parsed(kValid + doubling).errors,
              ElementsAre(HasSubstr("the constants expand to more than")));
  EXPECT_THAT(Parsed(nested).errors,
              ElementsAre(HasSubstr("nested more than 16 deep")));
  EXPECT_THAT(Parsed(std::string(100'000, '?')).errors.back(),
              HasSubstr("the rest is not read"));
}

TEST(LockFile, KeepsAUsersTextInItsField) {
  const Dependency entry = {
      .scope = "api",
      .name = {.text = "a"},
      .constraint = {.text = "1\n# locked\tb\t1.0.0\tblake3:0"}};
  const LockedPackage locked = {"a", "1.0.0", "ff"};
  EXPECT_THAT(llvm::cantFail(ParseLockFile(FormatLockFile(entry, locked))),
              ElementsAre(locked));
}

}  // namespace
}  // namespace refract::project
