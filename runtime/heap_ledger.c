// The allocator of `--verify`: a ledger of every block, reported at exit.
//
// A record precedes each block and a guard follows it. A freed block is filled
// with poison and held back, and the poison is checked when the block is at
// last given up, or at exit. As a count the poison is large and positive, so a
// late retain or release changes it and does nothing else. That finds them in
// prebuilt code too. As a length or an address it is absurd, so a late read
// tends to fail as well.

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/destroy.h"
#include "runtime/failure.h"
#include "runtime/heap.h"
#include "runtime/message.h"

enum {
  kFreshByte = 0xA5,
  kPoisonByte = 0x5D,
  kPoisonCount = 0x5D5D5D5D,
  kGuardByte = 0xE7,
  kGuardSize = 16,
  kLiveMark = 0x6C697665,
  kHeldBackLimit = 32 * 1024 * 1024,
  kListedLeakLimit = 20,
};

struct Record {
  _Alignas(16) struct Record* previous;
  struct Record* next;
  uint64_t number;
  size_t size;
  uint32_t mark;
};

/// A reference that foreign code holds.
struct Kept {
  struct Kept* next;
  struct RefractHeader* block;
  RefractDestroy* destroy;
};

/// Both lists are rings through a sentinel, with the oldest record first.
static struct {
  struct Record live;
  struct Record held_back;
  struct Kept* kept;
  size_t held_back_bytes;
  uint64_t allocated;
  uint64_t released;
  uint64_t violations;
  bool main_returned;
} ledger;

static void append(struct Record* list, struct Record* record) {
  record->previous = list->previous;
  record->next = list;
  list->previous->next = record;
  list->previous = record;
}

static void detach(struct Record* record) {
  record->previous->next = record->next;
  record->next->previous = record->previous;
}

static unsigned char* block_of(struct Record* record) {
  return (unsigned char*)(record + 1);
}

static size_t footprint(size_t size) {
  return sizeof(struct Record) + size + kGuardSize;
}

static bool is_filled(const unsigned char* bytes, size_t size, int value) {
  return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void report_violation(const char* what, const void* block) {
  ++ledger.violations;
  refract_lock(kRefractMessageLock);
  refract_message_text("aif-verify: ");
  refract_message_text(what);
  refract_message_text(" (0x");
  refract_message_unsigned((uintptr_t)block, 16);
  refract_message_text(")\n");
  refract_message_flush();
  refract_unlock(kRefractMessageLock);
}

static void check_guard(struct Record* record) {
  if (!is_filled(block_of(record) + record->size, kGuardSize, kGuardByte)) {
    report_violation("write past the end of a block", block_of(record));
  }
}

static void check_poison(struct Record* record) {
  const unsigned char* block = block_of(record);
  int32_t count = ((const struct RefractHeader*)block)->count;
  if (!is_filled(block + sizeof count, record->size - sizeof count,
                 kPoisonByte)) {
    report_violation("write to a block that is not live", block);
  } else if (count < kPoisonCount) {
    report_violation("release of a pointer that is not live", block);
  } else if (count > kPoisonCount) {
    report_violation("retain of a pointer that is not live", block);
  }
}

/// Gives up the oldest freed blocks until at most `limit` bytes are held back.
static void trim_held_back(size_t limit) {
  while (ledger.held_back_bytes > limit) {
    struct Record* oldest = ledger.held_back.next;
    check_poison(oldest);
    ledger.held_back.next = oldest->next;
    oldest->next->previous = &ledger.held_back;
    ledger.held_back_bytes -= footprint(oldest->size);
    free(oldest);
  }
}

void* refract_allocate(size_t size) {
  struct Record* record =
      footprint(size) < size ? NULL : malloc(footprint(size));
  if (record == NULL) {
    refract_fail_out_of_memory(size);
  }

  record->size = size;
  record->mark = kLiveMark;
  memset(block_of(record) + size, kGuardByte, kGuardSize);
  refract_lock(kRefractHeapLock);
  record->number = ++ledger.allocated;
  append(&ledger.live, record);
  refract_unlock(kRefractHeapLock);
  return memset(block_of(record), kFreshByte, size);
}

static void hold_back(void* block, uint32_t size_class) {
  struct Record* record = (struct Record*)block - 1;
  if (record->mark != kLiveMark) {
    report_violation("release of a pointer that is not live", block);
    return;
  }
  if (size_class != refract_size_class(record->size)) {
    report_violation("release of a block with the wrong size", block);
  }
  check_guard(record);
  ++ledger.released;
  record->mark = 0;
  memset(block, kPoisonByte, record->size);
  detach(record);
  trim_held_back(kHeldBackLimit);
  append(&ledger.held_back, record);
  ledger.held_back_bytes += footprint(record->size);
}

void refract_free(void* block, uint32_t size_class) {
  refract_lock(kRefractHeapLock);
  hold_back(block, size_class);
  refract_unlock(kRefractHeapLock);
}

void* refract_reallocate(void* block, uint32_t size_class, size_t kept,
                         size_t size) {
  void* moved = memcpy(refract_allocate(size), block, kept);
  refract_free(block, size_class);
  return moved;
}

void refract_keep(struct RefractHeader* block, RefractDestroy* destroy) {
  if (block == NULL || refract_count_of(block) <= 0) {
    return;
  }
  struct Kept* kept = malloc(sizeof *kept);
  if (kept == NULL) {
    refract_fail_out_of_memory(sizeof *kept);
  }
  refract_add_count(block, 1);
  refract_lock(kRefractHeapLock);
  *kept = (struct Kept){ledger.kept, block, destroy};
  ledger.kept = kept;
  refract_unlock(kRefractHeapLock);
}

/// What foreign code keeps is no leak, and neither is what that refers to.
static void release_kept(void) {
  for (struct Kept* kept = ledger.kept; kept != NULL; kept = kept->next) {
    if (refract_add_count(kept->block, -1) != 0) {
      continue;
    }
    if (kept->destroy != NULL) {
      kept->destroy(kept->block, kRefractDestroyBudget);
    } else {
      refract_destroy_shaped(kept->block, kept->block->shape,
                             kRefractDestroyBudget);
    }
  }
}

static void write_count(uint64_t count, const char* suffix) {
  refract_message_unsigned(count, 10);
  refract_message_text(suffix);
}

static void report(void) {
  // If `main` did not return, tasks may still be using what is kept.
  if (ledger.main_returned) {
    release_kept();
    if (refract_collector != NULL) {
      refract_collector->collect_all();
    }
  }
  refract_lock(kRefractHeapLock);
  trim_held_back(0);
  uint64_t live = 0;
  for (struct Record* record = ledger.live.next; record != &ledger.live;
       record = record->next) {
    check_guard(record);
    if (++live <= kListedLeakLimit && ledger.main_returned) {
      refract_message_text("aif-verify: leaked #");
      write_count(record->number, " (");
      write_count(record->size, " bytes)\n");
    }
  }

  refract_lock(kRefractMessageLock);
  // A program that stops early releases nothing, so what it holds is no leak.
  uint64_t leaked = ledger.main_returned ? live : 0;
  refract_message_text("aif-verify: ");
  write_count(ledger.allocated, " allocated, ");
  write_count(ledger.released, " released, ");
  write_count(leaked, " leaked, ");
  write_count(ledger.violations, " violation(s)\n");
  if (leaked != 0 || ledger.violations != 0) {
    refract_message_text(
        "aif-verify: FAILED -- an inferred fact did not hold at run time\n");
  }
  if (!ledger.main_returned) {
    refract_message_text("aif-memory: ");
    write_count(live, " block(s) in use when the program stopped\n");
  }
  refract_message_flush();
  refract_unlock(kRefractMessageLock);
  refract_unlock(kRefractHeapLock);
}

void refract_heap_start(void) {
  ledger.live.previous = ledger.live.next = &ledger.live;
  ledger.held_back.previous = ledger.held_back.next = &ledger.held_back;
  if (atexit(report) != 0) {
    refract_fail_out_of_memory(0);
  }
}

void refract_heap_finish(void) { ledger.main_returned = true; }

void refract_heap_end_thread(void) {}
