// Large blocks come from malloc, and some freed ones are kept for reuse.
//
// musl and Windows return such memory to the system at once, so a loop that
// makes and drops a vector would otherwise spend its time in page faults. Sizes
// are rounded up to one of four steps between powers of two, each with a bin.

#include "runtime/heap_large.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/failure.h"

enum {
  kStepBits = 2,
  /// Blocks above two to this power have their exact size, and are never kept.
  kMaxBinnedPower = 24,
  kMaxBinnedSize = 1 << kMaxBinnedPower,
  kBinCount = kMaxBinnedPower << kStepBits,
  /// The most that all bins hold together.
  kKeptLimit = 3 * kMaxBinnedSize,
};

/// What precedes a block.
struct Prefix {
  _Alignas(16) size_t size;
  /// The next in its bin.
  struct Prefix* next;
};

static struct {
  struct Prefix* bins[kBinCount];
  size_t bytes;
} kept_blocks;

/// The power of two of the steps that lead up to `size`.
static int step_power(size_t size) {
  return 31 - __builtin_clz((unsigned)size - 1) - kStepBits;
}

static size_t round_size(size_t size) {
  return size > kMaxBinnedSize
             ? size
             : ((size - 1) | (((size_t)1 << step_power(size)) - 1)) + 1;
}

static struct Prefix** bin_of(size_t size) {
  int power = step_power(size);
  return &kept_blocks
              .bins[((size_t)power << kStepBits) + ((size - 1) >> power)];
}

static void empty_bins(void) {
  for (size_t bin = 0; bin < kBinCount; ++bin) {
    while (kept_blocks.bins[bin] != NULL) {
      struct Prefix* prefix = kept_blocks.bins[bin];
      kept_blocks.bins[bin] = prefix->next;
      free(prefix);
    }
  }
  kept_blocks.bytes = 0;
}

/// `old` is null for a new block.
static void* resize(struct Prefix* old, size_t size) {
  struct Prefix* prefix = realloc(old, sizeof *prefix + size);
  if (prefix == NULL) {
    refract_fail_out_of_memory(size);
  }
  prefix->size = size;
  return prefix + 1;
}

void* refract_large_allocate(size_t size) {
  size = round_size(size);
  if (size > kMaxBinnedSize || *bin_of(size) == NULL) {
    return resize(NULL, size);
  }
  struct Prefix* prefix = *bin_of(size);
  *bin_of(size) = prefix->next;
  kept_blocks.bytes -= size;
  return prefix + 1;
}

void refract_large_free(void* block) {
  struct Prefix* prefix = (struct Prefix*)block - 1;
  if (prefix->size > kMaxBinnedSize) {
    free(prefix);
    return;
  }
  // Starting afresh keeps sizes that are no longer used from taking the room.
  if (kept_blocks.bytes + prefix->size > kKeptLimit) {
    empty_bins();
  }
  prefix->next = *bin_of(prefix->size);
  *bin_of(prefix->size) = prefix;
  kept_blocks.bytes += prefix->size;
}

void* refract_large_reallocate(void* block, size_t kept, size_t size) {
  struct Prefix* prefix = (struct Prefix*)block - 1;
  if (round_size(size) == prefix->size) {
    return block;
  }
  // At this size the C library can move pages rather than bytes.
  if (size > kMaxBinnedSize) {
    return resize(prefix, size);
  }
  void* moved = memcpy(refract_large_allocate(size), block, kept);
  refract_large_free(block);
  return moved;
}
