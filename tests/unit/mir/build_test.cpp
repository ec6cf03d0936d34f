#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/mir/compiled.h"

namespace refract::mir {
namespace {

const Type& TypeOfParam(const Compiled& compiled, size_t position) {
  return *compiled.Find("f")->params[position].type;
}

TEST(Build, LeavesOutWhatNothingReaches) {
  Compiled compiled(R"(
    let mut unread = 1
    fn called() {}
    fn uncalled() -> Int { return unread }
    export fn kept() {}
    fn main() { called() }
  )");
  EXPECT_NE(compiled.Find("called"), nullptr);
  EXPECT_EQ(compiled.Find("uncalled"), nullptr);
  EXPECT_EQ(compiled.Find("kept")->linkage, Linkage::kExported);
  EXPECT_TRUE(compiled.module().globals.empty());
}

TEST(Build, BoxesAnEnumOnlyIfItHoldsAReference) {
  Compiled compiled(R"(
    enum Plain: U8 { A }
    enum Sized { Empty, Of(Int?) }
    enum Named { Empty, Of(String) }
    enum Nested { Empty, Of(Nested?) }
    fn f(a: Plain, b: Sized, c: Named, d: Nested?) {}
    fn main() { f(Plain.A, Sized.Empty, Named.Empty, none) }
  )");
  EXPECT_EQ(TypeOfParam(compiled, 0).kind, TypeKind::kInt);
  EXPECT_EQ(TypeOfParam(compiled, 0).bits, 8U);
  EXPECT_EQ(TypeOfParam(compiled, 1).kind, TypeKind::kInlineEnum);
  EXPECT_EQ(TypeOfParam(compiled, 2).kind, TypeKind::kBoxedEnum);
  EXPECT_EQ(TypeOfParam(compiled, 3).element->kind, TypeKind::kBoxedEnum);
  EXPECT_TRUE(TypeOfParam(compiled, 3).is_counted);
}

TEST(Build, ChecksOverflowOnRequestButNeverInTheLibrary) {
  llvm::StringRef source = R"(
    fn f(inout v: Vec<Int>, n: Int) { v.push(n + 1) }
    fn main() { let mut v: Vec<Int> = []  f(v, 1) }
  )";
  EXPECT_EQ(Compiled(source).Count("f", Op::kCheckedAdd), 0);
  Compiled checked(source, {.overflow_checks = true});
  EXPECT_EQ(checked.Count("f", Op::kCheckedAdd), 1);
  EXPECT_EQ(checked.Count("Vec<Int>.push", Op::kCheckedAdd), 0);
  EXPECT_EQ(checked.Count("Vec<Int>.push", Op::kAdd), 1);
}

TEST(Build, ChecksADivisorUnlessItIsAConstant) {
  Compiled compiled(R"(
    fn known(n: Int) -> Int { return n / 3 }
    fn unknown(n: Int) -> Int { return 3 % n }
    fn main() { known(unknown(1)) }
  )");
  EXPECT_EQ(compiled.Count("known", Op::kCheck), 0);
  EXPECT_EQ(compiled.Count("unknown", Op::kCheck), 1);
}

TEST(Build, DoublesOnlyAnInnermostLoopOfUnknownDirection) {
  llvm::StringRef source = R"(
    fn work() {}
    fn nested(n: Int) { for i in 0..<n { for j in i..<n { work() } } }
    fn rising() { for i in 0..<9 { work() } }
    fn main() { nested(2)  rising() }
  )";
  EXPECT_EQ(Compiled(source).Count("nested", Op::kCall), 1);
  Compiled optimised(source, {.optimize = true});
  EXPECT_EQ(optimised.Count("nested", Op::kCall), 2);
  EXPECT_EQ(optimised.Count("rising", Op::kCall), 1);
}

TEST(Build, KeepsAVariableToTheEndOfItsBlockForADebugger) {
  llvm::StringRef source = R"(
    struct Crew { name: String }
    fn work() {}
    fn main() { let crew = Crew { name: "" }  work() }
  )";
  auto last_op = [&](bool debug_info) {
    Compiled compiled(source, {.debug_info = debug_info});
    return compiled.Find("main")->blocks.back().instrs.back().op;
  };
  EXPECT_EQ(last_op(false), Op::kCall);
  EXPECT_EQ(last_op(true), Op::kRelease);
}

TEST(Dump, ShowsEachInstruction) {
  Compiled compiled(R"(
    struct Crew { name: String }
    export fn f(crew: Crew) { crew.name = "x" }
    fn main() {}
  )");
  EXPECT_THAT(compiled.Text(), testing::HasSubstr(R"(.Crew) (%crew.0: Crew)
b0:
  %1: String = constant "x"
  %2: String = get_field name %crew.0
  set_field name %crew.0 %1
  release %2
  return
)"));
}

}  // namespace
}  // namespace refract::mir
