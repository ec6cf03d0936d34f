// The free lists, the buffers and the destroying of long chains.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <span>
#include <string>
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

TEST(HeapTest, FreedNeighboursServeALargerBlock) {
  constexpr size_t kSize = 8 << 20;
  void* whole = refract_allocate(kSize);
  refract_free(whole, kRefractLargeClass);
  std::vector<void*> pieces(3);
  std::ranges::generate(pieces, [] { return refract_allocate(kSize / 4); });
  ASSERT_EQ(pieces[0], whole);
  for (int index : {0, 2, 1}) refract_free(pieces[index], kRefractLargeClass);
  EXPECT_EQ(refract_allocate(kSize), whole);
  refract_free(whole, kRefractLargeClass);
}

TEST(HeapTest, LargeBlockGrowsWhereItIsOnlyIntoFreeMemory) {
  constexpr size_t kSize = 2 << 20;
  refract_free(refract_allocate(8 * kSize), kRefractLargeClass);
  void* block = refract_allocate(kSize);
  EXPECT_EQ(refract_reallocate(block, kRefractLargeClass, 0, 2 * kSize), block);
  void* neighbour = refract_allocate(kSize);
  void* moved = refract_reallocate(block, kRefractLargeClass, 0, 3 * kSize);
  EXPECT_NE(moved, block);
  refract_free(moved, kRefractLargeClass);
  refract_free(neighbour, kRefractLargeClass);
}

TEST(HeapTest, LargeBlocksNeverOverlap) {
  std::mt19937 random(1);  // NOLINT: the run must be repeatable.
  // Each is filled with its own number.
  std::vector<std::span<char>> blocks(64);
  for (int step = 0; step < 4000; ++step) {
    char number = static_cast<char>(random() % blocks.size());
    std::span<char>& block = blocks[static_cast<unsigned char>(number)];
    size_t size = kRefractLargeClass + 8 + (8 * (random() % (1U << step % 19)));
    size_t kept = std::min(size, block.size());
    void* start = nullptr;
    if (step % 3 == 0 || block.empty()) {
      if (!block.empty()) refract_free(block.data(), kRefractLargeClass);
      start = refract_allocate(size);
      kept = 0;
    } else {
      start = refract_reallocate(block.data(), kRefractLargeClass, kept, size);
    }
    block = {static_cast<char*>(start), size};
    ASSERT_EQ(std::string_view(block.data(), kept), std::string(kept, number));
    std::memset(start, number, size);
  }
  for (std::span<char> block : blocks) {
    refract_free(block.data(), kRefractLargeClass);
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
