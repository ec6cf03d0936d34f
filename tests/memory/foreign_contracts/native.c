#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct Point {
  int32_t x;
  int32_t y;
};

int32_t width_of(const struct Point* point);

static struct Point* held_point;
static void* held_session;
static int the_handle;

void keep_point(struct Point* point) { held_point = point; }
void keep_session(void* session) { held_session = session; }
struct Point* kept_point(void) { return held_point; }
void* kept_session(void) { return held_session; }

int32_t point_or_zero(const struct Point* point) {
  return point == NULL ? 0 : point->x + point->y;
}

int32_t take_point(struct Point* point) {
  int32_t y = point->y;
  free(point);
  return y;
}

int32_t take_items(int32_t* items, int32_t count) {
  int32_t last = items[count - 1];
  free(items);
  return last;
}

int32_t length_or_minus(const char* text) {
  return text == NULL ? -1 : (int32_t)strlen(text);
}

char* find(int32_t key) {
  return key == 1 ? memcpy(malloc(sizeof "one"), "one", sizeof "one") : NULL;
}

int* open_handle(void) { return &the_handle; }
bool close_handle(const int* handle) { return handle == &the_handle; }

int32_t call_with_point(int32_t (*callback)(const struct Point*)) {
  return callback(&(struct Point){6, 7});
}

int32_t call_exported(void) { return width_of(&(struct Point){8, 9}); }

void run(void (*callback)(void)) { callback(); }
