/* Sorts the sources into their cells, and gives the kernels their entries. */
#include "physics/source_cells.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "comm/total.h"
#include "mesh/geometry.h"
#include "physics/anisotropy.h"
#include "physics/spread.h"

#include <stdlib.h>
#include <string.h>

const source_set *problem_sources(const problem *p) {
  static const source_set none = {0};
  const source_set *list = problem_term_data(p, &sources_term);
  return list != NULL ? list : &none;
}

static int shape_count(const problem *p) { return spread_shape_count(problem_sources(p)->has_slopes); }

/* Of a cell with so many sources. */
static int64_t entries_for(const problem *p, int64_t count) {
  return count > rows_at_order(p->order) ? rows_at_order(p->order) : count * shape_count(p);
}

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const source_set *list = data;
  for (int64_t i = 0; i < list->count; i++) entries[list->items[i].place.cell]++;
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) entries[cell] = (int32_t)entries_for(p, entries[cell]);
}

typedef struct sort_key {
  int cluster;
  local_index cell;
  int64_t source;
} sort_key;

static int compare_keys(const void *left, const void *right) {
  const sort_key *a = left;
  const sort_key *b = right;
  if (a->cluster != b->cluster) return a->cluster - b->cluster;
  return a->cell != b->cell ? a->cell - b->cell : compare_int64(a->source, b->source);
}

static status sort_members(sources *s, const domain *d, error *err) {
  const problem *p = d->problem;
  const source_set *list = problem_sources(p);
  sort_key *keys = alloc_array(list->count, sizeof *keys);
  if (keys == NULL) return fail_memory(err);
  for (int64_t i = 0; i < list->count; i++) {
    const local_index cell = list->items[i].place.cell;
    keys[i] = (sort_key){d->clusters.of_cell[cell], cell, i};
  }
  qsort(keys, (size_t)list->count, sizeof *keys, compare_keys);
  for (int64_t i = 0; i < list->count; i++) {
    const point_source *source = &list->items[keys[i].source];
    const time_function *f = &source->time_function;
    s->members[i] =
        (member){.start = time_function_start(f), .end = time_function_end(f), .cursor.function = *f, .source = source};
    release_whole(p, source, s->members[i].whole);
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

static int64_t entries_of(const domain *d, const source_cell *c) { return entries_for(d->problem, c->count); }

/* The numbers that a member of a crowded cell keeps. */
static int delta_size(const domain *d) { return shape_count(d->problem) * rows_at_order(d->problem->order); }

static int64_t state_size_of(const domain *d, const source_cell *c) {
  const int64_t filters = c->crowded ? entries_of(d, c) * FILTERS_PER_ROW : c->count * MOMENT_PARTS;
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
      *c = cell_from(d, next, s->members + problem_sources(d->problem)->count);
      for (int64_t i = 0; i < c->count; i++) {
        c->members[i].entry = c->crowded ? entries : entries + i;
        c->members[i].first_slope = entries + c->count + 3 * i;
      }
      next += c->count;
      entries += entries_of(d, c);
      state_size += state_size_of(d, c);
      if (c->crowded) crowded_members += c->count;
    }
    s->first_entry[k + 1] = entries;
  }
  s->state = alloc_array(state_size, sizeof *s->state);
  s->state_bytes = (size_t)state_size * sizeof *s->state;
  s->deltas = alloc_array(crowded_members * delta_size(d), sizeof *s->deltas);
  return s->state != NULL && s->deltas != NULL ? OK : fail_memory(err);
}

/* Gives each cell its share of those two. */
static void share_out(sources *s, const domain *d) {
  double *state = s->state;
  double *delta = s->deltas;
  for (source_cell *c = s->cells; c < s->cells + s->first_cell[LTS_MAX_CLUSTERS]; c++) {
    c->released = state;
    c->filter_states = state + c->count;
    state += state_size_of(d, c);
    if (!c->crowded) continue;
    for (int64_t i = 0; i < c->count; i++, delta += delta_size(d)) c->members[i].delta = delta;
  }
}

static status add_entries(active_term *t, error *err) {
  const sources *s = t->work;
  for (const source_cell *c = s->cells; c < s->cells + s->first_cell[LTS_MAX_CLUSTERS]; c++) {
    for (int64_t i = 0; i < entries_of(t->domain, c); i++)
      TRY(term_add_entry(t, c->cell, &(int32_t){(int32_t)(c->members->entry + i)}, err));
  }
  return OK;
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

/* Kinetic and strain, were these the cell's coefficients. */
static double energy_of(const domain *d, local_index cell, const double *q) {
  const material *m = &d->problem->materials[cell];
  const double volume = mesh_cell_geometry(d->problem->mesh, cell).volume;
  double compliance[STIFFNESS_SIZE], energy[2] = {0};
  material_compliance(m, compliance);
  points_call(
      d->backend.points, "energy",
      (points_argument[]){
          {"q", q}, {"volume", &volume}, {"rho", &m->rho}, {"compliance", compliance}, {"energy", energy}, {0}});
  return energy[0] + energy[1];
}

static double norm_of(const domain *d, const member *m, const double *delta) {
  const int rows = rows_at_order(d->problem->order);
  double q[MAX_CELL_VALUES];
  for (int u = 0; u < COMPONENTS; u++) {
    for (int row = 0; row < rows; row++) q[u * rows + row] = m->whole[u] * delta[row];
  }
  return total_variation(m) * sqrt(energy_of(d, m->source->place.cell, q));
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

static void sum_nodes(const node_deltas *nodes, int rows, const double *weights, double volume, double *delta) {
  memset(delta, 0, (size_t)rows * sizeof *delta);
  for (int node = 0; node < rows; node++) {
    const double weight = weights[node] / volume;
    for (int row = 0; row < rows; row++) delta[row] += weight * nodes->of[node][row];
  }
}

/* Fills delta[shape][row]. */
static void find_shapes(const domain *d, const node_deltas *nodes, const point_source *source, double volume,
                        double *delta) {
  const problem *p = d->problem;
  const int rows = rows_at_order(p->order);
  if (source->spread != NULL) {
    for (int shape = 0; shape < shape_count(p); shape++)
      sum_nodes(nodes, rows, source->spread + shape * rows, volume, delta + shape * rows);
    return;
  }
  points_delta(d->backend.points, source->place.barycentric, volume, delta);
  if (!problem_sources(p)->has_slopes) return;
  double slopes[3 * MAX_ROWS];
  spread_point_slopes(p->order, p->mesh, source->place, slopes);
  for (int axis = 0; axis < 3; axis++) sum_nodes(nodes, rows, slopes + axis * rows, volume, delta + (1 + axis) * rows);
}

/* Fills in the shapes of the cell's entries, and its members' norms and state. */
static void start_cell(const sources *s, const domain *d, const node_deltas *nodes, const source_cell *c,
                       const array *shapes) {
  const int rows = rows_at_order(d->problem->order);
  const double volume = mesh_cell_geometry(d->problem->mesh, c->cell).volume;
  for (int64_t i = 0; i < c->count; i++) {
    const member *m = &c->members[i];
    double own[4 * MAX_ROWS];
    double *delta = c->crowded ? m->delta : own;
    find_shapes(d, nodes, m->source, volume, delta);
    for (int shape = 0; shape < shape_count(d->problem) && !c->crowded; shape++)
      array_put(shapes, member_entry(m, shape), delta + shape * rows);
    s->norms[m - s->members] = norm_of(d, m, delta);
    c->released[i] = time_function_released(&m->source->time_function, 0);
  }
  if (!c->crowded) return;
  for (int row = 0; row < rows; row++) {
    double unit[MAX_ROWS] = {0};
    unit[row] = 1;
    array_put(shapes, c->members->entry + row, unit);
  }
}

static status plan(active_term *t, error *err) {
  domain *d = t->domain;
  const source_set *list = t->data;
  const element_set *set = sets_first_with(&d->sets, "amount");
  sources *s = t->work;
  *s = (sources){.program = set->program,
                 .amount = set_argument(set, "amount"),
                 .members = alloc_array(list->count, sizeof *s->members),
                 .member_of = alloc_array(list->count, sizeof *s->member_of),
                 .norms = alloc_array(list->count, sizeof *s->norms),
                 .active = {0, INT64_MAX}};
  if (s->members == NULL || s->member_of == NULL || s->norms == NULL) return fail_memory(err);
  for (int64_t i = 0; i < list->count; i++) {
    if (!domain_is_full(d, list->items[i].place.cell))
      return fail(err, FAILED, "a source lies in a cell of a lower order, or that starts late");
  }
  array *shapes = NULL;
  TRY(sort_members(s, d, err));
  TRY(find_cells(s, d, err));
  TRY(store_add_records(&d->store, "delta", s->first_entry[LTS_MAX_CLUSTERS], &shapes, err));
  TRY(add_entries(t, err));
  share_out(s, d);
  node_deltas nodes = {0};
  find_node_deltas(d, &nodes);
#pragma omp parallel for schedule(dynamic) if (list->count > MANY_SOURCES)
  for (int64_t i = 0; i < s->first_cell[LTS_MAX_CLUSTERS]; i++) start_cell(s, d, &nodes, &s->cells[i], shapes);
  return OK;
}

/* Lets a large fault cost nothing before it starts to slip and after it has stopped. All ranks skip the same ticks,
 * since even adding 0 changes the sign of a zero. */
static void find_active_ticks(active_term *t) {
  const domain *d = t->domain;
  const source_set *list = t->data;
  sources *s = t->work;
  const problem *p = d->problem;
  if (comm_reduce_integer(p->ranks, COMM_SUM, list->count) < MANY_SOURCES) return;
  double start = INFINITY, end = -INFINITY;
  for (const source_cell *c = s->cells; c < s->cells + s->first_cell[LTS_MAX_CLUSTERS]; c++) {
    start = fmin(start, c->start);
    end = fmax(end, c->end);
  }
  const double latest = (double)(INT64_MAX / 2);
  start = clamp_real(comm_reduce_real(p->ranks, COMM_MIN, start) / d->clusters.dt, 0, latest);
  end = clamp_real(comm_reduce_real(p->ranks, COMM_MAX, end) / d->clusters.dt, 0, latest);
  /* A step reads its time functions less than two periods ahead. With a Q, the filters never stop. */
  s->active[0] = (int64_t)start - 2 * lts_sync_period(&d->clusters);
  if (problem_attenuation(p)->mechanisms == 0) s->active[1] = (int64_t)end + 1;
}

static double energy_input(const active_term *t) {
  return total_of(t->domain->problem->ranks, ((const sources *)t->work)->norms, ((const source_set *)t->data)->count);
}

static void release(active_term *t) {
  const sources *s = t->work;
  free(s->cells);
  free(s->members);
  free(s->member_of);
  free(s->deltas);
  free(s->norms);
  free(s->state);
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) free(s->derivatives[k]);
}

static int64_t records_due(const active_term *t, int due) { return ((const sources *)t->work)->first_entry[due]; }

static bool are_active(const active_term *t, int64_t tick) {
  const sources *s = t->work;
  return s->active[0] <= tick && tick < s->active[1];
}

static void *host_state(const active_term *t, size_t *bytes) {
  const sources *s = t->work;
  *bytes = s->state_bytes;
  return s->state;
}

static const term_stream amount_stream = {
    .pool = "amount",
    .records = records_due,
    .give = sources_give,
    .take = sources_take_derivatives,
    .has_input = are_active,
    .resume = sources_resume,
    .host_state = host_state,
    .adjoint_bytes = sources_adjoint_bytes,
    .prepare_adjoint = sources_prepare_adjoint,
};

const term sources_term = {
    .name = "sources",
    .list = "sources",
    .count_entries = count_entries,
    .work_bytes = sizeof(sources),
    .plan = plan,
    .release = release,
    .connect = find_active_ticks,
    .energy_input = energy_input,
    .stream = &amount_stream,
};
