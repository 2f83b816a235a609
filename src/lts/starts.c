#include "lts/starts.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>

static int64_t longest_period_around(const lts_cells *cells, const lts_clusters *c, local_index cell) {
  int coarsest = c->of_cell[cell];
  for (int face = 0; face < CELL_FACES; face++) coarsest = max_int(coarsest, c->of_cell[lts_across(cells, cell, face)]);
  return c->period[coarsest];
}

status lts_set_starts(const lts_cells *cells, const double *latest, lts_clusters *c, error *err) {
  free(c->start);
  c->start = alloc_array(cells->count + cells->others.count, sizeof *c->start);
  TRY(comm_agree(cells->others.ranks, c->start != NULL ? OK : fail_memory(err), err));
  for (local_index cell = 0; cell < cells->count; cell++) {
    const int64_t tick = (int64_t)clamp_real(latest[cell], 0, LTS_LATEST_START);
    c->start[cell] = (int32_t)(tick - tick % longest_period_around(cells, c, cell));
  }
  return ghosts_fill(&cells->others, c->start, sizeof *c->start, err);
}

int64_t lts_steps_between(const lts_clusters *c, int cluster, int64_t start, int64_t end) {
  return end > start ? divide_up(end - start, c->period[cluster]) : 0;
}
