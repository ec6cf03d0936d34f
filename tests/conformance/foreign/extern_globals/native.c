#include <stdint.h>
#include <string.h>

int8_t fx_small = -7;
uint16_t fx_port = 50000;
char fx_grade = 'A';
size_t fx_capacity = 6;
uint8_t fx_enabled = 0;
double fx_scale = 0.5;
const char* fx_motto = "ad astra";
int32_t fx_hits = 2;
int64_t fx_volume = 10000000000;

void fx_record(int32_t amount) {
  if (!fx_enabled) return;
  fx_hits++;
  fx_volume += amount;
  fx_capacity--;
  fx_grade++;
}

double fx_scaled(double x) { return x * fx_scale; }
int32_t fx_motto_length(void) { return (int32_t)strlen(fx_motto); }
