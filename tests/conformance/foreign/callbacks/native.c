#include <stdint.h>

int32_t fx_square(int32_t x);
int32_t fx_ascend(int32_t depth);
void fx_hear(const char* name, uint8_t level, int16_t offset, int64_t stamp);

int32_t fx_sum_of_squares(int32_t up_to) {
  int32_t sum = 0;
  for (int32_t i = 1; i <= up_to; i++) sum += fx_square(i);
  return sum;
}

int32_t fx_apply_twice(uintptr_t callback, int32_t x) {
  int32_t (*f)(int32_t) = (int32_t (*)(int32_t))callback;
  return f(f(x));
}

double fx_integrate(double (*f)(double), int32_t slices) {
  double sum = 0;
  for (int32_t i = 0; i < slices; i++) sum += f((i + 0.5) / slices) / slices;
  return sum;
}

void fx_sort(int32_t* items, int32_t size, uintptr_t ordering) {
  int32_t (*order)(const int32_t*, const int32_t*) =
      (int32_t (*)(const int32_t*, const int32_t*))ordering;
  for (int32_t i = 1; i < size; i++) {
    for (int32_t j = i; j > 0 && order(&items[j - 1], &items[j]) > 0; j--) {
      int32_t held = items[j];
      items[j] = items[j - 1];
      items[j - 1] = held;
    }
  }
}

int32_t fx_descend(int32_t depth) { return 2 * fx_ascend(depth); }
int32_t fx_decrement(int32_t x) { return x - 1; }

void fx_announce(void) {
  fx_hear("first", 255, -300, 1099511627776);
  fx_hear("second", 0, 300, -1);
}
