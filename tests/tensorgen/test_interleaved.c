/* Interleaved pools on each kind of vector. The build lists interleaved.tg for each in interleaved_programs.h. */
#include "arguments.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define PROGRAM(name) extern const tg_program name;
#include "interleaved_programs.h"
#undef PROGRAM

static const tg_program *const programs[] = {
#define PROGRAM(name) &(name),
#include "interleaved_programs.h"
};

enum { MOST_LANES = 16, BLOCKS = 60, MOST = 2 * MOST_LANES * BLOCKS };

/* Each block of elements has two blocks of records. It names the first whole, or with gaps, or with gaps and shifted by
 * a lane, or both with gaps. */
static int32_t record_of(int element, int lanes, unsigned short seed[3]) {
  const int block = element / lanes, own = 2 * (BLOCKS - 1 - block) * lanes + element % lanes;
  if (block % 4 == 0) return own;
  if (erand48(seed) < (double)block / BLOCKS) return TG_NO_RECORD;
  return own + (block % 4 == 2) + (block % 4 == 3 && erand48(seed) < 0.5 ? lanes : 0);
}

static void expect_swap(const tg_program *p) {
  static double x[MOST][3], y[MOST][3], before[MOST][3], held[MOST][3], sums[MOST][3];
  const int elements = BLOCKS * p->lanes - 1, records = 2 * BLOCKS * p->lanes;
  int32_t place[MOST], named_by[MOST];
  unsigned short seed[3] = {7, 7, 7};
  for (int r = 0; r < records; r++) named_by[r] = -1;
  for (int e = 0; e < elements; e++) {
    place[e] = record_of(e, p->lanes, seed);
    if (place[e] != TG_NO_RECORD) named_by[place[e]] = e;
  }
  fill_at_random(*x, sizeof x);
  fill_at_random(*before, sizeof before);
  argument_set all = {.program = p, .elements = elements};
  give_values(&all, "x", elements, *x);
  give_values(&all, "y", elements, *x);
  give_values(&all, "held", records, *before);
  give_values(&all, "sums", records, *before);
  give_map(&all, "place", place);
  run_kernel(&all, "swap");
  take_values(&all, "y", elements, *y);
  take_values(&all, "held", records, *held);
  take_values(&all, "sums", records, *sums);
  free_arguments(&all);
  int wrong = 0;
  for (int i = 0; i < 3; i++) {
    for (int e = 0; e < elements; e++) wrong += y[e][i] != (place[e] != TG_NO_RECORD ? before[place[e]][i] : 0);
    for (int r = 0; r < records; r++) {
      wrong += held[r][i] != (named_by[r] >= 0 ? x[named_by[r]][i] : before[r][i]);
      wrong += sums[r][i] != before[r][i] + (named_by[r] >= 0 ? x[named_by[r]][i] : 0);
    }
  }
  cr_expect_eq(wrong, 0, "%s: %d values", p->name, wrong);
}

Test(interleaved, gaps_read_as_zero_and_keep_their_records) {
  for (size_t n = 0; n < sizeof programs / sizeof programs[0]; n++) {
    if (tg_usable(programs[n])) expect_swap(programs[n]);
  }
}
