#include "toolchain/driver/heap_tuning.h"

#include <cstdlib>

#include "llvm/Support/Alignment.h"
#include "llvm/Support/BuryPointer.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace refract::driver {

void GrowHeapsInLargeSteps() {
#ifdef __GLIBC__
  constexpr int kStepBytes = 64 << 20;
  mallopt(M_TOP_PAD, kStepBytes);
#endif
}

// The block comes from the top of the heap and goes back there, except for its
// part before the first huge page, which is kept so that nothing uses it.
void UseHugePages() {
#ifdef __GLIBC__
  constexpr size_t kBlockBytes = 48 << 20;
  constexpr size_t kHugePageBytes = 2 << 20;
  auto* block = static_cast<char*>(std::malloc(kBlockBytes));
  if (block == nullptr) return;
  size_t lead = llvm::offsetToAlignedAddr(block, llvm::Align(kHugePageBytes));
  madvise(block + lead, kBlockBytes - kHugePageBytes, MADV_HUGEPAGE);
  llvm::BuryPointer(std::realloc(block, lead + 1));
#endif
}

}  // namespace refract::driver
