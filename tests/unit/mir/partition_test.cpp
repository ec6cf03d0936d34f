// Splitting a large program, on modules made by hand.

#include "toolchain/mir/partition.h"

#include <gtest/gtest.h>

#include <vector>

#include "llvm/ADT/STLExtras.h"

namespace refract::mir {
namespace {

class PartitionTest : public testing::Test {
 protected:
  /// Adds a function of `size` instructions, which all call `callee` if any.
  const Function& Add(size_t size, const Function* callee = nullptr) {
    Function& function = module_.functions.emplace_back();
    Instr instr = {.op = callee != nullptr ? Op::kCall : Op::kCopy};
    instr.callee = callee;
    function.blocks.emplace_back().instrs.assign(size, instr);
    return function;
  }

  /// Adds enough callers of `callee` for two parts.
  void AddCallers(const Function& callee) {
    for (int i = 0; i < 60; ++i) Add(1000, &callee);
  }

  static auto Copies(llvm::ArrayRef<Part> parts, const Function& function) {
    return llvm::count_if(parts, [&](const Part& part) {
      return llvm::is_contained(part.defined, &function);
    });
  }

  Module module_;
};

TEST_F(PartitionTest, SmallProgramStaysWhole) {
  Add(10'000, &Add(10'000));
  std::vector<Part> parts = Partition(module_, /*for_inlining=*/true);
  ASSERT_EQ(parts.size(), 1U);
  EXPECT_TRUE(parts[0].is_only);
}

TEST_F(PartitionTest, EachLargeFunctionHasOneHomeAndOneName) {
  const Function& callee = Add(500);
  AddCallers(callee);
  std::vector<Part> parts = Partition(module_, /*for_inlining=*/true);
  ASSERT_EQ(parts.size(), 2U);
  for (const Function& function : module_.functions) {
    EXPECT_EQ(Copies(parts, function), 1);
  }
  EXPECT_NE(parts[0].is_first, parts[1].is_first);
  EXPECT_EQ(parts[0].shared.size(), 1U);
  EXPECT_EQ(parts[0].shared, parts[1].shared);
}

TEST_F(PartitionTest, SmallFunctionIsCopiedOnlyForInlining) {
  const Function& callee = Add(10);
  AddCallers(callee);
  EXPECT_EQ(Copies(Partition(module_, /*for_inlining=*/true), callee), 2);
  EXPECT_EQ(Copies(Partition(module_, /*for_inlining=*/false), callee), 1);
}

TEST_F(PartitionTest, ProgramWithAssemblyStaysWhole) {
  AddCallers(Add(10));
  module_.assemblies.emplace_back();
  EXPECT_EQ(Partition(module_, /*for_inlining=*/true).size(), 1U);
}

}  // namespace
}  // namespace refract::mir
