/* Samples that wait for more receivers than memory is given to. */
#include "../support/scratch.h"

#include "seismograms/backlog.h"

#include <sys/stat.h>
#include <unistd.h>

ScratchSuite(backlog);

enum { RECEIVERS = 10000, WIDTH = 16, FIRST = 7, MIB = 1 << 20 };

/* As with local time steps, receivers get their samples at different paces. The first gets none. */
static int64_t pace_of(int64_t receiver) { return receiver == 0 ? 0 : 1 + receiver % 3; }

static double value_of(int64_t receiver, int64_t sample, int column) {
  return (double)((receiver * 1000 + sample) * WIDTH + column);
}

static void add_step(backlog *b) {
  for (int64_t r = 0; r < RECEIVERS; r++) {
    for (int64_t i = 0; i < pace_of(r); i++) {
      const int64_t sample = backlog_next_sample(b, r);
      double *row = backlog_add(b, r);
      for (int c = 0; c < WIDTH; c++) row[c] = value_of(r, sample, c);
    }
  }
}

typedef struct tally {
  int64_t steps, receivers, wrong;
} tally;

static status check_rows(void *context, int64_t first, int64_t count, const record_rows *rows, error *err) {
  (void)err;
  tally *t = context;
  for (int64_t r = first; r < first + count; r++, rows++) {
    t->wrong += r != t->receivers++ || rows->first != FIRST || rows->count != t->steps * pace_of(r);
    for (int64_t i = 0; i < rows->count * WIDTH; i++)
      t->wrong += rows->values[i] != value_of(r, FIRST + i / WIDTH, (int)(i % WIDTH));
  }
  return OK;
}

Test(backlog, each_receiver_is_handed_over_once_with_kilobytes_of_rows) {
  cr_assert_eq(mkdir("out", 0777), 0);
  backlog *b = backlog_create(RECEIVERS, WIDTH, "out"), *next = backlog_create(RECEIVERS, WIDTH, "out");
  backlog_start_at(b, FIRST);
  tally t = {0};
  error err;
  for (; !backlog_is_full(b); t.steps++) {
    cr_assert_eq(backlog_limit_memory(b, &err), OK, "%s", err.message);
    add_step(b);
  }
  cr_expect_eq(t.steps, 33, "8 kB are 64 rows, and a step has just under 2 for the mean receiver");
  cr_assert_eq(backlog_visit(b, check_rows, &t, &err), OK, "%s", err.message);
  cr_expect(t.receivers == RECEIVERS && t.wrong == 0);
  cr_expect_eq(rmdir("out"), 0, "a kill would leave no file");
  backlog_start_after(next, b);
  cr_expect(backlog_is_empty(next) && backlog_next_sample(next, 2) == FIRST + 3 * t.steps);
  backlog_destroy(b);
  backlog_destroy(next);
}

Test(backlog, a_spill_that_fails_loses_nothing) {
  backlog *b = backlog_create(RECEIVERS, WIDTH, "absent");
  backlog_start_at(b, FIRST);
  tally t = {0};
  error err;
  for (; backlog_limit_memory(b, &err) == OK && !backlog_is_full(b); t.steps++) add_step(b);
  cr_expect_eq(t.steps, 32 * MIB / (2 * RECEIVERS * WIDTH * 8) + 1);
  expect_contains(err.message, "absent: cannot write");
  cr_expect(backlog_visit(b, check_rows, &t, &err) == OK && t.receivers == RECEIVERS && t.wrong == 0);
  backlog_destroy(b);
}
