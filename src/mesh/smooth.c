#include "mesh/smooth.h"

#include "base/alloc.h"

#include <stdbool.h>
#include <stdlib.h>

enum { PASSES = 8 };

typedef double part_work[LTS_MAX_CLUSTERS];

static int traffic_with(const workload *w, const int32_t *part_of, local_index cell, int32_t part) {
  int traffic = 0;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index other = workload_across(w, cell, face);
    if (other != cell && part_of[other] == part) traffic += workload_traffic(w, cell, other);
  }
  return traffic;
}

/* A move that saves no traffic is made too, since it often opens the way for one that does. */
static void offer(const workload *w, local_index cell, int32_t to, int32_t *part_of, part_work *work) {
  const int32_t from = part_of[cell];
  const int k = workload_balance(w, cell);
  const double own = workload_work(w, cell), allowed = w->total[k] / w->parts * (1 + 1e-3 * ALLOWED_EXCESS);
  const bool fits = work[to][k] + own <= allowed || work[to][k] + own <= work[from][k];
  if (!fits || traffic_with(w, part_of, cell, to) < traffic_with(w, part_of, cell, from)) return;
  work[from][k] -= own;
  work[to][k] += own;
  part_of[cell] = to;
}

status smooth_borders(const workload *w, int32_t *part_of, error *err) {
  part_work *work = alloc_array(w->parts, sizeof *work);
  if (work == NULL) return fail_memory(err);
  const local_index count = w->cells->count;
  for (local_index cell = 0; cell < count; cell++)
    work[part_of[cell]][workload_balance(w, cell)] += workload_work(w, cell);
  for (int pass = 0; pass < PASSES; pass++)
    for (local_index cell = 0; cell < count; cell++) {
      const int32_t home = part_of[cell];
      for (int face = 0; face < CELL_FACES && part_of[cell] == home; face++) {
        const int32_t to = part_of[workload_across(w, cell, face)];
        if (to != home) offer(w, cell, to, part_of, work);
      }
    }
  free(work);
  return OK;
}
