/* Rows by global id, on any number of ranks, and in more than one round. */
#include "../comm/check.h"

#include "hdf5/h5_writer.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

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

static bool have_same_bytes(const char *path, const char *other) {
  FILE *a = fopen(path, "rb"), *b = fopen(other, "rb");
  bool same = a != NULL && b != NULL;
  for (int byte = 0; same && byte != EOF;) {
    byte = getc_unlocked(a);
    same = byte == getc_unlocked(b);
  }
  if (a != NULL) fclose(a);
  if (b != NULL) fclose(b);
  return same;
}

static h5_file *laid_out(const comm *ranks, const char *path) {
  h5_file *f = NULL;
  error err;
  CHECK(h5_create(ranks, path, 0, &f, &err) == OK);
  h5_add_dataset(f, "/a/b", (h5_shape){H5_DOUBLE, 2, {ITEMS, WIDTH}}, NULL);
  CHECK(h5_reserve(f, &err) == OK);
  return f;
}

/* A thread's file is HDF5's own. Then a limit on the size of files fails the last rank's thread alone. */
static void check_writer(const comm *ranks, share *own, const char *original) {
  char path[64], draft[80];
  snprintf(path, sizeof path, "later_%d.h5", comm_size(ranks));
  snprintf(draft, sizeof draft, ".%s.part", path);
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  h5_writer *w = h5_writer_create();
  for (int fails = 0; fails < 2; fails++) {
    error err = {""};
    h5_file *f = laid_out(ranks, path);
    CHECK(h5_writer_take(w, f, "/a/b", (h5_items){ITEMS, own->count, own->ids, 1}, (h5_mover){fill, own}, &err) == OK);
    const struct rlimit short_of_the_end = {sizeof(double) * WIDTH * (ITEMS - 1), usual.rlim_max};
    if (fails && comm_rank(ranks) == comm_size(ranks) - 1) setrlimit(RLIMIT_FSIZE, &short_of_the_end);
    h5_writer_start(w, f);
    CHECK(h5_writer_has_file(w) && access(path, F_OK) != 0);
    CHECK(h5_writer_finish(w, &err) == (fails ? FAILED : OK));
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK(!fails || strstr(err.message, "cannot write: File too large") != NULL);
    if (comm_rank(ranks) > 0) continue;
    CHECK(fails ? access(path, F_OK) != 0 : have_same_bytes(path, original));
    CHECK(access(draft, F_OK) != 0);
    remove(path);
  }
  h5_writer_destroy(w);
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

  h5_file *f = laid_out(ranks, path);
  CHECK(h5_write_items_by(f, "/a/b", (h5_items){ITEMS, own.count, own.ids, 1}, (h5_mover){fill, &own}, &err) == OK);
  CHECK(h5_publish(f, &err) == OK);
  h5_close(f);
  check_writer(ranks, &own, path);

  deal(ranks, 11, &own);
  CHECK(h5_open(ranks, path, false, &f, &err) == OK);
  CHECK(h5_read_items_by(f, "/a/b", (h5_items){ITEMS, own.count, own.ids, 1}, (h5_mover){compare, &own}, &err) == OK);
  CHECK(own.seen == own.count);
  if (comm_rank(ranks) == comm_size(ranks) - 1) h5_read(f, "absent", 0, NULL, NULL, &total);
  CHECK(h5_check(f, &err) == BAD_INPUT);
  h5_close(f);
  if (comm_rank(ranks) == 0) remove(path);
}
