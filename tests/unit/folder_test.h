#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace refract {

/// A test with an empty folder of its own.
class FolderTest : public ::testing::Test {
 protected:
  void SetUp() override {
    llvm::SmallString<128> path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("refract-unit", path));
    folder_ = path.c_str();
  }
  void TearDown() override {
    if (!folder_.empty()) std::filesystem::remove_all(folder_);
  }

  std::string PathOf(const std::string& name) const { return folder_ / name; }

  std::string Read(const std::string& name) const {
    auto file = llvm::MemoryBuffer::getFile(PathOf(name));
    if (file) return (*file)->getBuffer().str();
    ADD_FAILURE() << name << ": " << file.getError().message();
    return "";
  }

  /// Every file and folder below the test's own.
  std::set<std::string> Contents() const {
    std::set<std::string> names;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(folder_)) {
      names.insert(entry.path().lexically_relative(folder_));
    }
    return names;
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace refract
