// What is done to LLVM IR after lowering.

#include "gmock/gmock.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "tests/unit/lower/fixture.h"
#include "toolchain/lower/heap_passes.h"
#include "toolchain/lower/library_bitcode.h"
#include "toolchain/lower/long_functions.h"
#include "toolchain/lower/split_results.h"
#include "toolchain/lower/unbox_pass.h"

namespace refract::lower {
namespace {

using testing::HasSubstr;
using testing::Not;

class PassesTest : public LowerTest {
 protected:
  std::unique_ptr<llvm::Module> Parse(llvm::StringRef text) {
    llvm::SMDiagnostic error;
    auto module = llvm::parseAssemblyString(text, error, context_);
    EXPECT_NE(module, nullptr) << error.getMessage().str();
    return module;
  }

  /// How many allocations are left of a loop that replaces a struct by the next
  /// one, with `extra` at the start of its body.
  unsigned AllocationsInLoop(llvm::StringRef extra, int shape = 16) {
    auto module = Parse(llvm::formatv(R"(
      declare ptr @refract_allocate(i64)
      declare void @refract_free(ptr, i32)
      declare void @use(ptr)
      define i32 @f(i1 %again) {{
      entry:
        %first = call ptr @refract_allocate(i64 16)
        %first_shape = getelementptr i8, ptr %first, i64 4
        store i32 {1}, ptr %first_shape
        %first_field = getelementptr i8, ptr %first, i64 8
        store i32 1, ptr %first_field
        br label %loop
      loop:
        %old = phi ptr [%first, %entry], [%new, %loop]
        %old_field = getelementptr i8, ptr %old, i64 8
        {0}
        %value = load i32, ptr %old_field
        %new = call ptr @refract_allocate(i64 16)
        %new_shape = getelementptr i8, ptr %new, i64 4
        store i32 {1}, ptr %new_shape
        %new_field = getelementptr i8, ptr %new, i64 8
        store i32 2, ptr %new_field
        call void @refract_free(ptr %old, i32 16)
        br i1 %again, label %loop, label %done
      done:
        call void @refract_free(ptr %new, i32 16)
        ret i32 %value
      })",
                                      extra, shape)
                            .str());
    llvm::FunctionAnalysisManager analyses;
    UnboxStructs::run(*module->getFunction("f"), analyses);
    EXPECT_FALSE(llvm::verifyModule(*module, &llvm::errs()));
    return module->getFunction("refract_allocate")->getNumUses();
  }
};

TEST_F(PassesTest, OnlyAKnownShapeWithNoReferencesBecomesAFree) {
  auto module = Parse(R"(
    declare void @refract_destroy_shaped(ptr, i32, i32)
    define void @f(ptr %block, i32 %shape) {
      call void @refract_destroy_shaped(ptr %block, i32 24, i32 1)
      call void @refract_destroy_shaped(ptr %block, i32 25, i32 1)
      call void @refract_destroy_shaped(ptr %block, i32 %shape, i32 1)
      ret void
    })");
  llvm::FunctionAnalysisManager analyses;
  FoldShapes::run(*module->getFunction("f"), analyses);
  EXPECT_THAT(Text(*module), HasSubstr("@refract_free(ptr %block, i32 24)"));
  EXPECT_EQ(module->getFunction("refract_destroy_shaped")->getNumUses(), 2U);
}

TEST_F(PassesTest, OnlySmallKnownSizesUseTheListsInline) {
  auto module = Parse(R"(
    declare ptr @refract_allocate(i64)
    define void @f(i64 %size) {
      call ptr @refract_allocate(i64 512)
      call ptr @refract_allocate(i64 520)
      call ptr @refract_allocate(i64 %size)
      ret void
    })");
  InlineFreeLists(*module);
  EXPECT_THAT(Text(*module), HasSubstr("@refract_refill(i64 512)"));
  EXPECT_EQ(module->getFunction("refract_allocate")->getNumUses(), 2U);
}

TEST_F(PassesTest, OnlyAStructThatActsAsAValueIsUnboxed) {
  EXPECT_EQ(AllocationsInLoop(""), 0U);
  EXPECT_EQ(AllocationsInLoop("call void @use(ptr %old_field)"), 2U);
  EXPECT_EQ(AllocationsInLoop("store i32 3, ptr %old_field"), 2U);
  EXPECT_EQ(AllocationsInLoop("store i32 3, ptr %first_field"), 2U);
  EXPECT_EQ(AllocationsInLoop("%same = icmp eq ptr %old, %first"), 2U);
  EXPECT_EQ(AllocationsInLoop("", /*shape=*/0), 2U);
}

TEST_F(PassesTest, OnlyAResultThatIsTakenApartIsSplit) {
  auto after_split = [&](llvm::StringRef use) {
    auto module = Parse(llvm::formatv(R"(
      declare {{i1, i32} @get()
      declare void @use({{i1, i32})
      define i1 @f(i1 %ask) {{
      entry:
        br i1 %ask, label %call, label %done
      call:
        %got = call {{i1, i32} @get()
        br label %done
      done:
        %result = phi {{i1, i32} [zeroinitializer, %entry], [%got, %call]
        %flag = extractvalue {{i1, i32} %result, 0
        {0}
        ret i1 %flag
      })",
                                      use)
                            .str());
    llvm::FunctionAnalysisManager analyses;
    SplitResults::run(*module->getFunction("f"), analyses);
    EXPECT_FALSE(llvm::verifyModule(*module, &llvm::errs()));
    return Text(*module);
  };
  EXPECT_THAT(after_split(""), HasSubstr("phi i1 [ false, %entry ]"));
  EXPECT_THAT(after_split("call void @use({i1, i32} %result)"),
              Not(HasSubstr("phi i1")));
}

/// `count` instructions that use the slot `%total`.
std::string Steps(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += "store i32 1, ptr %total\n";
  return text;
}

TEST_F(PassesTest, OnlyALongFunctionIsCutAndNeverInALoop) {
  auto pieces = [&](int steps, llvm::StringRef again) {
    auto module = Parse(llvm::formatv(R"(
      define i32 @f(i1 %again) {{
      entry:
        %total = alloca i32
        br label %body
      body:
        {0}
        br i1 %again, label %{1}, label %done
      done:
        %result = load i32, ptr %total
        ret i32 %result
      })",
                                      Steps(steps), again)
                            .str());
    CutLongFunctions(*module);
    EXPECT_FALSE(llvm::verifyModule(*module, &llvm::errs()));
    return module->size();
  };
  // What is left of `f`, and four pieces.
  EXPECT_EQ(pieces(10'000, "done"), 5U);
  EXPECT_EQ(pieces(5'000, "done"), 1U);
  EXPECT_EQ(pieces(10'000, "body"), 1U);
}

TEST_F(PassesTest, OnlyALargeFunctionIsKeptFromItsOneCaller) {
  auto is_kept = [&](int steps) {
    auto module = Parse(llvm::formatv(R"(
      define internal void @f(ptr %total) {{
        {0}
        ret void
      }
      define void @caller(ptr %total) {{
        call void @f(ptr %total)
        ret void
      })",
                                      Steps(steps))
                            .str());
    llvm::FunctionAnalysisManager analyses;
    LimitGrowth().run(*module->getFunction("f"), analyses);
    return module->getFunction("f")->hasFnAttribute(llvm::Attribute::NoInline);
  };
  EXPECT_TRUE(is_kept(1000));
  EXPECT_FALSE(is_kept(300));
}

TEST_F(PassesTest, ProgramBorrowsSmallBodiesAndSharesTheirState) {
  auto library = Parse(R"(
    @counter = internal global i32 0
    define i32 @small() {
      %count = load i32, ptr @counter
      ret i32 %count
    }
    define void @apart() noinline memory(none) { ret void }
    define void @unused() { ret void })");
  auto program = Parse(R"(
    declare i32 @small()
    declare void @apart())");
  llvm::cantFail(ImportBitcode(*program, ExportBitcode(*library, "geo")));

  EXPECT_TRUE(program->getFunction("small")->hasAvailableExternallyLinkage());
  EXPECT_TRUE(program->getFunction("apart")->isDeclaration());
  EXPECT_TRUE(program->getFunction("apart")->doesNotAccessMemory());
  EXPECT_THAT(Text(*program), Not(HasSubstr("@unused")));
  EXPECT_TRUE(program->getNamedValue("geo/counter")->isDeclaration());
  EXPECT_TRUE(library->getNamedValue("geo/counter")->hasExternalLinkage());
}

TEST_F(PassesTest, DamagedBitcodeIsAnError) {
  EXPECT_TRUE(llvm::errorToBool(ImportBitcode(*Parse(""), "not bitcode!")));
}

}  // namespace
}  // namespace refract::lower
