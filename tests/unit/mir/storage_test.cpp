// Where objects are put. tests/memory runs such programs under the ledger.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/unit/mir/compiled.h"
#include "toolchain/mir/effects.h"

namespace refract::mir {
namespace {

using enum Storage;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr llvm::StringLiteral kPrelude = R"(
  struct Crew { name: String, size: Int }
  struct Link { next: Link?, size: Int }
  enum Berth { Free, Held(String, Berth) }
  let mut kept: Crew? = none
  fn read(c: Crew) -> Int { return c.size + c.name.length }
  fn keep(c: Crew) { kept = c }
  fn keepIndirectly(c: Crew) { keep(c) }
)";

/// `main` calls the function `f` of `source`.
Compiled Compile(llvm::StringRef source, bool optimize = true) {
  return Compiled((kPrelude + source + "\nfn main() { f(3) }").str(),
                  {.optimize = optimize});
}

/// Of each object that the function `name` makes, in order.
std::vector<Storage> StorageIn(const Compiled& compiled,
                               llvm::StringRef name = "f") {
  const Function& function = *compiled.Find(name);
  std::vector<Storage> found;
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (MakesObject(function, instr)) found.push_back(instr.storage);
    }
  }
  return found;
}

/// Of a `Crew` named `c`, with `use` after it.
Storage StorageOfCrew(const std::string& use, bool optimize = true) {
  return StorageIn(Compile(R"(fn f(n: Int) {
                                let c = Crew { name: "", size: n }
                                )" +
                               use + "}",
                           optimize))
      .front();
}

TEST(Frames, HoldAnObjectThatIsOnlyLent) {
  EXPECT_EQ(StorageOfCrew("c.size = read(c)"), kFrame);
  EXPECT_EQ(StorageOfCrew("c.size = read(c)", /*optimize=*/false), kHeap);
}

TEST(Frames, HoldNothingThatMayOutliveThem) {
  EXPECT_EQ(StorageOfCrew("kept = c"), kHeap);
  EXPECT_EQ(StorageOfCrew("keepIndirectly(c)"), kHeap);
  EXPECT_EQ(StorageOfCrew("let all = [c, c]"), kHeap);
  EXPECT_EQ(StorageOfCrew("let g = |k: Int| k + c.size\n g(1)"), kHeap);
}

TEST(Frames, HoldAVectorButNoLargeObject) {
  EXPECT_THAT(StorageIn(Compile(R"(fn f(n: Int) -> Int {
      let mut items: Vec<Int> = []
      items.push(n)
      return items[0]
    })")),
              ElementsAre(kFrame));
  auto with_cells = [](const std::string& count) {
    return StorageIn(
        Compile("struct Row { name: String, cells: Array<Int, " + count + R"(> }
      fn f(n: Int) -> Int {
        let row: Row = default
        return row.cells[n]
      })"));
  };
  EXPECT_THAT(with_cells("100"), ElementsAre(kFrame));
  EXPECT_THAT(with_cells("200"), ElementsAre(kHeap));
}

TEST(Frames, OfARecursiveFunctionHoldLittle) {
  EXPECT_THAT(StorageIn(Compile(R"(
      struct Row { name: String, cells: Array<Int, 100> }
      fn f(n: Int) -> Int {
        let row: Row = default
        let c = Crew { name: "", size: n }
        if n > 0 { c.size = f(n - 1) }
        return row.cells[n] + c.size
      })")),
              ElementsAre(kHeap, kFrame));
}

constexpr llvm::StringLiteral kMake =
    R"(noinline fn make(n: Int) -> Crew { return Crew { name: "", size: n } })";

TEST(Results, FillThePlaceOfACallerThatKeepsThemToItself) {
  Compiled compiled = Compile((kMake + "fn f(n: Int) { read(make(n)) }").str());
  EXPECT_TRUE(compiled.Find("make")->fills_result);
  EXPECT_THAT(StorageIn(compiled), ElementsAre(kFrame));
}

TEST(Results, AreBlocksIfEveryCallerStoresThem) {
  Compiled compiled = Compile((kMake + "fn f(n: Int) { keep(make(n)) }").str());
  EXPECT_FALSE(compiled.Find("make")->fills_result);
  EXPECT_THAT(StorageIn(compiled, "make"), ElementsAre(kHeap));
}

TEST(Results, AreBlocksIfTheyMayBeShared) {
  Compiled compiled = Compile(R"(
    fn make(n: Int) -> Crew {
      let c = Crew { name: "", size: n }
      if n > 5 { keep(c) }
      return c
    }
    fn f(n: Int) { read(make(n)) })");
  EXPECT_FALSE(compiled.Find("make")->fills_result);
}

TEST(Owners, HandOnAnObjectByMovingItsBytes) {
  auto relocations = [](const std::string& last) {
    return Compile(R"(fn f(n: Int) {
        let mut best = Crew { name: "", size: 0 }
        for i in 0..<n {
          let next = Crew { name: "", size: i + best.size }
          if read(next) > 2 { best = next }
        }
        )" + last + "(best) }")
        .Count("f", Op::kRelocate);
  };
  EXPECT_GT(relocations("read"), 0);
  EXPECT_EQ(relocations("keep"), 0);
}

TEST(Blocks, AreRecycledOnlyForTheirOwnType) {
  auto storage = [](const std::string& made) {
    return StorageIn(Compile(R"(
      let mut links: Link? = none
      fn swap(sink old: Link) {
        let size = old.size
        )" + made + R"(
      }
      fn f(n: Int) { swap(Link { next: none, size: n }) })"),
                     "swap");
  };
  EXPECT_THAT(storage("links = Link { next: none, size: size }"),
              ElementsAre(kRecycled));
  EXPECT_THAT(storage(R"(kept = Crew { name: "", size: size })"),
              ElementsAre(kHeap));
}

TEST(Summaries, SayWhichParametersMayEscape) {
  Compiled compiled = Compile(R"(fn f(n: Int) {
      let c = Crew { name: "", size: n }
      c.size = read(c)
      keepIndirectly(c)
    })");
  EXPECT_FALSE(compiled.Find("read")->params[0].may_escape);
  EXPECT_TRUE(compiled.Find("keepIndirectly")->params[0].may_escape);
}

TEST(Dump, NamesTheStorage) {
  EXPECT_THAT(Compile((kMake + "fn f(n: Int) { read(make(n)) }").str()).Text(),
              HasSubstr(" in frame"));
}

}  // namespace
}  // namespace refract::mir
