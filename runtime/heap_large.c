// Large blocks are cut from regions of the system's memory, in constant time.
//
// A region is a row of spans and then an empty one that is never free. Each
// span knows its own size and that of the one before, so free neighbours merge,
// and a growing buffer takes the free span after it rather than move. Free
// spans are listed by size, in four bins for each power of two.
//
// Some regions that are wholly free are kept. Otherwise a loop that makes and
// drops a vector would spend its time in page faults.

#include "runtime/heap_large.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "runtime/pages.h"

enum {
  kAlignment = 16,
  kStepBits = 2,
  /// No span is smaller than two to this power.
  kLeastPower = 9,
  /// The last bin has all that are larger too.
  kBinCount = 64,
  kLeastRegion = 1 << 20,
  /// The most that wholly free regions hold together.
  kIdleLimit = 48 << 20,
};

struct Span {
  /// Zero for the first of a region.
  _Alignas(kAlignment) size_t size_before;
  /// With this header. The lowest bit is set if it is free.
  size_t size;
  /// Only while it is free; otherwise the block starts here.
  _Alignas(kAlignment) struct Span* next;
  struct Span** link;
};

enum { kHeaderSize = offsetof(struct Span, next) };

static struct {
  struct Span* bins[kBinCount];
  /// A bit for each bin that is not empty.
  uint64_t filled;
  size_t idle_bytes;
} spans;

static bool is_free(const struct Span* span) { return (span->size & 1) != 0; }

static struct Span* span_at(void* start, size_t offset) {
  return (struct Span*)((char*)start + offset);
}

static struct Span* span_of(void* block) {
  return (struct Span*)((char*)block - kHeaderSize);
}

// The rest take a span that is not marked as free.

static struct Span* after(struct Span* span) {
  return span_at(span, span->size);
}

static bool fills_region(struct Span* span) {
  return span->size_before == 0 && after(span)->size == 0;
}

static void set_size(struct Span* span, size_t size) {
  span->size = size;
  after(span)->size_before = size;
}

/// The power of two of the steps between the bins near `size`.
static int step_power(size_t size) {
  return 63 - __builtin_clzll(size) - kStepBits;
}

static size_t bin_of(size_t size) {
  int power = step_power(size);
  size_t bin = ((size_t)(power + kStepBits - kLeastPower - 1) << kStepBits) +
               (size >> power);
  return bin < kBinCount ? bin : kBinCount - 1;
}

__attribute__((noinline)) static void list(struct Span* span) {
  size_t bin = bin_of(span->size);
  span->link = &spans.bins[bin];
  span->next = spans.bins[bin];
  if (span->next != NULL) {
    span->next->link = &span->next;
  }
  spans.bins[bin] = span;
  spans.filled |= (uint64_t)1 << bin;
  spans.idle_bytes += fills_region(span) ? span->size : 0;
  span->size |= 1;
}

/// This one takes a free span.
__attribute__((noinline)) static void unlist(struct Span* span) {
  span->size &= ~(size_t)1;
  *span->link = span->next;
  if (span->next != NULL) {
    span->next->link = span->link;
  }
  size_t bin = bin_of(span->size);
  if (spans.bins[bin] == NULL) {
    spans.filled &= ~((uint64_t)1 << bin);
  }
  spans.idle_bytes -= fills_region(span) ? span->size : 0;
}

static void take_free_neighbour(struct Span* span) {
  struct Span* next = after(span);
  if (is_free(next)) {
    unlist(next);
    set_size(span, span->size + next->size);
  }
}

/// Frees what `span` has beyond `size`, and returns its block. The span after
/// it is not free.
static void* trim(struct Span* span, size_t size) {
  size_t surplus = span->size - size;
  if (surplus >> kLeastPower != 0) {
    set_size(span, size);
    set_size(after(span), surplus);
    list(after(span));
  }
  return (void*)&span->next;
}

/// A free span of at least `size`, or null. Only the first of its own bin is
/// tried, and any of a later bin will do.
static struct Span* find_free(size_t size) {
  size_t bin = bin_of(size);
  if (spans.bins[bin] != NULL && spans.bins[bin]->size >= size) {
    return spans.bins[bin];
  }
  uint64_t later = spans.filled & (~(uint64_t)1 << bin);
  return later != 0 ? spans.bins[__builtin_ctzll(later)] : NULL;
}

static void free_region(struct Span* span) {
  refract_free_pages(span, span->size + kHeaderSize);
}

/// No idle region was of use, so they would only add to the peak.
static void free_idle_regions(void) {
  for (size_t bin = bin_of(kLeastRegion / 2);
       bin < kBinCount && spans.idle_bytes != 0; ++bin) {
    for (struct Span *span = spans.bins[bin], *next = NULL; span != NULL;
         span = next) {
      next = span->next;
      if (span->size_before == 0 && span_at(span, span->size - 1)->size == 0) {
        unlist(span);
        free_region(span);
      }
    }
  }
}

/// Gives the region that `old` fills, or with null a new one, a single span of
/// at least `size`. Rounding it up lets it serve a slightly larger block later.
static struct Span* resize_region(struct Span* old, size_t size) {
  free_idle_regions();
  size_t step = size < kLeastRegion ? kLeastRegion
                : size < kIdleLimit ? (size_t)1 << step_power(size)
                                    : kAlignment;
  size_t total = (size + kHeaderSize + step - 1) & ~(step - 1);
  struct Span* span = refract_resize_pages(
      old, old != NULL ? old->size + kHeaderSize : 0, total);
  span->size_before = 0;
  set_size(span, total - kHeaderSize);
  after(span)->size = 0;
  return span;
}

static size_t span_size(size_t block_size) {
  return (block_size + kHeaderSize + kAlignment - 1) &
         ~(size_t)(kAlignment - 1);
}

void* refract_large_allocate(size_t size) {
  size = span_size(size);
  struct Span* span = find_free(size);
  if (span != NULL) {
    unlist(span);
  } else {
    span = resize_region(NULL, size);
  }
  return trim(span, size);
}

void refract_large_free(void* block) {
  struct Span* span = span_of(block);
  take_free_neighbour(span);
  struct Span* before = (struct Span*)((char*)span - span->size_before);
  if (is_free(before)) {
    unlist(before);
    set_size(before, before->size + span->size);
    span = before;
  }
  if (fills_region(span) && spans.idle_bytes + span->size > kIdleLimit) {
    free_region(span);
  } else {
    list(span);
  }
}

void* refract_large_reallocate(void* block, size_t kept, size_t size) {
  struct Span* span = span_of(block);
  size_t wanted = span_size(size);
  take_free_neighbour(span);
  // A block that shrinks much would keep a whole region from being returned.
  if (wanted <= span->size && span->size - wanted <= kIdleLimit) {
    return trim(span, wanted);
  }
  if (fills_region(span) && find_free(wanted) == NULL) {
    return trim(resize_region(span, wanted), wanted);
  }
  void* moved = memcpy(refract_large_allocate(size), block, kept);
  refract_large_free(block);
  return moved;
}
