/* Rows by global id, on any number of ranks, and in more than one round. */
#include "../comm/check.h"

#include "results/h5_rows.h"

#include <stdio.h>

enum { ITEMS = 3001, WIDTH = 500, SPACING = 7 };

typedef struct share {
  int64_t count, seen;
  global_id ids[ITEMS];
} share;

static double value_of(global_id id, int64_t column) { return (double)(id * WIDTH + column); }

/* Scattered, and nothing for any rank after the second. */
static void deal(const comm *ranks, int64_t salt, share *out) {
  *out = (share){0};
  for (global_id id = 0; id < ITEMS; id++) {
    if ((id * id / salt) % (comm_size(ranks) > 1 ? 2 : 1) == comm_rank(ranks)) out->ids[out->count++] = id;
  }
}

static void fill(void *context, int64_t first, int64_t count, void *buffer) {
  const share *own = context;
  for (int64_t i = 0; i < count * WIDTH; i++) ((double *)buffer)[i] = value_of(own->ids[first + i / WIDTH], i % WIDTH);
}

static void compare(void *context, int64_t first, int64_t count, void *buffer) {
  share *own = context;
  for (int64_t i = 0; i < count * WIDTH; i++)
    CHECK(((double *)buffer)[i] == value_of(own->ids[first + i / WIDTH], i % WIDTH));
  own->seen += count;
}

void check_all(comm *ranks) {
  static share own;
  error err;
  char path[64];
  snprintf(path, sizeof path, "rows_%d.h5", comm_size(ranks));
  deal(ranks, 3, &own);
  for (int64_t i = 0; i < own.count; i++) own.ids[i] = SPACING * own.ids[i] + 5;
  int64_t total = 0;
  CHECK(h5_number_items(ranks, own.ids, own.count, &total, &err) == OK && total == ITEMS);

  h5_file *f = NULL;
  CHECK(h5_create(ranks, path, &f, &err) == OK);
  h5_add_dataset(f, "/a/b", (h5_shape){H5_DOUBLE, 2, {ITEMS, WIDTH}}, NULL);
  CHECK(h5_reserve(f, &err) == OK);
  CHECK(h5_write_items_by(f, "/a/b", (h5_items){ITEMS, own.count, own.ids, 1}, (h5_mover){fill, &own}, &err) == OK);
  CHECK(h5_publish(f, &err) == OK);
  h5_close(f);

  deal(ranks, 11, &own);
  CHECK(h5_open(ranks, path, false, &f, &err) == OK);
  CHECK(h5_read_items_by(f, "/a/b", (h5_items){ITEMS, own.count, own.ids, 1}, (h5_mover){compare, &own}, &err) == OK);
  CHECK(own.seen == own.count);
  if (comm_rank(ranks) == comm_size(ranks) - 1) h5_read(f, "absent", 0, NULL, NULL, &total);
  CHECK(h5_check(f, &err) == BAD_INPUT);
  h5_close(f);
  if (comm_rank(ranks) == 0) remove(path);
}
