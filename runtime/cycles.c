#include "runtime/cycles.h"

#include <stdbool.h>

#include "runtime/destroy.h"
#include "runtime/rest.h"
#include "runtime/scratch.h"

#ifdef REFRACT_THREADS
#include "runtime/os/clock.h"
#endif

enum {
  kNumberShift = 2,
  /// The fewest new suspects between two collections. Stopping threads costs
  /// more.
  kLeastBatch = kRefractHasThreads ? 256 : 32,
  /// How long a thread waits for the others to come to rest, in nanoseconds.
  kPatience = 5 * 1000 * 1000,
  /// Stands in `outside` for a block that is known to live.
  kLive = INT32_MIN,
};

struct Entry {
  /// Null if the entry is vacant.
  struct RefractHeader* block;
  /// From `refract_shape_origin`.
  int32_t kind;
  /// The block's own. In a vacant entry, one more than the number of the next;
  /// in garbage, the size class.
  uint32_t shape;
};

/// Under `kRefractCycleLock`. During a collection, every block that the
/// suspects lead to is entered after them.
static struct {
  struct Entry* entries;
  uint32_t used;
  uint32_t capacity;
  /// One more than the number of the first vacant entry, or zero.
  uint32_t vacant;
  /// A collection is due once `used` is above this.
  uint32_t limit;

  /// Only during a collection: each block's count, less the references to it
  /// that were found; and the live ones that are yet to be traced.
  int32_t* outside;
  uint32_t* pending;
  uint32_t pending_count;
} table = {.limit = kLeastBatch};

struct Garbage {
  struct Entry* entries;
  uint32_t count;
};

static const struct RefractKind* kind_of(struct Entry entry) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (const struct RefractKind*)((intptr_t)&refract_shape_origin +
                                     entry.kind);
}

static bool is_entered(const struct RefractHeader* block) {
  return (block->shape & kRefractShapeIsSuspect) != 0;
}

static uint32_t number_of(const struct RefractHeader* block) {
  return block->shape >> kNumberShift;
}

static void place(struct Entry entry, uint32_t number) {
  table.entries[number] = entry;
  __atomic_store_n(&entry.block->shape,
                   (number << kNumberShift) | kRefractShapeIsSuspect,
                   __ATOMIC_RELAXED);
}

static void enter(struct RefractHeader* block, const struct RefractKind* kind) {
  uint32_t number = table.vacant - 1;
  if (table.vacant != 0) {
    table.vacant = table.entries[number].shape;
  } else {
    number = table.used++;
  }
  if (number == table.capacity) {
    if (number >= UINT32_MAX >> (kNumberShift + 1)) {
      refract_fail_out_of_memory(0);
    }
    table.capacity = (number * 2) + kLeastBatch;
    table.entries = refract_resize_scratch(table.entries, table.capacity,
                                           sizeof *table.entries);
    if (table.outside != NULL) {
      table.outside = refract_resize_scratch(table.outside, table.capacity,
                                             sizeof *table.outside);
    }
  }
  int32_t distance =
      (int32_t)((intptr_t)kind - (intptr_t)&refract_shape_origin);
  place((struct Entry){block, distance, block->shape}, number);
}

static void acquit(struct RefractHeader* block) {
  refract_lock(kRefractCycleLock);
  uint32_t number = number_of(block);
  block->shape = table.entries[number].shape;
  table.entries[number] = (struct Entry){.shape = table.vacant};
  table.vacant = number + 1;
  refract_unlock(kRefractCycleLock);
}

// A collection ----------------------------------------------------------------

static void close_vacancies(void) {
  uint32_t kept = 0;
  for (uint32_t number = 0; number < table.used; ++number) {
    if (table.entries[number].block != NULL) {
      place(table.entries[number], kept++);
    }
  }
  table.used = kept;
  table.vacant = 0;
}

/// An immortal block is not followed, so what it refers to seems held from
/// outside.
static bool is_mortal(const struct RefractHeader* block) {
  return block != NULL && block->count > 0;
}

static void discount(struct RefractHeader* block,
                     const struct RefractKind* kind) {
  if (!is_mortal(block)) {
    return;
  }
  if (!is_entered(block)) {
    enter(block, kind);
    table.outside[number_of(block)] = block->count;
  }
  --table.outside[number_of(block)];
}

static void keep(struct RefractHeader* block, const struct RefractKind* kind) {
  (void)kind;
  if (is_mortal(block) && table.outside[number_of(block)] != kLive) {
    table.outside[number_of(block)] = kLive;
    table.pending[table.pending_count++] = number_of(block);
  }
}

static void pass_over(struct RefractHeader* block,
                      const struct RefractKind* kind) {
  (void)block;
  (void)kind;
}

static uint32_t trace(uint32_t number, RefractVisitor* visit) {
  struct Entry entry = table.entries[number];
  return kind_of(entry)->trace(entry.block, visit);
}

static void find_references(void) {
  table.outside =
      refract_resize_scratch(NULL, table.capacity, sizeof *table.outside);
  for (uint32_t number = 0; number < table.used; ++number) {
    table.outside[number] = table.entries[number].block->count;
  }
  for (uint32_t number = 0; number < table.used; ++number) {
    if (is_mortal(table.entries[number].block)) {
      trace(number, discount);
    }
  }
}

/// Leaves zero in `outside` for the garbage alone, and returns how much that
/// is.
static uint32_t find_live(void) {
  table.pending =
      refract_resize_scratch(NULL, table.capacity, sizeof *table.pending);
  for (uint32_t number = 0; number < table.used; ++number) {
    if (table.outside[number] != 0) {
      keep(table.entries[number].block, NULL);
    }
    while (table.pending_count != 0) {
      trace(table.pending[--table.pending_count], keep);
    }
  }
  refract_free_scratch(table.pending);
  uint32_t dead = 0;
  for (uint32_t number = 0; number < table.used; ++number) {
    dead += table.outside[number] == 0;
  }
  return dead;
}

/// No other thread is at work. The next collection waits for as many new
/// suspects as this one found live blocks, so their cost stays in proportion.
static struct Garbage find_garbage(void) {
  close_vacancies();
  uint32_t suspects = table.used;
  find_references();
  uint32_t dead = find_live();
  uint32_t live = table.used - dead;
  struct Garbage garbage = {
      refract_resize_scratch(NULL, dead + 1, sizeof *garbage.entries), 0};

  uint32_t kept = 0;
  for (uint32_t number = 0; number < table.used; ++number) {
    struct Entry entry = table.entries[number];
    entry.block->shape = entry.shape;
    if (table.outside[number] == 0) {
      entry.shape = trace(number, pass_over);
      // The references between them then do nothing as they are released.
      entry.block->count = kRefractImmortal;
      garbage.entries[garbage.count++] = entry;
    } else if (number < suspects) {
      place(entry, kept++);
    }
  }
  refract_free_scratch(table.outside);
  table.outside = NULL;
  table.used = kept;
  table.limit = kept + (live > kLeastBatch ? live : kLeastBatch);
  return garbage;
}

static void free_garbage(struct Garbage garbage) {
  for (uint32_t at = 0; at < garbage.count; ++at) {
    kind_of(garbage.entries[at])->empty(garbage.entries[at].block);
  }
  for (uint32_t at = 0; at < garbage.count; ++at) {
    refract_free(garbage.entries[at].block, garbage.entries[at].shape);
  }
  refract_free_scratch(garbage.entries);
}

// One cycle may be all that holds another, of other types.
static void collect_all(void) {
  for (uint32_t count = 1; count != 0;) {
    struct Garbage garbage = find_garbage();
    count = garbage.count;
    free_garbage(garbage);
  }
}

#ifdef REFRACT_THREADS

/// Threads that find a collection due rest here, and the last of them makes it.
/// If one stays at work, the collection is put off.
static struct Garbage find_garbage_at_rest(void) {
  struct Garbage garbage = {0};
  int64_t deadline = refract_monotonic_time() + kPatience;
  refract_rest();
  for (bool is_due = true; is_due; refract_yield()) {
    refract_lock(kRefractCycleLock);
    if (table.used > table.limit && refract_stop_world()) {
      garbage = find_garbage();
      refract_restart_world();
    } else if (table.used > table.limit &&
               refract_monotonic_time() > deadline) {
      table.limit = table.used * 2;
    }
    is_due = table.used > table.limit;
    refract_unlock(kRefractCycleLock);
  }
  refract_resume();
  return garbage;
}

#else
#define find_garbage_at_rest find_garbage
#endif

void refract_suspect(struct RefractHeader* block,
                     const struct RefractKind* kind) {
  static const struct RefractCollector kCollector = {acquit, collect_all};
  if (refract_count_of(block) < 0 || refract_has_strangers()) {
    return;
  }
  refract_lock(kRefractCycleLock);
  if (refract_collector == NULL) {
    refract_collector = &kCollector;
  }
  if (!is_entered(block)) {
    enter(block, kind);
  }
  bool is_due = table.used > table.limit;
  refract_unlock(kRefractCycleLock);
  if (is_due) {
    // The caller may have given its last reference to the object that it
    // changed.
    refract_add_count(block, 1);
    free_garbage(find_garbage_at_rest());
    refract_add_count(block, -1);
  }
}
