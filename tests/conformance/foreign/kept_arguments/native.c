#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* What is kept here stays until the process ends. */
static const char* slots[3];

void fx_keep(int32_t slot, const char* text) { slots[slot] = text; }

int32_t fx_take(int32_t slot, char* text) {
  slots[slot] = text;
  return (int32_t)strlen(text);
}

const char* fx_slot(int32_t slot) { return slots[slot]; }

struct label {
  int32_t size;
  const char* text;
};

void fx_label_set(struct label* label, const char* text) {
  label->size = (int32_t)strlen(text);
  label->text = text;
}

int32_t fx_label_count(const struct label* label, char wanted) {
  int32_t count = 0;
  for (const char* p = label->text; *p; p++) count += *p == wanted;
  return count;
}

static int32_t alive;
static int32_t* newest;

int32_t* fx_cell_new(int32_t value) {
  newest = malloc(sizeof *newest);
  *newest = value;
  alive++;
  return newest;
}

void fx_cell_free(int32_t* cell) {
  alive--;
  free(cell);
}

int32_t fx_cell_value(const int32_t* cell) { return *cell; }
int32_t* fx_cell_newest(void) { return newest; }
int32_t fx_cells_alive(void) { return alive; }
