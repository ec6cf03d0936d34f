// The back end as the driver calls it, on a function that makes a struct.

#include "gmock/gmock.h"
#include "llvm/BinaryFormat/Magic.h"
#include "tests/unit/lower/fixture.h"
#include "toolchain/lower/lower.h"

namespace refract::lower {
namespace {

using targets::ObjectFormat;
using testing::HasSubstr;
using testing::Not;

class CompileTest : public LowerTest {
 protected:
  CompileTest() : function_(source_.functions.emplace_back()) {
    const mir::Type* number = Int(32);
    mir::Type* box = Struct(Kind::kObject, {number});
    box->is_counted = true;
    function_ = {.symbol = "make",
                 .name = "make",
                 .linkage = mir::Linkage::kLibrary,
                 .params = {{number}},
                 .result = box,
                 .locals = {{.type = number}, {.type = box}}};
    function_.blocks.push_back(
        {.instrs = {{.op = mir::Op::kMakeStruct, .result = 1, .operands = {0}}},
         .exit = {.kind = mir::ExitKind::kReturn, .value = 1}});
  }

  /// The output, or the error's text.
  std::string Compile(const Options& options,
                      llvm::StringRef target = "x86_64-linux-musl") {
    auto compiled = CompileProgram(source_, mir::WholeOf(source_), sources_,
                                   TargetNamed(target), {}, options);
    return compiled ? compiled->bytes : toString(compiled.takeError());
  }

  mir::Function& function_;
};

llvm::file_magic MagicOf(ObjectFormat format) {
  switch (format) {
    case ObjectFormat::kElf:
      return llvm::file_magic::elf_relocatable;
    case ObjectFormat::kCoff:
      return llvm::file_magic::coff_object;
    case ObjectFormat::kMachO:
      return llvm::file_magic::macho_object;
    case ObjectFormat::kWasm:
      return llvm::file_magic::wasm_object;
  }
}

TEST_F(CompileTest, WritesEachTargetsFormat) {
  for (const targets::Target& target : AllTargets().targets()) {
    for (OptLevel level : {OptLevel::kO0, OptLevel::kO3}) {
      EXPECT_TRUE(
          llvm::identify_magic(Compile({.level = level}, target.name)) ==
          MagicOf(target.object_format))
          << target.name;
    }
  }
}

TEST_F(CompileTest, OnlyTheLedgerIsCalledForEveryBlock) {
  std::string plain = Compile({.output = OutputKind::kIrText});
  EXPECT_THAT(plain, HasSubstr("@refract_heap"));
  std::string verified =
      Compile({.output = OutputKind::kIrText, .verify = true});
  EXPECT_THAT(verified, Not(HasSubstr("@refract_heap")));
  EXPECT_THAT(verified, HasSubstr("@refract_allocate(i64 16)"));
}

TEST_F(CompileTest, FunctionExtendsItsOwnNarrowParameters) {
  const mir::Type* byte = Int(8);
  function_.params.push_back({byte});
  function_.locals = {{.type = function_.params[0].type},
                      {.type = byte},
                      {.type = function_.result}};
  function_.blocks[0].instrs[0].result = function_.blocks[0].exit.value = 2;
  EXPECT_THAT(Compile({.level = OptLevel::kO0, .output = OutputKind::kIrText},
                      "aarch64-linux-musl"),
              HasSubstr("@make(i32 %0, i8 %1)"));
}

TEST_F(CompileTest, LibraryLeavesTheAllocatorReplaceable) {
  std::string object =
      llvm::cantFail(CompileLibrary(source_, mir::WholeOf(source_), sources_,
                                    TargetNamed("x86_64-linux-musl"), {},
                                    OptLevel::kO2, /*threads=*/false))
          .object;
  EXPECT_THAT(object, HasSubstr("refract_allocate"));
  EXPECT_THAT(object, Not(HasSubstr("refract_heap")));
}

TEST_F(CompileTest, RefusesAProcessorThatTheTargetLacks) {
  EXPECT_THAT(Compile({.cpu = "znver3"}), testing::StartsWith("\177ELF"));
  EXPECT_THAT(Compile({.cpu = "haswel"}), HasSubstr("did you mean `haswell`"));
  EXPECT_THAT(Compile({.cpu = "i386"}), HasSubstr("is not a processor"));
  EXPECT_THAT(Compile({.cpu = "native"}, "wasm32-wasi"),
              HasSubstr("this machine's processor"));
}

TEST_F(CompileTest, RefusesASymbolOfTheRuntime) {
  function_.symbol = "refract_free";
  EXPECT_THAT(Compile({}), HasSubstr("`refract_free` belongs to the runtime"));
}

TEST_F(CompileTest, RefusesASectionThatMachOCannotName) {
  function_.markers.placement.section = ".boot";
  EXPECT_THAT(Compile({}), testing::StartsWith("\177ELF"));
  EXPECT_THAT(Compile({}, "aarch64-macos"),
              HasSubstr("`.boot` cannot name a section"));
}

}  // namespace
}  // namespace refract::lower
