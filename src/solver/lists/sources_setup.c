/* Sorts the sources into their cells, and gives the kernels their entries. */
#include "solver/lists/source_cells.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/geometry.h"
#include "solver/spread.h"

#include <stdlib.h>
#include <string.h>

typedef struct sort_key {
  int cluster;
  local_index cell;
  int64_t source;
} sort_key;

static int compare_keys(const void *left, const void *right) {
  const sort_key *a = left, *b = right;
  if (a->cluster != b->cluster) return a->cluster - b->cluster;
  return a->cell != b->cell ? a->cell - b->cell : compare_int64(a->source, b->source);
}

static status sort_members(sources *s, const domain *d, error *err) {
  const problem *p = d->problem;
  sort_key *keys = alloc_array(p->source_count, sizeof *keys);
  if (keys == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->source_count; i++) {
    const local_index cell = p->sources[i].place.cell;
    keys[i] = (sort_key){d->clusters.of_cell[cell], cell, i};
  }
  qsort(keys, (size_t)p->source_count, sizeof *keys, compare_keys);
  for (int64_t i = 0; i < p->source_count; i++) {
    const point_source *source = &p->sources[keys[i].source];
    const time_function *f = &source->time_function;
    s->members[i] =
        (member){.start = time_function_start(f), .end = time_function_end(f), .cursor.function = *f, .source = source};
    release_amounts(p, source, (shares){1, {1, 1}}, s->members[i].whole);
    s->member_of[keys[i].source] = i;
    if (i == 0 || keys[i].cell != keys[i - 1].cell) s->first_cell[keys[i].cluster + 1]++;
  }
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) s->first_cell[k + 1] += s->first_cell[k];
  free(keys);
  return OK;
}

/* That of the members from `first` on, as far as they share one. */
static source_cell cell_from(const domain *d, member *first, const member *end) {
  const local_index cell = first->source->place.cell;
  source_cell c = {.cell = cell, .members = first, .start = INFINITY, .end = -INFINITY};
  for (const member *m = first; m < end && m->source->place.cell == cell; m++) {
    c.start = fmin(c.start, m->start);
    c.end = fmax(c.end, m->end);
    c.count++;
  }
  c.crowded = c.count > rows_at_order(d->problem->order);
  c.filter = release_filter_of(d, cell, &d->problem->materials[cell]);
  return c;
}

static int64_t entries_of(const domain *d, const source_cell *c) {
  return c->crowded ? rows_at_order(d->problem->order) : c->count;
}

static int64_t state_size_of(const domain *d, const source_cell *c) {
  const int64_t filters = entries_of(d, c) * (c->crowded ? FILTERS_PER_ROW : MOMENT_PARTS);
  return c->count + filters * release_state_size(&c->filter);
}

/* Finds the cells and numbers their entries, and allocates the state and the delta functions. */
static status find_cells(sources *s, const domain *d, error *err) {
  s->cells = alloc_array(s->first_cell[LTS_MAX_CLUSTERS], sizeof *s->cells);
  if (s->cells == NULL) return fail_memory(err);
  member *next = s->members;
  int64_t entries = 0, state_size = 0, crowded_members = 0;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) {
    for (source_cell *c = s->cells + s->first_cell[k]; c < s->cells + s->first_cell[k + 1]; c++) {
      *c = cell_from(d, next, s->members + d->problem->source_count);
      for (int64_t i = 0; i < c->count; i++) c->members[i].entry = c->crowded ? entries : entries + i;
      next += c->count;
      entries += entries_of(d, c);
      state_size += state_size_of(d, c);
      if (c->crowded) crowded_members += c->count;
    }
    s->first_entry[k + 1] = entries;
  }
  s->state = alloc_array(state_size, sizeof *s->state);
  s->state_bytes = (size_t)state_size * sizeof *s->state;
  s->deltas = alloc_array(crowded_members * rows_at_order(d->problem->order), sizeof *s->deltas);
  return s->state != NULL && s->deltas != NULL ? OK : fail_memory(err);
}

/* Gives each cell its share of those two. */
static void share_out(sources *s, const domain *d) {
  double *state = s->state, *delta = s->deltas;
  for (source_cell *c = s->cells; c < s->cells + s->first_cell[LTS_MAX_CLUSTERS]; c++) {
    c->released = state;
    c->filter_states = state + c->count;
    state += state_size_of(d, c);
    if (!c->crowded) continue;
    for (int64_t i = 0; i < c->count; i++, delta += rows_at_order(d->problem->order)) c->members[i].delta = delta;
  }
}

static status add_list(const sources *s, domain *d, error *err) {
  list_draft drafts[CELL_KINDS] = {{0}};
  status st = OK;
  for (const source_cell *c = s->cells; c < s->cells + s->first_cell[LTS_MAX_CLUSTERS]; c++) {
    for (int64_t i = 0; i < entries_of(d, c) && st == OK; i++)
      st = domain_draft_entry(d, drafts, c->cell, &(int32_t){(int32_t)(c->members->entry + i)}, 1, err);
  }
  return domain_add_lists(d, "sources", drafts, st, err);
}

/* About how much a source's time function releases in all, forth and back. At least 1. */
static double total_variation(const member *m) {
  enum { SAMPLES = 64 };
  double sum = 0, before = 0;
  for (int i = 1; i <= SAMPLES; i++) {
    const double now = time_function_released(&m->source->time_function, m->start + (m->end - m->start) * i / SAMPLES);
    sum += fabs(now - before);
    before = now;
  }
  return fmax(1, sum);
}

static double strength_of(const domain *d, const member *m, const double *delta) {
  const int rows = rows_at_order(d->problem->order);
  double q[MAX_COEFFICIENTS];
  for (int u = 0; u < UNKNOWNS; u++) {
    for (int row = 0; row < rows; row++) q[u * rows + row] = m->whole[u] * delta[row];
  }
  const cell_energy e = domain_energy_of(d, m->source->place.cell, q);
  return total_variation(m) * sqrt(e.kinetic + e.strain);
}

/* The delta function of each node, in a cell of unit volume. */
typedef struct node_deltas {
  double of[MAX_ROWS][MAX_ROWS];
} node_deltas;

static void find_node_deltas(const domain *d, node_deltas *out) {
  for (int node = 0; node < spread_node_count(d->problem->order); node++) {
    double barycentric[4];
    spread_node(d->problem->order, node, barycentric);
    points_delta(d->backend.points, barycentric, 1, out->of[node]);
  }
}

static void find_shape(const domain *d, const node_deltas *nodes, const point_source *source, double volume,
                       double *delta) {
  if (source->spread == NULL) {
    points_delta(d->backend.points, source->place.barycentric, volume, delta);
    return;
  }
  const int rows = rows_at_order(d->problem->order);
  memset(delta, 0, (size_t)rows * sizeof *delta);
  for (int node = 0; node < rows; node++) {
    const double weight = source->spread[node] / volume;
    for (int row = 0; row < rows; row++) delta[row] += weight * nodes->of[node][row];
  }
}

/* Fills in the shapes of the cell's entries, and its members' strengths and state. */
static void start_cell(const sources *s, const domain *d, const node_deltas *nodes, const source_cell *c,
                       const array *shapes) {
  const int rows = rows_at_order(d->problem->order);
  const double volume = mesh_cell_geometry(d->problem->mesh, c->cell).volume;
  for (int64_t i = 0; i < c->count; i++) {
    const member *m = &c->members[i];
    double own[MAX_ROWS], *delta = c->crowded ? m->delta : own;
    find_shape(d, nodes, m->source, volume, delta);
    if (!c->crowded) store_put(&d->store, shapes, m->entry, delta);
    s->strengths[m - s->members] = strength_of(d, m, delta);
    c->released[i] = time_function_released(&m->source->time_function, 0);
  }
  if (!c->crowded) return;
  for (int row = 0; row < rows; row++) {
    double unit[MAX_ROWS] = {0};
    unit[row] = 1;
    store_put(&d->store, shapes, c->members->entry + row, unit);
  }
}

status sources_create(domain *d, sources *out, error *err) {
  const problem *p = d->problem;
  *out = (sources){.amount = backend_argument(&d->backend, CELL_ELASTIC, "amount"),
                   .members = alloc_array(p->source_count, sizeof *out->members),
                   .member_of = alloc_array(p->source_count, sizeof *out->member_of),
                   .strengths = alloc_array(p->source_count, sizeof *out->strengths),
                   .active = {0, INT64_MAX}};
  if (out->members == NULL || out->member_of == NULL || out->strengths == NULL) return fail_memory(err);
  array *shapes = NULL;
  status st = sort_members(out, d, err);
  if (st == OK) st = find_cells(out, d, err);
  if (st == OK) st = store_add_pool(&d->store, "delta", out->first_entry[LTS_MAX_CLUSTERS], &shapes, err);
  if (st == OK) st = add_list(out, d, err);
  if (st != OK) return st;
  share_out(out, d);
  node_deltas nodes;
  find_node_deltas(d, &nodes);
#pragma omp parallel for schedule(dynamic) if (p->source_count > MANY_SOURCES)
  for (int64_t i = 0; i < out->first_cell[LTS_MAX_CLUSTERS]; i++) start_cell(out, d, &nodes, &out->cells[i], shapes);
  return OK;
}

/* All ranks skip the same ticks, since even adding 0 changes the sign of a zero. */
void sources_agree(sources *s, const domain *d) {
  const problem *p = d->problem;
  if (comm_reduce_integer(p->ranks, COMM_SUM, p->source_count) < MANY_SOURCES) return;
  double start = INFINITY, end = -INFINITY;
  for (const source_cell *c = s->cells; c < s->cells + s->first_cell[LTS_MAX_CLUSTERS]; c++) {
    start = fmin(start, c->start);
    end = fmax(end, c->end);
  }
  const double latest = (double)(INT64_MAX / 2);
  start = clamp_real(comm_reduce_real(p->ranks, COMM_MIN, start) / d->clusters.dt, 0, latest);
  end = clamp_real(comm_reduce_real(p->ranks, COMM_MAX, end) / d->clusters.dt, 0, latest);
  /* A step reads its time functions less than two periods ahead. With a Q, the filters never stop. */
  s->active[0] = (int64_t)start - 2 * d->clusters.period[d->clusters.count - 1];
  if (p->attenuation.mechanisms == 0) s->active[1] = (int64_t)end + 1;
}

void sources_free(sources *s) {
  free(s->cells);
  free(s->members);
  free(s->member_of);
  free(s->deltas);
  free(s->strengths);
  free(s->state);
  *s = (sources){0};
}
