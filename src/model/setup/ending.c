#include "setup/ending.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "comm/total.h"
#include "physics/material.h"

#include <stdlib.h>

/* The motion has this many crossings of the box, and periods at the top of the band, in which to die down. */
static const double MOST_CROSSINGS = 10;

/* Sound in air, however thin the layer, gets this many of its own. */
static const double MOST_FLUID_CROSSINGS = 2;

status model_time_crossing(const mesh *cells, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  const local_index count = cells->cell_count;
  double *volumes = alloc_array(count, sizeof *volumes);
  double *weighted = alloc_array(count, sizeof *weighted);
  const status st = comm_agree(ranks, volumes != NULL && weighted != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  double of_fluids = 0;
  for (local_index cell = 0; cell < count; cell++) {
    if (padding_holds(&m->meshing.padding, cells, cell)) continue;
    const material *stuff = &m->materials.of_cell[cell];
    const double slowness = 1 / material_slowest_speed(stuff);
    volumes[cell] = fabs(mesh_cell_signed_volume(cells, cell));
    weighted[cell] = volumes[cell] * slowness;
    if (material_is_fluid(stuff)) of_fluids = fmax(of_fluids, slowness);
  }
  const double volume = total_of(ranks, volumes, count);
  const double mean = total_of(ranks, weighted, count) / volume;
  const double least = MOST_FLUID_CROSSINGS / MOST_CROSSINGS * comm_reduce_real(ranks, COMM_MAX, of_fluids);
  m->clock.crossing = vector_distance(m->whole.box.high, m->whole.box.low) * fmax(mean, least);
done:
  free(volumes);
  free(weighted);
  return st;
}

static double crossing_and_period(const model *m) {
  return m->clock.crossing + (m->points.band > 0 ? 1 / m->points.band : 0);
}

double model_least_duration(const model *m) {
  return m->clock.is_auto ? crossing_and_period(m) : clock_duration(&m->clock);
}

void model_end_at(model *m, double time) {
  m->clock.end_time = time;
  m->problem.end_time = time + m->clock.lead;
}

void model_settle_end(model *m) {
  model_clock *c = &m->clock;
  if (!c->is_auto) return;
  c->limit = clock_rounded_up(clock_time(c, c->sources_end) + MOST_CROSSINGS * crossing_and_period(m));
  model_end_at(m, c->limit);
  if (isinf(m->receivers.interval)) m->receivers.interval = c->limit;
}
