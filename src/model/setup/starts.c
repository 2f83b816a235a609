/* Every source counts from the run's start, whenever its pulse begins. So the starts are the same for any time
 * function, and its gradient is right at all times. */
#include "setup/starts.h"

#include "base/alloc.h"
#include "lts/starts.h"
#include "mesh/arrival.h"
#include "physics/material.h"
#include "setup/points_draft.h"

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

static double farthest_corner(const bounds *from, const mesh *cells, local_index cell) {
  double most = 0;
  for (int k = 0; k < 4; k++) most = fmax(most, bounds_distance(from, cells->vertices[cells->cells[cell][k]]));
  return most;
}

/* Collective. Marks in `moves` the cells with a source or a fault. */
static origin find_origin(const model *m, const mesh_slice *s, bool *moves) {
  const mesh *cells = &s->mesh;
  const comm *ranks = m->problem.ranks;
  const source_list *l = &m->points.draft->sources;
  sources_mark_cells(m, s, moves);
  origin o = {bounds_empty(), 0, INFINITY};
  for (const model_point *p = l->points; p < l->points + l->point_count; p++) {
    if (p->is_own) bounds_add(&o.box, p->position);
  }
  for (local_index cell = 0; cell < cells->cell_count; cell++) {
    if (mesh_fault_faces(cells, cell) == 0) continue;
    moves[cell] = true;
    for (int k = 0; k < 4; k++) bounds_add(&o.box, cells->vertices[cells->cells[cell][k]]);
  }
  bounds_join_ranks(ranks, &o.box);
  for (local_index cell = 0; cell < cells->cell_count; cell++) {
    if (!moves[cell]) continue;
    o.blur = fmax(o.blur, farthest_corner(&o.box, cells, cell));
    o.speed = fmin(o.speed, material_vp(&m->problem.materials[cell]));
  }
  o.blur = comm_reduce_real(ranks, COMM_MAX, o.blur);
  o.speed = comm_reduce_real(ranks, COMM_MIN, o.speed);
  if (m->headroom.sources > 0) o.blur *= 2; /* Elsewhere a source has other cells. */
  for (int d = 0; d < 3; d++) {
    o.box.low[d] -= m->headroom.sources;
    o.box.high[d] += m->headroom.sources;
  }
  return o;
}

/* A wave that is anywhere in a cell is at its centre within half a crossing. */
static double first_arrival(const envelope *e, const origin *o, const mesh *cells, local_index cell, double speed) {
  double center[3];
  mesh_cell_center(cells, cell, center);
  const double radius = farthest_corner(&(bounds){{POINT_VALUES(center)}, {POINT_VALUES(center)}}, cells, cell);
  return fmax(0, envelope_first_arrival(e, &o->box, center) - radius / speed - o->blur / fmax(speed, o->speed));
}

/* Collective. Gives each of the problem's cells the latest tick at which it may start. `moves` may be NULL. */
static void find_latest(const problem *p, const origin *o, const bool *moves, double dt, double *latest) {
  const mesh *cells = p->mesh;
  for (local_index cell = 0; cell < cells->cell_count; cell++) latest[cell] = material_vp(&p->materials[cell]);
  const envelope e = envelope_of(p->ranks, cells, latest);
  const bool is_silent = o->box.low[0] > o->box.high[0];
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < cells->cell_count; cell++) {
    const bool is_moved = (moves != NULL && moves[cell]) || has_face_of(cells, cell, BOUNDARY_SEA_SURFACE);
    latest[cell] = is_silent || is_moved ? 0 : first_arrival(&e, o, cells, cell, latest[cell]) / dt;
  }
}

static double start_before(const model *m, double latest) {
  const double tick = latest / (SPARE * (1 + m->headroom.speeds));
  return tick < 1 ? 0 : exp2(floor(RUNGS_PER_OCTAVE * log2(tick)) / RUNGS_PER_OCTAVE);
}

static status choose(const node *config, const mesh_slice *s, const lts_cells *cells, const cell_steps *kept,
                     bool continues, model *m, bool *moves, double *latest, error *err) {
  const origin o = find_origin(m, s, moves);
  m->whole.origin = o.box;
  if (!continues && is_wanted(config, m, s)) find_latest(&m->problem, &o, moves, m->clusters.dt, latest);
  bool is_late = false;
  for (local_index cell = 0; cell < cells->count; cell++) {
    const bool keeps = kept != NULL && (continues || kept[cell].start <= latest[cell]);
    latest[cell] = keeps ? kept[cell].start : start_before(m, latest[cell]);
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

status model_start_sample(const model *m, const problem *sample, const lts_cells *cells, lts_clusters *c, error *err) {
  if (m->clusters.start == NULL) return OK;
  double *latest = alloc_array(cells->count, sizeof *latest);
  if (latest == NULL) return fail_memory(err);
  find_latest(sample, &(origin){m->whole.origin, 0, INFINITY}, NULL, c->dt, latest);
  for (local_index cell = 0; cell < cells->count; cell++) latest[cell] = start_before(m, latest[cell]);
  const status st = lts_set_starts(cells, latest, c, err);
  free(latest);
  return st;
}

void model_start_at_once(model *m) {
  free(m->clusters.start);
  m->clusters.start = NULL;
}
