/* Every source counts from the run's start, whenever its pulse begins. So the starts are the same for any time
 * function, and its gradient is right at all times. */
#include "setup/starts.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "lts/starts.h"
#include "mesh/arrival.h"
#include "physics/material.h"
#include "setup/points_draft.h"
#include "setup/steps.h"

#include <stdlib.h>

/* A start is this much earlier than it need be, so that it still holds in a run that reuses it with other speeds. */
static const double SPARE = 1.03;

/* Starts are rounded down to a ladder of times, so that cells with one start lie together in memory. */
static const double RUNGS_PER_OCTAVE = 8;

static bool is_wanted(const node *config, const model *m, const mesh_slice *s) {
  const node *key = node_find(node_find(config, "time_stepping"), "late_starts");
  if (slice_has_boundary(m->problem.ranks, s, BOUNDARY_PERIODIC) || node_find(config, "initial") != NULL) return false;
  return key != NULL ? key->choice : m->problem.cfl == 0;
}

static bool has_face_of(const mesh *cells, local_index cell, boundary kind) {
  bool found = false;
  for (int face = 0; face < CELL_FACES; face++) found |= cells->boundary[cell][face] == kind;
  return found;
}

/* Where waves begin. A source's polynomial is at once all over its cells, which lie within `blur` of the box.
 * Waves cross that at `speed` or more. */
typedef struct origin {
  bounds box;
  double blur, speed;
} origin;

static double distance_from(const bounds *box, const double point[3]) {
  double offset[3];
  for (int d = 0; d < 3; d++) offset[d] = point[d] - clamp_real(point[d], box->low[d], box->high[d]);
  return vector_length(offset);
}

static double farthest_corner(const bounds *from, const mesh *cells, local_index cell) {
  double most = 0;
  for (int k = 0; k < 4; k++) most = fmax(most, distance_from(from, cells->vertices[cells->cells[cell][k]]));
  return most;
}

/* Collective. `moves` has the cells with a source, and gets the faults'. */
static origin find_origin(const model *m, const mesh *cells, bool *moves) {
  const comm *ranks = m->problem.ranks;
  const source_list *l = &m->points.draft->sources;
  origin o = {bounds_empty(), 0, INFINITY};
  for (const model_point *p = l->points; p < l->points + l->point_count; p++) {
    if (p->is_own) bounds_add(&o.box, p->position);
  }
  for (local_index cell = 0; cell < cells->cell_count; cell++) {
    if (mesh_fault_faces(cells, cell) == 0) continue;
    moves[cell] = true;
    for (int k = 0; k < 4; k++) bounds_add(&o.box, cells->vertices[cells->cells[cell][k]]);
  }
  comm_reduce_reals(ranks, COMM_MIN, o.box.low, 3);
  comm_reduce_reals(ranks, COMM_MAX, o.box.high, 3);
  for (local_index cell = 0; cell < cells->cell_count; cell++) {
    if (!moves[cell]) continue;
    o.blur = fmax(o.blur, farthest_corner(&o.box, cells, cell));
    o.speed = fmin(o.speed, material_vp(&m->problem.materials[cell]));
  }
  o.blur = comm_reduce_real(ranks, COMM_MAX, o.blur);
  o.speed = comm_reduce_real(ranks, COMM_MIN, o.speed);
  return o;
}

/* A wave that is anywhere in a cell is at its centre within half a crossing. */
static double first_arrival(const envelope *e, const origin *o, const mesh *cells, local_index cell, double speed) {
  double center[3];
  mesh_cell_center(cells, cell, center);
  const double radius = farthest_corner(&(bounds){{POINT_VALUES(center)}, {POINT_VALUES(center)}}, cells, cell);
  return fmax(0, envelope_first_arrival(e, &o->box, center) - radius / speed - o->blur / fmax(speed, o->speed));
}

/* Collective. `times` comes with each cell's speed, and gets the latest tick at which it may start. */
static void find_latest(const model *m, const mesh_slice *s, double source_headroom, bool *moves, double *times) {
  const mesh *cells = &s->mesh;
  sources_mark_cells(m, s, moves);
  origin o = find_origin(m, cells, moves);
  if (source_headroom > 0) o.blur *= 2; /* Elsewhere a source has other cells. */
  for (int d = 0; d < 3; d++) {
    o.box.low[d] -= source_headroom;
    o.box.high[d] += source_headroom;
  }
  const envelope e = envelope_of(m->problem.ranks, cells, times);
  const bool is_silent = o.box.low[0] > o.box.high[0];
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < cells->cell_count; cell++) {
    const bool starts_at_once = is_silent || moves[cell] || has_face_of(cells, cell, BOUNDARY_SEA_SURFACE);
    times[cell] = starts_at_once ? 0 : first_arrival(&e, &o, cells, cell, times[cell]) / m->clusters.dt;
  }
}

static double on_ladder(double tick) {
  return tick < 1 ? 0 : exp2(floor(RUNGS_PER_OCTAVE * log2(tick)) / RUNGS_PER_OCTAVE);
}

static status choose(const node *config, const mesh_slice *s, const lts_cells *cells, const cell_steps *kept,
                     bool continues, model *m, bool *moves, double *latest, error *err) {
  if (!continues && is_wanted(config, m, s)) {
    for (local_index cell = 0; cell < cells->count; cell++) latest[cell] = material_vp(&m->problem.materials[cell]);
    find_latest(m, s, model_source_headroom(config), moves, latest);
  }
  const double earlier = SPARE * (1 + model_headroom(config));
  bool is_late = false;
  for (local_index cell = 0; cell < cells->count; cell++) {
    const bool keeps = kept != NULL && (continues || kept[cell].start <= latest[cell]);
    latest[cell] = keeps ? kept[cell].start : on_ladder(latest[cell] / earlier);
    is_late |= latest[cell] > 0;
  }
  if (comm_reduce_integer(m->problem.ranks, COMM_MAX, is_late) == 0) return OK;
  return lts_set_starts(cells, latest, &m->clusters, err);
}

status model_choose_starts(const node *config, const mesh_slice *s, const lts_cells *cells, const cell_steps *kept,
                           bool continues, model *m, error *err) {
  bool *moves = alloc_array(cells->count, sizeof *moves);
  double *latest = alloc_array(cells->count, sizeof *latest);
  status st = comm_agree(m->problem.ranks, moves != NULL && latest != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = choose(config, s, cells, kept, continues, m, moves, latest, err);
  free(moves);
  free(latest);
  return st;
}

void model_start_at_once(model *m) {
  free(m->clusters.start);
  m->clusters.start = NULL;
}
