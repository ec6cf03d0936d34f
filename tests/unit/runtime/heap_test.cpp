// The free lists, the buffers and the destroying of long chains.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "tests/unit/runtime/runtime.h"

namespace refract {
namespace {

RefractHeader* HeaderOf(void* items) {
  return reinterpret_cast<RefractHeader*>(static_cast<char*>(items) -
                                          kRefractBufferPrefix);
}

void DropVecBuffer(void* items) {
  EXPECT_EQ(refract_resize_vec_buffer(items, 0, 0, 1), nullptr);
}

TEST(HeapTest, BlocksAreAlignedAndApart) {
  for (size_t size = 8; size <= kRefractLargeClass + 8; size += 8) {
    std::vector<void*> blocks(600);
    std::ranges::generate(blocks, [&] { return refract_allocate(size); });
    std::ranges::sort(blocks);
    uintptr_t end = 0;
    for (void* block : blocks) {
      auto start = reinterpret_cast<uintptr_t>(block);
      ASSERT_EQ(start % (size % 16 == 0 ? 16 : 8), 0U) << size;
      ASSERT_GE(start, end) << size;
      end = start + size;
      refract_free(block, refract_size_class(size));
    }
  }
}

TEST(HeapTest, FreedBlockIsReused) {
  void* block = refract_allocate(40);
  refract_free(block, 40);
  EXPECT_EQ(refract_allocate(40), block);
}

TEST(HeapTest, LargeBlockIsReusedOnlyForSizesThatFit) {
  for (size_t size = 1024; size <= size_t{8} << 20; size *= 2) {
    void* block = refract_allocate(size - 8);
    refract_free(block, kRefractLargeClass);
    void* larger = refract_allocate(size + 8);
    EXPECT_NE(larger, block) << size;
    EXPECT_EQ(refract_allocate(size), block) << size;
    refract_free(block, kRefractLargeClass);
    refract_free(larger, kRefractLargeClass);
  }
}

TEST(HeapTest, LargeBlockKeepsItsBytesThroughEveryKindOfMove) {
  constexpr std::string_view kText = "kept";
  void* block = refract_allocate(600);
  std::memcpy(block, kText.data(), kText.size());
  for (size_t size : {608, 4096, 20 << 20, 40 << 20, 1 << 20, 520}) {
    block = refract_reallocate(block, kRefractLargeClass, kText.size(), size);
    static_cast<char*>(block)[size - 1] = 0;
    EXPECT_EQ(std::string_view(static_cast<char*>(block), kText.size()), kText);
  }
  refract_free(block, kRefractLargeClass);
}

TEST(BufferTest, GrowingKeepsTheElements) {
  int32_t* items = nullptr;
  for (int32_t length = 0; length < 1000; ++length) {
    items = static_cast<int32_t*>(
        refract_resize_vec_buffer(items, length, length + 1, sizeof *items));
    items[length] = length;
  }
  for (int32_t index = 0; index < 1000; ++index) {
    ASSERT_EQ(items[index], index);
  }
  DropVecBuffer(items);
}

TEST(BufferTest, HeldBufferStaysWhereItIs) {
  void* held = refract_resize_vec_buffer(nullptr, 0, 1000, 1);
  std::memset(held, 'x', 1000);
  ++HeaderOf(held)->count;
  void* grown = refract_resize_vec_buffer(held, 1000, 1001, 1);
  EXPECT_NE(grown, held);
  EXPECT_EQ(std::memcmp(grown, held, 1000), 0);
  EXPECT_EQ(HeaderOf(held)->count, 1);
  DropVecBuffer(held);
  DropVecBuffer(grown);
}

TEST(BufferDeathTest, SizeThatOverflowsIsOutOfMemory) {
  EXPECT_EXIT(refract_resize_vec_buffer(nullptr, 0, 4, SIZE_MAX / 2),
              testing::ExitedWithCode(1), "runtime error: out of memory");
  EXPECT_EXIT(refract_new_string_buffer(-1), testing::ExitedWithCode(1),
              "out of memory");
}

struct Tally {
  int destroyed = 0;
  int depth = 0;
  int deepest = 0;
};

struct Link {
  Link* next;
  Tally* tally;
};

/// As a generated destroy function uses its budget.
void DestroyLink(void* block, int32_t budget) {
  if (budget <= 0) {
    refract_destroy_later(block, DestroyLink);
    return;
  }
  auto [next, tally] = *static_cast<Link*>(block);
  ++tally->destroyed;
  tally->deepest = std::max(tally->deepest, ++tally->depth);
  if (next != nullptr) {
    DestroyLink(next, budget - 1);
  }
  --tally->depth;
}

TEST(DestroyTest, LongChainTakesTwoBudgetsOfFrames) {
  Tally tally;
  std::vector<Link> links(10'000, {nullptr, &tally});
  for (size_t index = 1; index < links.size(); ++index) {
    links[index - 1].next = &links[index];
  }
  DestroyLink(links.data(), kRefractDestroyBudget);
  EXPECT_EQ(tally.destroyed, 10'000);
  EXPECT_EQ(tally.deepest, 2 * kRefractDestroyBudget);
}

}  // namespace
}  // namespace refract
