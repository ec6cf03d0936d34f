#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A processor of 32 bits has no such integer, and aligns nothing further than
// one of 64 bits.
#ifdef __SIZEOF_INT128__
typedef __uint128_t Huge;
#else
typedef struct {
  uint64_t halves[2];
} Huge;
#endif

struct Inner {
  bool flag;
  const struct Inner* link;
  uint8_t mode;
};

struct Wide {
  uint8_t tag;
  double real;
  uint16_t half;
  struct Inner inner;
  float single;
  uint8_t digits[3];
  Huge huge;
  int64_t last;
};

#pragma pack(push, 1)
struct Tight {
  uint8_t tag;
  void* link;
  int64_t last;
};
#pragma pack(pop)

bool layout_agrees(const size_t* facts) {
  static const size_t kFacts[] = {
      sizeof(struct Wide),          offsetof(struct Wide, real),
      offsetof(struct Wide, inner), offsetof(struct Wide, single),
      offsetof(struct Wide, huge),  offsetof(struct Wide, last),
      sizeof(struct Inner),         sizeof(struct Tight),
      offsetof(struct Tight, last)};
  return memcmp(facts, kFacts, sizeof kFacts) == 0;
}

struct Wide* pointer_to_wide(struct Wide* wide) { return wide; }
struct Tight* pointer_to_tight(struct Tight* tight) { return tight; }
