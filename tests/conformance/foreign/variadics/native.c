#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

int64_t fx_total(int32_t size, ...) {
  va_list ap;
  va_start(ap, size);
  int64_t sum = 0;
  for (int32_t i = 1; i <= size; i++) sum += (int64_t)i * va_arg(ap, int);
  va_end(ap);
  return sum;
}

double fx_weighted(double scale, int32_t size, ...) {
  va_list ap;
  va_start(ap, size);
  double sum = 0;
  for (int32_t i = 1; i <= size; i++) sum += i * va_arg(ap, double);
  va_end(ap);
  return sum * scale;
}

static char text[256];
static size_t used;

static void put(char c) { text[used++] = c; }

static void put_number(int64_t n) {
  if (n < 0) {
    put('-');
    n = -n;
  }
  if (n >= 10) put_number(n / 10);
  put((char)('0' + n % 10));
}

/* A double is written as a count of hundredths. */
const char* fx_render(const char* kinds, ...) {
  va_list ap;
  va_start(ap, kinds);
  used = 0;
  for (; *kinds; kinds++) {
    put('[');
    switch (*kinds) {
      case 'i':
        put_number(va_arg(ap, int));
        break;
      case 'u':
        put_number(va_arg(ap, unsigned));
        break;
      case 'l':
        put_number(va_arg(ap, int64_t));
        break;
      case 'c':
        put((char)va_arg(ap, int));
        break;
      case 'd':
        put_number((int64_t)(va_arg(ap, double) * 100));
        break;
      default:
        for (const char* s = va_arg(ap, const char*); *s; s++) put(*s);
    }
    put(']');
  }
  put(0);
  va_end(ap);
  return text;
}
