#include "toolchain/base/scratch_folder.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/unit/folder_test.h"

namespace refract {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Scratch = FolderTest;

TEST_F(Scratch, WriteWholeReplacesAFileAndLeavesNothingElse) {
  llvm::cantFail(WriteWhole(PathOf("a/100%%/out"), "first"));
  llvm::cantFail(WriteWhole(PathOf("a/100%%/out"), "second"));
  EXPECT_EQ(Read("a/100%%/out"), "second");
  EXPECT_THAT(Contents(), ElementsAre("a", "a/100%%", "a/100%%/out"));
}

TEST_F(Scratch, RemovesTheFoldersThatItMadeForNothing) {
  std::filesystem::create_directory(PathOf("old"));
  {
    auto scratch =
        llvm::cantFail(ScratchFolder::CreateBeside(PathOf("old/a/b/out")));
    llvm::cantFail(scratch->Write("part", "text"));
  }
  EXPECT_THAT(Contents(), ElementsAre("old"));
}

TEST_F(Scratch, NamesTheFolderThatCannotBeMade) {
  llvm::cantFail(WriteWhole(PathOf("file"), "text"));
  EXPECT_EQ(
      toString(WriteWhole(PathOf("file/out"), "text")),
      "cannot write in the folder `" + PathOf("file") + "`: Not a directory");
  EXPECT_THAT(Contents(), ElementsAre("file"));
}

TEST_F(Scratch, AbandoningRemovesAFolderInUse) {
  auto abandon = [&] {
    auto scratch = llvm::cantFail(ScratchFolder::CreateIn(PathOf("new")));
    llvm::cantFail(scratch->Write("part", "text"));
    ScratchFolder::AbandonAll();
    std::_Exit(0);
  };
  EXPECT_EXIT(abandon(), ::testing::ExitedWithCode(0), "");
  EXPECT_THAT(Contents(), IsEmpty());
}

}  // namespace
}  // namespace refract
