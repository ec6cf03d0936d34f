// What is done to LLVM IR after lowering.

#include "gmock/gmock.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"
#include "tests/unit/lower/fixture.h"
#include "toolchain/lower/heap_passes.h"
#include "toolchain/lower/library_bitcode.h"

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
  llvm::cantFail(ImportBitcode(*program, ExportBitcode(*library)));

  EXPECT_TRUE(program->getFunction("small")->hasAvailableExternallyLinkage());
  EXPECT_TRUE(program->getFunction("apart")->isDeclaration());
  EXPECT_TRUE(program->getFunction("apart")->doesNotAccessMemory());
  EXPECT_THAT(Text(*program), Not(HasSubstr("@unused")));
  EXPECT_TRUE(program->getNamedValue("library.counter")->isDeclaration());
  EXPECT_TRUE(library->getNamedValue("library.counter")->hasExternalLinkage());
}

TEST_F(PassesTest, DamagedBitcodeIsAnError) {
  EXPECT_TRUE(llvm::errorToBool(ImportBitcode(*Parse(""), "not bitcode!")));
}

}  // namespace
}  // namespace refract::lower
