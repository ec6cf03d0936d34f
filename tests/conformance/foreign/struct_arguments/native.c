#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sample {
  uint8_t tag;
  uint32_t weight;
  int16_t delta;
  bool ready;
};
struct corner {
  int32_t x, y;
};
struct outline {
  uint8_t kind;
  struct corner low, high;
};
struct quotient {
  int32_t whole, rest;
};
struct serial {
  uint16_t size;
  uint8_t digits[5];
  uint32_t check;
};
#pragma pack(push, 1)
struct wire {
  uint8_t tag;
  uint32_t word;
  uint16_t tail;
};
#pragma pack(pop)

size_t fx_size_of(int32_t which) {
  static const size_t sizes[] = {sizeof(struct sample), sizeof(struct outline),
                                 sizeof(struct serial), sizeof(struct wire)};
  return sizes[which];
}

int64_t fx_sample_score(const struct sample* s) {
  return (int64_t)s->weight * s->tag + s->delta + (s->ready ? 1000000 : 0);
}

void fx_sample_age(struct sample* s) {
  s->tag++;
  s->weight /= 2;
  s->delta = (int16_t)(s->delta * 2);
  s->ready = false;
}

int32_t fx_outline_area(const struct outline* o) {
  return (o->high.x - o->low.x) * (o->high.y - o->low.y) * o->kind;
}

void fx_outline_shift(struct outline* o, const struct corner* by) {
  o->low.x += by->x;
  o->low.y += by->y;
  o->high.x += by->x;
  o->high.y += by->y;
}

bool fx_divide(int32_t a, int32_t b, struct quotient* result) {
  result->whole = b ? a / b : 0;
  result->rest = b ? a % b : 0;
  return b != 0;
}

void fx_serial_seal(struct serial* s) {
  s->check = 0;
  for (int i = 0; i < s->size; i++) s->check = s->check * 10 + s->digits[i];
  s->digits[4] = (uint8_t)(s->check % 97);
}

uint32_t fx_wire_sum(const struct wire* w) {
  return w->tag + w->word + w->tail;
}

void fx_wire_fill(struct wire* w) {
  w->tag = 200;
  w->word = 4000000000u;
  w->tail = 65000;
}
