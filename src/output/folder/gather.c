#include "folder/gather.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "setup/basis.h"
#include "text/text.h"

#include <stdlib.h>

static int by_index(const void *a, const void *b) { return compare_int64(*(const int64_t *)a, *(const int64_t *)b); }

status gather_in_order(const comm *ranks, const void *rows, int64_t count, size_t row_bytes, comm_received *out,
                       error *err) {
  status st = comm_agree(ranks, rows != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = comm_gather(ranks, rows, count, row_bytes, out, err);
  if (st == OK) qsort(out->items, (size_t)out->count, row_bytes, by_index);
  return st;
}

static double density_at(const model *m, int64_t receiver) {
  const bool has_mesh = m->sharing.basis == NULL || m->sharing.basis->places == NULL;
  return has_mesh ? m->problem.materials[m->receivers.points[receiver].cell].rho : NAN;
}

status gather_stations(const model *m, comm_received *out, error *err) {
  const stations *own = &m->points.stations;
  station_row *rows = alloc_array(own->count, sizeof *rows);
  for (int64_t i = 0; i < own->count && rows != NULL; i++) {
    const station *s = &own->items[i];
    rows[i] = (station_row){s->index,       {POINT_VALUES(s->position)},
                            s->longitude,   s->latitude,
                            s->in_fluid,    "",
                            s->shift,       s->id,
                            s->convergence, density_at(m, i)};
    text_append(rows[i].name, sizeof rows[i].name, "%s", s->name);
  }
  const status st = gather_in_order(m->problem.ranks, rows, own->count, sizeof *rows, out, err);
  free(rows);
  return st;
}
