// The parser on input that is broken, very deep or very long.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>

#include "tests/unit/parse/parsed.h"
#include "toolchain/base/limits.h"

namespace refract::parse {
namespace {

using testing::HasSubstr;

std::string Repeat(const std::string& text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

/// `before`, many of `open`, `middle`, as many of `close`, and `after`.
struct Shape {
  const char* before;
  const char* open;
  const char* middle;
  const char* close;
  const char* after = "";

  std::string Text(size_t count) const {
    return before + Repeat(open, count) + middle + Repeat(close, count) + after;
  }
};

void ExpectOneError(const std::string& text, const char* part) {
  const Parsed parsed(text);
  EXPECT_EQ(parsed.diagnostics.error_count(), 1U);
  EXPECT_THAT(parsed.Errors(), HasSubstr(part));
}

TEST(Limits, BoundEveryKindOfNesting) {
  for (const Shape& shape : std::initializer_list<Shape>{
           {"let x = ", "(", "1", ")"},
           {"let x = ", "[", "1", "]"},
           {"let x = ", "-", "1", ""},
           {"let x = ", "f(", "1", ")"},
           {"let x = ", "|| ", "1", ""},
           {"let x = ", "\"${", "1", "}\""},
           {"let x = ", "P { a: ", "1", "}"},
           {"let x = ", "match a { _ => ", "1", "}"},
           {"let x = ", "if a { ", "1", "} else { 2 }"},
           {"let x: ", "Vec<", "Int", ">"},
           {"let x: ", "[", "Int", "]"},
           {"let x: ", "dyn Fn() -> ", "Int", ""},
           {"fn f() ", "{", "", "}"},
           {"", "fn f() {", "", "}"},
           {"", "linux {", "", "}"},
           {"", "struct S {", "", "}"},
           {"fn f() { ", "match a { _ => ", "b", "}", "}"},
           {"fn f() { let ", "(a, ", "b", ")", " = c }"},
           {"fn f() { if let ", "E.V(", "b", ")", " = c { } }"}}) {
    SCOPED_TRACE(shape.open);
    EXPECT_EQ(Parsed(shape.Text(limits::kNestingDepth - 4)).Errors(), "");
    ExpectOneError(shape.Text(limits::kNestingDepth + 1), "nested more deeply");
  }
}

TEST(Limits, BoundEveryKindOfChain) {
  for (const Shape& shape : std::initializer_list<Shape>{
           {"let x = a", "+a*a", "", ""},
           {"let x = a", "??a", "", ""},
           {"let x = a", ".b", "", ""},
           {"let x = a", "()", "", ""},
           {"let x = a", " as T", "", ""},
           {"let x = ", "if a{1}else ", "{2}", ""},
           {"fn f() { ", "if a{}else ", "{}", "", "}"},
           {"fn f() { let A", ".B", "{ c } = d else { }", "", "}"}}) {
    SCOPED_TRACE(shape.open);
    EXPECT_EQ(Parsed(shape.Text(limits::kTreeHeight - 10)).Errors(), "");
    ExpectOneError(shape.Text(limits::kTreeHeight + 1), "chain");
  }
}

TEST(Limits, AddUpChainsInsideOneAnotherButNotBesideOneAnother) {
  const std::string half = Repeat("+a", (limits::kTreeHeight / 2) + 1);
  ExpectOneError("let x = (a" + half + ")" + half, "chain");
  EXPECT_EQ(Parsed("let x = [a" + half + ", a" + half + "]").Errors(), "");
}

TEST(Limits, BoundTheNumberOfErrors) {
  const Parsed parsed(Repeat("let = 1\n", 2 * size_t{limits::kSyntaxErrors}));
  EXPECT_EQ(parsed.diagnostics.error_count(), limits::kSyntaxErrors + 1);
}

// Trying each `<` afresh would pass the nesting limit on the first of these,
// and take 2^100 steps on the last.
TEST(Lookahead, CopesWithLongRunsOfUndecidedTokens) {
  constexpr size_t kCount = 50'000;
  const Parsed comparisons("let x = [" + Repeat("a < b, ", kCount) +
                           "Vec<Int>()]");
  EXPECT_EQ(comparisons.Errors(), "");
  EXPECT_THAT(comparisons.Dumped(), HasSubstr("(< a b) (call (<> Vec Int))"));
  EXPECT_EQ(Parsed("fn f() { " + Repeat("hot ", kCount) + "}").Errors(), "");
  EXPECT_EQ(
      Parsed(Shape{"let x = ", "Int<(", "1", ")>.f()"}.Text(100)).Errors(), "");
}

TEST(Recovery, KeepsOnlyWholeDeclarationsAndStatements) {
  const Parsed parsed(
      "import a\nfn broken() { let = 1 }\nlinux {\n  let b =\n  let c = 1\n}\n"
      "struct S { x }\nimport d");
  EXPECT_EQ(parsed.diagnostics.error_count(), 3U);
  EXPECT_EQ(
      parsed.Dumped(),
      "(import a)\n(fn broken (block))\n(linux\n  (let c 1))\n(import d)\n");
}

// Seeded damage to each conformance program. `mutation/*` tries far fewer
// mutants, but through the whole compiler.
TEST(Recovery, SurvivesDamageAndPlacesEveryErrorInTheFile) {
  constexpr int kMutantsPerProgram = 12;
  std::set<std::filesystem::path> paths;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator("tests/conformance")) {
    if (entry.path().extension() == ".psm") paths.insert(entry.path());
  }
  ASSERT_FALSE(paths.empty());
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937 dice(1);
  for (const std::filesystem::path& path : paths) {
    std::stringstream stream;
    stream << std::ifstream(path).rdbuf();
    const std::string original = stream.str();
    for (int i = 0; i < kMutantsPerProgram; ++i) {
      // A splice that drops or repeats some text; every fourth drops the rest.
      const size_t cut = dice() % original.size();
      const size_t resume =
          i % 4 == 0 ? original.size() : dice() % original.size();
      const std::string text =
          original.substr(0, cut) + original.substr(resume);
      const Parsed parsed(text);
      EXPECT_THAT(parsed.Dumped(),
                  testing::AnyOf("", testing::EndsWith(")\n")));
      for (const Diagnostic& error : parsed.diagnostics.all()) {
        EXPECT_TRUE(error.span.IsValid() &&
                    error.span.begin <= error.span.end &&
                    error.span.end <= text.size())
            << path << ", mutant " << i << ": " << error.message;
      }
    }
  }
}

}  // namespace
}  // namespace refract::parse
