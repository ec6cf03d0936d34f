#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int32_t fx_identity(int32_t x) { return x; }
int32_t fx_widen_u8(uint8_t x) { return x; }
int32_t fx_widen_i8(int8_t x) { return x; }
int32_t fx_widen_u16(uint16_t x) { return x; }
int32_t fx_widen_i16(int16_t x) { return x; }
int8_t fx_narrow_i8(int32_t x) { return (int8_t)x; }
uint16_t fx_narrow_u16(int32_t x) { return (uint16_t)x; }
int64_t fx_product(int32_t a, int32_t b) { return (int64_t)a * b; }
uint64_t fx_invert(uint64_t x) { return ~x; }
uint32_t fx_rotate(uint32_t x, int32_t by) {
  return (x << by) | (x >> (32 - by));
}
size_t fx_next_size(size_t n) { return n + 1; }
ptrdiff_t fx_negate_size(ptrdiff_t n) { return -n; }
bool fx_is_even(int32_t x) { return x % 2 == 0; }
int32_t fx_choose(bool flag, int32_t yes, int32_t no) {
  return flag ? yes : no;
}
char fx_upper(char c) { return c >= 'a' && c <= 'z' ? (char)(c - 32) : c; }
double fx_mean(double a, double b) { return (a + b) / 2; }
float fx_half(float x) { return x / 2; }

/* Each argument has its own weight, so a swapped pair changes the sum. */
int64_t fx_many(int8_t a, uint16_t b, int32_t c, int64_t d, uint8_t e,
                int16_t f, uint32_t g, int8_t h, int16_t i, uint8_t j,
                int64_t k) {
  return a + 2 * (int64_t)b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * (int64_t)g +
         8 * h + 9 * i + 10 * j + 11 * k;
}

double fx_mixed(double a, int32_t n, double b, double c, double d, double e,
                double f, double g, double h, int64_t m, double i, float j) {
  return a + 2 * n + 3 * b + 4 * c + 5 * d + 6 * e + 7 * f + 8 * g + 9 * h +
         10 * (double)m + 11 * i + 13 * j;
}

static int32_t ticks;
int32_t fx_tick(void) { return ++ticks; }
void fx_rewind(void) { ticks = 0; }
