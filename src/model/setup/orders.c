#include "setup/orders.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "comm/total.h"
#include "mesh/resolution.h"
#include "physics/material.h"
#include "setup/air.h"
#include "setup/ending.h"
#include "setup/foci.h"
#include "setup/points_draft.h"
#include "solver/steps.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_LOWEST = 3 };

/* A Gaussian's velocity reaches this many times its band. A pulse with corners reaches further. */
static const double VELOCITY_REACH = 1.24;

/* The highest order holds within this many wavelengths of a source, and this many of a fault's edges. */
static const double NEAR_SOURCE = 0.5;
static const double NEAR_FAULT = 2;

/* A short wave has a tail in a faster medium, and so has what a fault's cells or the sea surface hold. The wavelength
 * that counts grows by so much with the distance. The tail of sound in the ground is too weak. */
static const double FADING = 2;

/* Shallow water may carry no wave but the tail of those in a soft bed, which must then be followed further. */
static const double FADING_IN_FLUID = 0.7;

/* In the padding the wavelength that counts grows with the distance. A layer that is slower than this share of the
 * fastest traps waves, and with them whatever the padding scatters. So then it grows less, except in the air. */
static const double TRAPPING = 0.9, GROWTH_IF_TRAPPED = 0.4;

/* A path from centre to centre is this much longer than a straight line. */
static const double DETOUR = 1.3;

/* Lower orders that save less than this are not used. */
static const double LEAST_SAVING = 0.1;

typedef struct cell_facts {
  double center[3], impedance;
} cell_facts;

/* Each array has the cells of the slice, and then its ghosts. */
typedef struct choice {
  const model *model;
  const mesh *mesh;
  const lts_cells *cells;
  double slack;
  cell_facts *facts;
  double *wavelength; /* The shortest that a cell must resolve. */
  double *beyond;     /* How far it lies outside the places of the highest order, if that is negative, and else 0. */
  bool *is_queued;
  local_index *queue;
} choice;

unsigned model_allowed_orders(const node *config, const model *m) {
  const problem *p = &m->problem;
  const int lowest = (int)config_number_or(config, "lowest_order", p->cfl > 0 ? p->order : USUAL_LOWEST);
  return solver_lower_orders(p->order, p->precision, p->backend) >> lowest << lowest;
}

/* 0 if nothing says which frequencies matter. Cells that were made by size may be meant for all that the sources have.
 */
static double wanted_frequency(const node *config, const model *m) {
  const double given = config_number_or(node_find(config, "mesh"), "frequency", 0);
  if (given > 0 || node_find(config, "initial") != NULL) return given;
  double highest = m->meshing.highest_frequency;
  if (highest > 0 && !m->meshing.has_sizes) return highest;
  if (config_has_faults(config)) return 0;
  const source_list *l = &m->points.draft->sources;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    if (item->band == 0) return 0;
    highest = fmax(highest, fmax(item->band, item->velocity_band / VELOCITY_REACH));
  }
  return highest;
}

/* Collective. Waves that cannot leave the mesh go on until the run ends. */
static double longest_way(const node *config, const model *m, const mesh_slice *s) {
  const comm *ranks = m->problem.ranks;
  if (slice_has_boundary(ranks, s, BOUNDARY_PERIODIC) || !slice_has_boundary(ranks, s, BOUNDARY_ABSORBING))
    return INFINITY;
  const source_list *l = &m->points.draft->sources;
  const bounds *box = &m->whole.box;
  bounds from =
      l->point_count == 0 || config_has_faults(config) || node_find(config, "initial") != NULL ? *box : bounds_empty();
  for (const model_point *p = l->points; p < l->points + l->point_count; p++) bounds_add(&from, p->position);
  double way[3];
  for (int d = 0; d < 3; d++) way[d] = fmax(box->high[d] - from.low[d], from.high[d] - box->low[d]);
  return vector_length(way) + m->headroom.sources;
}

/* Collective. */
static bool traps_waves(const model *m, local_index count) {
  const problem *p = &m->problem;
  double fastest = 0, slowest = INFINITY;
  for (local_index cell = 0; cell < count; cell++) {
    const double speed = material_slowest_speed(&p->materials[cell]);
    fastest = fmax(fastest, speed);
    if (!model_is_air(m, cell)) slowest = fmin(slowest, speed);
  }
  fastest = comm_reduce_real(p->ranks, COMM_MAX, fastest);
  return comm_reduce_real(p->ranks, COMM_MIN, slowest) < TRAPPING * fastest;
}

static double own_wavelength(const choice *c, local_index cell) {
  return material_slowest_speed(&c->model->problem.materials[cell]) / c->model->order_rule.frequency;
}

/* A run that reuses orders may have moved its sources. */
static double near_source(const choice *c) { return c->slack > 1 ? NEAR_SOURCE / 2 : NEAR_SOURCE; }

/* The one that counts at a point, where that of the material is `own`. */
static double wavelength_at(const model *m, const padding *around, const double position[3], double own, bool is_air) {
  const double growth = m->order_rule.traps && !is_air ? GROWTH_IF_TRAPPED : 1;
  return own + growth * fmax(0, padding_distance_to(around, position) - padding_margin(around, own, is_air));
}

static void start_cell(const choice *c, local_index cell, bool has_source) {
  const model *m = c->model;
  cell_facts *facts = &c->facts[cell];
  mesh_cell_center(c->mesh, cell, facts->center);
  facts->impedance = material_zp(&m->problem.materials[cell]);
  const double own = own_wavelength(c, cell);
  c->wavelength[cell] = wavelength_at(m, &m->meshing.padding, facts->center, own, model_is_air(m, cell));
  if (has_source) c->beyond[cell] = -near_source(c) * own - m->headroom.sources;
  for (int face = 0; face < CELL_FACES; face++) {
    const boundary kind = (boundary)c->mesh->boundary[cell][face];
    if (!boundary_is_fault(kind) && kind != BOUNDARY_SEA_SURFACE) continue;
    const double edge = mesh_longest_edge(c->mesh, cell);
    c->wavelength[cell] = fmin(c->wavelength[cell], edge / resolution_edge(m->problem.order, 0));
    c->beyond[cell] = fmin(c->beyond[cell], -edge * (boundary_is_fault(kind) ? NEAR_FAULT : 0.1));
  }
}

/* How fast a cell's value may rise over a neighbour's `value`. It never falls as that rises. */
typedef double slope_rule(const choice *c, local_index cell, double value);

static double slope_of_distance(const choice *c, local_index cell, double value) {
  (void)c, (void)cell, (void)value;
  return 1;
}

static double slope_of_wavelength(const choice *c, local_index cell, double value) {
  const bool is_fluid = material_is_fluid(&c->model->problem.materials[cell]);
  return is_fluid && value < own_wavelength(c, cell) ? FADING_IN_FLUID : FADING;
}

/* Returns whether a neighbour has lowered the cell's value. */
static bool take_from_neighbours(const choice *c, double *values, slope_rule *slope, local_index cell) {
  const double before = values[cell];
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index other = lts_across(c->cells, cell, face);
    if (values[other] >= values[cell] || is_like_air(c->facts[other].impedance, c->facts[cell].impedance)) continue;
    const double way = vector_distance(c->facts[cell].center, c->facts[other].center);
    values[cell] = fmin(values[cell], values[other] + slope(c, cell, values[other]) / DETOUR * way);
  }
  return values[cell] < before;
}

static bool spread_in_slice(const choice *c, double *values, slope_rule *slope) {
  const local_index count = c->cells->count;
  bool has_changed = false;
  for (local_index cell = 0; cell < count; cell++) {
    c->queue[cell] = cell;
    c->is_queued[cell] = true;
  }
  for (int64_t next = 0, end = count; next < end; next++) {
    const local_index cell = c->queue[next % count];
    c->is_queued[cell] = false;
    if (!take_from_neighbours(c, values, slope, cell)) continue;
    has_changed = true;
    for (int face = 0; face < CELL_FACES; face++) {
      const local_index other = lts_across(c->cells, cell, face);
      if (other >= count || c->is_queued[other] || values[other] <= values[cell]) continue;
      c->queue[end++ % count] = other;
      c->is_queued[other] = true;
    }
  }
  return has_changed;
}

/* Collective. Lowers the values until none rises by more than `slope` for each metre, but from air into the ground.
 * There is just one such result, so it does not depend on the ranks. */
static status spread(const choice *c, double *values, slope_rule *slope, error *err) {
  do {
    TRY(ghosts_fill(&c->cells->others, values, sizeof *values, err));
  } while (comm_reduce_integer(c->cells->others.ranks, COMM_MAX, spread_in_slice(c, values, slope)) != 0);
  return OK;
}

/* The lowest that resolves a wavelength in a cell with this longest edge, where that of the material is `own`. */
static int lowest_order(const model *m, double edge, double slack, double wavelength, double own) {
  const order_rule *rule = &m->order_rule;
  const double path = fmin(rule->longest_way / fmin(wavelength, own), rule->frequency * model_least_duration(m));
  for (int order = MIN_ORDER; order < m->problem.order; order++) {
    if ((rule->allowed >> order & 1) != 0 && edge / (slack * wavelength) <= resolution_edge_over(order, path))
      return order;
  }
  return m->problem.order;
}

static int order_of(const choice *c, local_index cell) {
  if (c->beyond[cell] < 0) return c->model->problem.order;
  return lowest_order(c->model, mesh_longest_edge(c->mesh, cell), c->slack, c->wavelength[cell],
                      own_wavelength(c, cell));
}

/* A cell with three higher neighbours would spend on its faces what it saves. */
static uint8_t order_among(const choice *c, const uint8_t *orders, local_index cell) {
  uint8_t next = MAX_ORDER;
  int higher = 0;
  for (int face = 0; face < CELL_FACES; face++) {
    const uint8_t other = orders[lts_across(c->cells, cell, face)];
    higher += other > orders[cell];
    if (other > orders[cell] && other < next) next = other;
  }
  return higher >= CELL_FACES - 1 ? next : orders[cell];
}

/* Roughly, for a second of the run. The cell has so many `conversions` to another order. */
static double work_of(const problem *p, local_index cell, int order, int conversions) {
  double cost = problem_update_cost(p, order, &p->materials[cell]);
  for (int i = 0; i < conversions; i++) cost *= 1 + CONVERSION_COST;
  return cost * order * (order + 2) * material_vp(&p->materials[cell]) / mesh_cell_geometry(p->mesh, cell).inradius;
}

/* Collective. That of all cells, with these orders or else the highest. `each` is room for the sum. */
static double work_with(const choice *c, const uint8_t *orders, double *each) {
  const problem *p = &c->model->problem;
  for (local_index cell = 0; cell < c->cells->count; cell++) {
    const int order = orders != NULL ? orders[cell] : p->order;
    int conversions = 0;
    for (int face = 0; face < CELL_FACES && orders != NULL; face++)
      conversions += orders[lts_across(c->cells, cell, face)] != order;
    each[cell] = work_of(p, cell, order, conversions);
  }
  return total_of(p->ranks, each, c->cells->count);
}

/* Sound from the air moves the ground with its own short waves. Only a receiver there is worth the cost of that. */
static void mind_sound_at_receivers(const choice *c) {
  const model *m = c->model;
  const receiver_list *list = &m->points.draft->receivers;
  const double wavelength = m->air.source_speed / m->order_rule.frequency;
  for (const model_point *p = list->points; p < list->points + list->count; p++) {
    if (!p->is_own || !model_feels_sound(m, p->place.cell)) continue;
    c->wavelength[p->place.cell] = fmin(c->wavelength[p->place.cell], wavelength);
    c->beyond[p->place.cell] = fmin(c->beyond[p->place.cell], -2 * near_source(c) * wavelength);
  }
}

static status choose(const choice *c, const mesh_slice *s, uint8_t *first_choice, uint8_t *orders, error *err) {
  const ghost_set *others = &c->cells->others;
  const local_index count = c->cells->count;
  sources_mark_cells(c->model, s, c->is_queued);
  foci_mark_cells(c->model, s, c->is_queued);
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < count; cell++) start_cell(c, cell, c->is_queued[cell]);
  mind_sound_at_receivers(c);
  TRY(ghosts_fill(others, c->facts, sizeof *c->facts, err));
  TRY(spread(c, c->wavelength, slope_of_wavelength, err));
  TRY(spread(c, c->beyond, slope_of_distance, err));
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < count; cell++) orders[cell] = first_choice[cell] = (uint8_t)order_of(c, cell);
  if (c->slack > 1) return OK;
  TRY(ghosts_fill(others, first_choice, sizeof *first_choice, err));
  for (local_index cell = 0; cell < count; cell++) orders[cell] = order_among(c, first_choice, cell);
  TRY(ghosts_fill(others, orders, sizeof *orders, err));
  if (work_with(c, orders, c->beyond) > (1 - LEAST_SAVING) * work_with(c, NULL, c->beyond))
    memset(orders, c->model->problem.order, (size_t)count + (size_t)others->count);
  return OK;
}

/* Collective. */
static order_rule find_rule(const node *config, const model *m, const mesh_slice *s) {
  const unsigned allowed = model_allowed_orders(config, m);
  const double frequency = wanted_frequency(config, m) * (1 + m->headroom.speeds);
  if (comm_reduce_integer(m->problem.ranks, COMM_MIN, allowed) == 0 || frequency == 0) return (order_rule){0};
  const double way = longest_way(config, m, s);
  return (order_rule){allowed, frequency, way, traps_waves(m, s->mesh.cell_count)};
}

status model_choose_orders(const node *config, model *m, const mesh_slice *s, const lts_cells *cells, double slack,
                           uint8_t *orders, error *err) {
  const local_index all = cells->count + cells->others.count;
  memset(orders, m->problem.order, (size_t)all);
  m->order_rule = find_rule(config, m, s);
  if (m->order_rule.allowed == 0) return OK;
  const choice c = {.model = m,
                    .mesh = &s->mesh,
                    .cells = cells,
                    .slack = slack,
                    .facts = alloc_array(all, sizeof *c.facts),
                    .wavelength = alloc_array(all, sizeof *c.wavelength),
                    .beyond = alloc_array(all, sizeof *c.beyond),
                    .is_queued = alloc_array(all, sizeof *c.is_queued),
                    .queue = alloc_array(all, sizeof *c.queue)};
  uint8_t *first_choice = alloc_array(all, sizeof *first_choice);
  const bool has_memory = c.facts && c.wavelength && c.beyond && c.is_queued && c.queue && first_choice;
  status st = comm_agree(m->problem.ranks, has_memory ? OK : fail_memory(err), err);
  if (st == OK) st = choose(&c, s, first_choice, orders, err);
  free(c.facts);
  free(c.wavelength);
  free(c.beyond);
  free(c.is_queued);
  free(c.queue);
  free(first_choice);
  return st;
}

/* One of a sample's cells. */
typedef struct sounding {
  double depth, wavelength;
  local_index cell;
  bool is_air;
} sounding;

static int by_depth(const void *left, const void *right) {
  return compare_real(((const sounding *)left)->depth, ((const sounding *)right)->depth);
}

/* A sample's cells have no neighbours, so a short wave reaches all that lie near its depth: downwards, then upwards. */
static void fade_with_depth(sounding *all, local_index count) {
  qsort(all, (size_t)count, sizeof *all, by_depth);
  for (int pass = 0; pass < 2; pass++) {
    const sounding *last = NULL;
    for (local_index i = 0; i < count; i++) {
      sounding *s = &all[pass == 0 ? i : count - 1 - i];
      if (s->is_air) continue;
      if (last != NULL)
        s->wavelength = fmin(s->wavelength, last->wavelength + FADING / DETOUR * fabs(s->depth - last->depth));
      last = s;
    }
  }
}

static int order_in_sample(const model *m, const problem *sample, const sounding *s) {
  const double own = material_slowest_speed(&sample->materials[s->cell]) / m->order_rule.frequency;
  double center[3];
  mesh_cell_center(sample->mesh, s->cell, center);
  if (bounds_distance(&m->whole.origin, center) < NEAR_SOURCE * own) return sample->order;
  const double wavelength = wavelength_at(m, &m->meshing.sample_padding, center, s->wavelength, s->is_air);
  return lowest_order(m, mesh_longest_edge(sample->mesh, s->cell), 1, wavelength, own);
}

status model_choose_sample_orders(const model *m, const problem *sample, uint8_t *orders, error *err) {
  const local_index count = sample->mesh->cell_count;
  const sampled_cell *drawn = m->meshing.sample.cells;
  memset(orders, sample->order, (size_t)count);
  if (m->order_rule.allowed == 0) return OK;
  sounding *all = alloc_array(count, sizeof *all);
  if (all == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < count; cell++) {
    const material *stuff = &sample->materials[cell];
    all[cell] = (sounding){drawn[cell].depth, material_slowest_speed(stuff) / m->order_rule.frequency, cell,
                           is_like_air(material_zp(stuff), m->air.greatest_impedance)};
  }
  fade_with_depth(all, count);
  double chosen = 0, highest = 0;
  for (const sounding *s = all; s < all + count; s++) {
    orders[s->cell] = (uint8_t)order_in_sample(m, sample, s);
    chosen += drawn[s->cell].weight * work_of(sample, s->cell, orders[s->cell], 0);
    highest += drawn[s->cell].weight * work_of(sample, s->cell, sample->order, 0);
  }
  if (chosen > (1 - LEAST_SAVING) * highest) memset(orders, sample->order, (size_t)count);
  free(all);
  return OK;
}
