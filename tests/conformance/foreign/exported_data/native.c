#include <stdbool.h>
#include <stdint.h>

struct handlers {
  uintptr_t apply;
  uint32_t bias;
};

extern const int32_t fx_revision;
extern int32_t fx_balance;
extern const uint16_t fx_weights[3];
extern uint32_t fx_bins[8];
extern const struct handlers fx_handlers;

int32_t fx_read_revision(void) { return fx_revision; }
int32_t fx_deposit(int32_t amount) { return fx_balance += amount; }
int32_t fx_weight_sum(void) {
  return fx_weights[0] + fx_weights[1] + fx_weights[2];
}

uint32_t fx_bins_sum(void) {
  uint32_t sum = 0;
  for (int i = 0; i < 8; i++) sum += fx_bins[i];
  return sum;
}

bool fx_bins_aligned(void) { return (uintptr_t)fx_bins % 64 == 0; }

void fx_bins_double(void) {
  for (int i = 0; i < 8; i++) fx_bins[i] *= 2;
}

int32_t fx_dispatch(int32_t x) {
  int32_t (*apply)(int32_t) = (int32_t (*)(int32_t))fx_handlers.apply;
  return apply(x) + (int32_t)fx_handlers.bias;
}
