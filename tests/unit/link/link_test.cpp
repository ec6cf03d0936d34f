// Links for every target, with small C files standing in for the program, the
// standard library and the runtime.

#include "toolchain/link/link.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Program.h"
#include "targets/target_set.h"
#include "tests/unit/folder_test.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/link/lld.h"

namespace refract::link {
namespace {

using targets::ObjectFormat;
using targets::Target;
using ::testing::HasSubstr;

constexpr llvm::StringLiteral kRuntime =
    "int start(void); int main(void) { return start(); }";
constexpr llvm::StringLiteral kLibrary =
    "int puts(const char*); int greet(void) { return puts(\"hello\"); }";
constexpr llvm::StringLiteral kProgram =
    "int greet(void); int start(void) { return greet(); }";
/// Where the module says that its foreign symbol is declared.
constexpr Span kDeclaration = {.file = 1, .begin = 10, .end = 15};

llvm::file_magic ExecutableMagic(ObjectFormat format, bool is_pic) {
  switch (format) {
    case ObjectFormat::kElf:
      return is_pic ? llvm::file_magic::elf_shared_object
                    : llvm::file_magic::elf_executable;
    case ObjectFormat::kCoff:
      return llvm::file_magic::pecoff_executable;
    case ObjectFormat::kMachO:
      return llvm::file_magic::macho_executable;
    case ObjectFormat::kWasm:
      return llvm::file_magic::wasm_object;
  }
  llvm_unreachable("unknown object format");
}

class Linking : public FolderTest,
                public ::testing::WithParamInterface<const Target*> {
 protected:
  void SetUp() override {
    if (!llvm::is_contained(llvm::split(REFRACT_TARGETS, ','), target().name)) {
      GTEST_SKIP() << "The SDK was configured without " << target().name;
    }
    FolderTest::SetUp();
    Compile("runtime", kRuntime);
    library_ = Compile("library", kLibrary);
  }

  static const Target& target() { return *GetParam(); }

  /// Gives the object's bytes, and leaves them in `<name>.o` too.
  std::string Compile(const std::string& name, llvm::StringRef source) {
    llvm::cantFail(WriteWhole(PathOf(name + ".c"), source));
    EXPECT_EQ(llvm::sys::ExecuteAndWait(
                  REFRACT_CLANG,
                  {REFRACT_CLANG, "-target", target().triple, "-c", "-w",
                   PathOf(name + ".c"), "-o", PathOf(name + ".o")}),
              0);
    return Read(name + ".o");
  }

  /// Links `source`, whose module declares `symbol`, into the file `output`.
  Diagnostics LinkProgram(llvm::StringRef source, const std::string& output,
                          const std::string& symbol = "greet") {
    mir::Module module;
    module.functions.push_back({.symbol = symbol,
                                .span = kDeclaration,
                                .linkage = mir::Linkage::kForeign});
    Diagnostics diagnostics;
    Link(module,
         {.program = Compile("program", source), .packaged = {library_}},
         target(),
         {.name = "app",
          .output = PathOf(output),
          .sysroot = REFRACT_SDK_DIR "/sysroots/" + target().sysroot,
          .runtime_archive = PathOf("runtime.o"),
          .child_executable = llvm::sys::fs::getMainExecutable("", nullptr)},
         diagnostics);
    return diagnostics;
  }

 private:
  std::string library_;
};

TEST_P(Linking, MakesTheSameExecutableUnderAnyName) {
  for (const char* output : {"one", "elsewhere/two"}) {
    Diagnostics diagnostics = LinkProgram(kProgram, output);
    for (const Diagnostic& found : diagnostics.all()) {
      FAIL() << found.message << '\n'
             << (found.notes.empty() ? "" : found.notes.front().message);
    }
  }
  EXPECT_EQ(llvm::identify_magic(Read("one")),
            ExecutableMagic(
                target().object_format,
                target().relocation_model == targets::RelocationModel::kPic));
  EXPECT_TRUE(Read("one") == Read("elsewhere/two"));
}

TEST_P(Linking, ReportsAMissingSymbolOnceAtItsDeclaration) {
  llvm::cantFail(WriteWhole(PathOf("app"), "the earlier program"));
  Diagnostics diagnostics = LinkProgram(
      "int _absent(void); int start(void) { return _absent() + _absent(); }",
      "app", "_absent");
  ASSERT_EQ(diagnostics.error_count(), 1U);
  EXPECT_EQ(diagnostics.all().front().message,
            "nothing defines the foreign symbol `_absent` on `" +
                target().name + "`");
  EXPECT_EQ(diagnostics.all().front().span, kDeclaration);
  EXPECT_EQ(Read("app"), "the earlier program");
}

TEST_P(Linking, ReportsASymbolThatIsDefinedTwice) {
  Diagnostics diagnostics = LinkProgram(
      "int greet(void) { return 1; } int start(void) { return greet(); }",
      "new/app");
  ASSERT_EQ(diagnostics.error_count(), 1U);
  EXPECT_THAT(diagnostics.all().front().message,
              HasSubstr("`greet` is defined twice"));
  EXPECT_EQ(diagnostics.all().front().span, kDeclaration);
  EXPECT_FALSE(Contents().contains("new"));
}

TEST_P(Linking, RefusesAWrongSignatureOnlyWhereItWouldTrap) {
  Diagnostics diagnostics = LinkProgram(
      "int greet(double); int start(void) { return greet(1); }", "app");
  bool would_trap = target().object_format == ObjectFormat::kWasm;
  EXPECT_EQ(Contents().contains("app"), !would_trap);
  ASSERT_EQ(diagnostics.error_count(), would_trap ? 1U : 0U);
  if (would_trap) {
    EXPECT_THAT(diagnostics.all().front().message,
                HasSubstr("`greet` has another signature"));
  }
}

std::vector<const Target*> HostedTargets() {
  static const targets::TargetSet kSet =
      llvm::ExitOnError()(targets::TargetSet::Load(REFRACT_SDK_DIR "/targets"));
  std::vector<const Target*> hosted;
  for (const Target& target : kSet.targets()) {
    if (!target.is_freestanding) hosted.push_back(&target);
  }
  return hosted;
}

std::string TargetName(const ::testing::TestParamInfo<const Target*>& info) {
  std::string name = info.param->name;
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, Linking, ::testing::ValuesIn(HostedTargets()),
                         TargetName);

}  // namespace
}  // namespace refract::link

// This program is also the child process of its own links.
int main(int argc, char** argv) {
  llvm::ArrayRef<const char*> words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == refract::link::kChildCommand) {
    return refract::link::ChildMain(words.drop_front());
  }
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
