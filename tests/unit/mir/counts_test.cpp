// Which counts are left out. tests/memory runs the cases that need theirs.

#include <gtest/gtest.h>

#include <string>

#include "tests/unit/mir/compiled.h"

namespace refract::mir {
namespace {

constexpr llvm::StringLiteral kPrelude = R"(
  struct Spot { x: Int }
  struct Crew { name: String, motto: String, at: Spot, next: Crew? }
  enum Berth { Free, Held(Crew) }
  fn crew() -> Crew { return default }
  fn rename(c: Crew) { c.name = "" }
  fn renameIndirectly(c: Crew) { rename(c) }
  fn take(sink c: Crew) {}
)";

struct Counts {
  int retains = 0;
  int releases = 0;

  bool operator==(const Counts&) const = default;
  friend void PrintTo(Counts counts, std::ostream* out) {
    *out << counts.retains << " retains, " << counts.releases << " releases";
  }
};

/// The counts in the function `f` of `source`, which `main` gives `args`.
Counts CountsOf(llvm::StringRef source, llvm::StringRef args,
                const Options& options = {}) {
  Compiled compiled((kPrelude + source + R"(
    fn main() {
      let mut crews: Vec<Crew> = []
      let mut spots: Vec<Spot> = []
      f()" + args + ")\n}")
                        .str(),
                    options);
  return {compiled.Count("f", Op::kRetain), compiled.Count("f", Op::kRelease)};
}

constexpr Counts kNone = {};
constexpr Counts kOnePair = {.retains = 1, .releases = 1};

TEST(Counts, ALoopOverElementsHasNone) {
  EXPECT_EQ(CountsOf(R"(fn f(crews: Vec<Crew>) {
      for c in crews { c.at.x += c.name.length }
    })",
                     "crews"),
            kNone);
}

TEST(Counts, AFieldIsCountedOnlyAcrossAChangeOfThatField) {
  auto reading = [](const std::string& field) {
    return CountsOf("fn f(c: Crew) -> Int { let held = c." + field +
                        "\n renameIndirectly(c)\n return held.length }",
                    "crew()");
  };
  EXPECT_EQ(reading("name"), kOnePair);
  EXPECT_EQ(reading("motto"), kNone);
}

TEST(Counts, AChangeAfterTheLastUseIsNoDanger) {
  EXPECT_EQ(CountsOf(R"(fn f(c: Crew) {
      let held = c.name
      c.at.x = held.length
      rename(c)
    })",
                     "crew()"),
            kNone);
}

TEST(Counts, GrowthEndangersOnlyWhatLiesInTheBuffer) {
  EXPECT_EQ(CountsOf(R"(fn f(inout crews: Vec<Crew>) {
      let first = crews[0]
      crews.push(crew())
      first.at.x = 1
    })",
                     "crews"),
            kNone);
  EXPECT_EQ(CountsOf(R"(fn f(inout spots: Vec<Spot>) {
      let first = spots[0]
      spots.push(Spot { x: 0 })
      first.x = 1
    })",
                     "spots"),
            kOnePair);
}

TEST(Counts, AForeignCallChangesWhatExportedFunctionsDo) {
  std::string source = R"(
    extern fn tick()
    let mut title = ""
    fn f() -> Int {
      title = ""
      let held = title
      tick()
      return held.length
    }
  )";
  EXPECT_EQ(CountsOf(source, "").retains, 0);
  EXPECT_EQ(CountsOf(source + "export fn back() { title = \"\" }", "").retains,
            1);
}

TEST(Counts, ALastUseIsAMove) {
  EXPECT_EQ(CountsOf(R"(fn f(sink c: Crew) -> Berth? {
      let renamed = c
      return Berth.Held(renamed)
    })",
                     "crew()"),
            kNone);
}

TEST(Counts, AValueMovedOnOnePathIsReleasedOnTheOther) {
  EXPECT_EQ(CountsOf("fn f(sink c: Crew, moves: Bool) { if moves { take(c) } }",
                     "crew(), true"),
            (Counts{.releases = 1}));
}

TEST(Counts, AReturnedParameterIsRetained) {
  EXPECT_EQ(CountsOf("fn f(c: Crew) -> Crew { return c }", "crew()"),
            (Counts{.retains = 1}));
}

TEST(Counts, ACursorBorrows) {
  EXPECT_EQ(CountsOf(R"(fn f(first: Crew) -> Int {
      let mut at = first
      while let next = at.next { at = next }
      return at.at.x
    })",
                     "crew()"),
            kNone);
}

TEST(Counts, ACursorBorrowsFromALocal) {
  EXPECT_EQ(CountsOf(R"(fn f() -> Int {
      let head = crew()
      let mut at = expect(head.next)
      while let next = at.next { at = next }
      return at.at.x
    })",
                     ""),
            (Counts{.releases = 1}));
}

TEST(Counts, APayloadBorrows) {
  EXPECT_EQ(CountsOf(R"(fn f(berth: Berth) -> Int {
      return match berth { Berth.Held(c) => c.at.x, Berth.Free => 0 }
    })",
                     "Berth.Free"),
            kNone);
}

TEST(Counts, AnOptimisedBuildBorrowsThroughAnAccessor) {
  llvm::StringRef source = R"(
    fn newest(crews: Vec<Crew>) -> String { return crews.last.name }
    fn f(crews: Vec<Crew>) -> Int { return newest(crews).length }
  )";
  EXPECT_EQ(CountsOf(source, "crews"), (Counts{.releases = 1}));
  EXPECT_EQ(CountsOf(source, "crews", {.optimize = true}), kNone);
}

}  // namespace
}  // namespace refract::mir
