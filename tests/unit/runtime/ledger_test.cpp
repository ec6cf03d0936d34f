// The ledger must notice each kind of fault, or `--verify` proves nothing.

#include <cstdlib>

#include "gtest/gtest.h"
#include "tests/unit/runtime/runtime.h"

namespace refract {
namespace {

constexpr uint32_t kSize = 24;

/// Runs `program` on a new block in a process of its own, and expects the
/// ledger's report to match `pattern`.
void ExpectReport(void (*program)(RefractHeader*), const char* pattern) {
  auto run = [&] {
    refract_heap_start();
    program(static_cast<RefractHeader*>(refract_allocate(kSize)));
    refract_heap_finish();
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), pattern);
}

TEST(LedgerDeathTest, Balanced) {
  ExpectReport([](RefractHeader* block) { refract_free(block, kSize); },
               "1 allocated, 1 released, 0 leaked, 0 violation");
}

TEST(LedgerDeathTest, Leak) {
  ExpectReport([](RefractHeader*) {}, "leaked #1 .24 bytes.*1 leaked.*FAILED");
}

TEST(LedgerDeathTest, EarlyExitIsNoLeak) {
  ExpectReport([](RefractHeader*) { std::exit(0); }, "0 leaked.*1 block");
}

TEST(LedgerDeathTest, DoubleFree) {
  ExpectReport(
      [](RefractHeader* block) {
        refract_free(block, kSize);
        refract_free(block, kSize);
      },
      "release of a pointer that is not live.*1 violation");
}

TEST(LedgerDeathTest, LateRetain) {
  ExpectReport(
      [](RefractHeader* block) {
        refract_free(block, kSize);
        ++block->count;
      },
      "retain of a pointer that is not live");
}

TEST(LedgerDeathTest, LateWrite) {
  ExpectReport(
      [](RefractHeader* block) {
        refract_free(block, kSize);
        block[2].count = 0;
      },
      "write to a block that is not live");
}

TEST(LedgerDeathTest, Overrun) {
  ExpectReport([](RefractHeader* block) { block[3].count = 0; },
               "write past the end of a block");
}

TEST(LedgerDeathTest, WrongSize) {
  ExpectReport([](RefractHeader* block) { refract_free(block, kSize + 8); },
               "wrong size");
}

}  // namespace
}  // namespace refract
