#include "plan/coverage.h"

#include "base/numbers.h"
#include "physics/material.h"
#include "setup/air.h"

/* A median is found among frequencies from 1e-9 to 1e9 Hz, in bins 1% wide. Volumes are whole numbers, so that their
 * sums do not depend on the ranks. */
enum { BINS_PER_E = 100, BINS = 42 * BINS_PER_E };
static const double WHOLE_VOLUME = 1e18;

/* A band may reach this many times what is resolved: the rule is not sharp, and the top of the band holds little. */
static const double SLACK = 1.5;

typedef struct histogram {
  int64_t volume[BINS];
} histogram;

static void add_to(histogram *h, double frequency, double share) {
  const double bin = clamp_real(round(BINS_PER_E * log(frequency)) + 0.5 * BINS, 0, BINS - 1);
  h->volume[(int)bin] += 1 + (int64_t)(WHOLE_VOLUME * fmin(share, 1));
}

static double median(const comm *ranks, histogram *h) {
  comm_reduce_integers(ranks, COMM_SUM, h->volume, BINS);
  int64_t total = 0;
  for (int bin = 0; bin < BINS; bin++) total += h->volume[bin];
  int bin = 0;
  for (int64_t below = h->volume[0]; below < total - total / 2; below += h->volume[bin]) bin++;
  return total == 0 ? 0 : exp((bin - 0.5 * BINS) / BINS_PER_E);
}

/* The boxes in which solid and fluid cells are between the points. Sound reaches a point in a fluid from nearby, so the
 * fluid's is only as wide as the box around those points. */
typedef struct paths {
  bounds solid, fluid;
} paths;

static void add_point(const problem *p, const mesh_point *point, paths *boxes) {
  double position[3];
  mesh_cell_position(p->mesh, point->cell, point->barycentric, position);
  bounds_add(&boxes->solid, position);
  if (material_is_fluid(&p->materials[point->cell])) bounds_add(&boxes->fluid, position);
}

static paths boxes_around_points(const model *m) {
  const problem *p = &m->problem;
  paths boxes = {bounds_empty(), bounds_empty()};
  for (int64_t i = 0; i < m->points.source_count; i++) add_point(p, &m->points.sources[i].place, &boxes);
  for (int64_t i = 0; i < m->receivers.count; i++) add_point(p, &m->receivers.points[i], &boxes);
  bounds_join_ranks(p->ranks, &boxes.solid);
  comm_reduce_reals(p->ranks, COMM_MIN, boxes.fluid.low, 2);
  comm_reduce_reals(p->ranks, COMM_MAX, boxes.fluid.high, 2);
  boxes.fluid.low[2] = boxes.solid.low[2];
  boxes.fluid.high[2] = boxes.solid.high[2];
  return boxes;
}

/* A cell that only touches the box does not count, as air is not on the way to a receiver on the ground. Along an axis
 * in which the box is flat, touching is enough. */
static bool reaches_into(const bounds *cell, const bounds *box) {
  const double margin = 1e-6 * bounds_longest_side(cell);
  for (int d = 0; d < 3; d++) {
    const double inset = box->high[d] - box->low[d] > 2 * margin ? margin : 0;
    if (cell->high[d] < box->low[d] + inset || cell->low[d] > box->high[d] - inset) return false;
  }
  return true;
}

/* The mesher lets the cells of a thin, slow layer be wide, as the waves along it are those of its neighbours. */
double coverage_of_cell(const model *m, local_index cell) {
  static const double thin = 1.0 / 8; /* Of a wavelength. */
  const double speed = material_slowest_speed(&m->problem.materials[cell]);
  const double asked = m->meshing.frequency;
  const double own = model_resolved_frequency(m, &m->mesh, cell, problem_order_of(&m->problem, cell));
  if (own >= asked || !padding_exists(&m->meshing.padding)) return own;
  const double height = 2 * mesh_cell_geometry(&m->mesh, cell).inradius;
  return height * asked <= thin * speed && height <= thin * mesh_longest_edge(&m->mesh, cell) ? asked : own;
}

double coverage_of_ground(const model *m, local_index cell) {
  const double own = coverage_of_cell(m, cell);
  if (!model_feels_sound(m, cell)) return own;
  return own * fmin(1, m->air.source_speed / material_slowest_speed(&m->problem.materials[cell]));
}

bool coverage_suffices(double resolved, double band) { return SLACK * resolved >= band; }

/* Of the groups from `first` to `last`. */
static group_coverage cover(const model *m, const paths *points, int64_t first, int64_t last) {
  const problem *p = &m->problem;
  const double *low = m->whole.box.low, *high = m->whole.box.high;
  const double whole = (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
  group_coverage g = {.group = (int32_t)first, .slowest = INFINITY, .everywhere = INFINITY};
  histogram all = {{0}}, between = {{0}};
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    if (p->mesh->group[cell] < first || p->mesh->group[cell] > last) continue;
    if (padding_holds(&m->meshing.padding, p->mesh, cell)) continue;
    const double speed = material_slowest_speed(&p->materials[cell]);
    const double frequency = coverage_of_cell(m, cell);
    const double share = fabs(mesh_cell_signed_volume(p->mesh, cell)) / whole;
    const bounds around = mesh_cell_bounds(p->mesh, cell);
    g.cells++;
    g.slowest = fmin(g.slowest, speed);
    g.everywhere = fmin(g.everywhere, frequency);
    add_to(&all, frequency, share);
    const bool is_fluid = material_is_fluid(&p->materials[cell]);
    if (reaches_into(&around, is_fluid ? &points->fluid : &points->solid)) add_to(&between, frequency, share);
  }
  g.cells = comm_reduce_integer(p->ranks, COMM_SUM, g.cells);
  g.slowest = comm_reduce_real(p->ranks, COMM_MIN, g.slowest);
  g.everywhere = comm_reduce_real(p->ranks, COMM_MIN, g.everywhere);
  g.typical = fmax(g.everywhere, median(p->ranks, &all));
  g.between = median(p->ranks, &between);
  if (g.between > 0) g.between = fmax(g.everywhere, g.between);
  return g;
}

/* INT64_MAX if there is none. */
static int64_t group_after(const problem *p, int64_t group) {
  int64_t next = INT64_MAX;
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    if (p->mesh->group[cell] > group && p->mesh->group[cell] < next) next = p->mesh->group[cell];
  }
  return comm_reduce_integer(p->ranks, COMM_MIN, next);
}

coverage coverage_find(const model *m) {
  const paths points = boxes_around_points(m);
  coverage c = {.source_frequency = m->points.summed_band};
  for (int64_t group = group_after(&m->problem, INT64_MIN); group != INT64_MAX && !c.has_more;) {
    const int64_t next = group_after(&m->problem, group);
    c.has_more = c.count == COVERAGE_GROUPS - 1 && next != INT64_MAX;
    c.groups[c.count++] = cover(m, &points, group, c.has_more ? INT64_MAX : group);
    group = next;
  }
  return c;
}

bool coverage_falls_short(const coverage *c, const group_coverage *g) {
  return g->between > 0 && !coverage_suffices(g->between, c->source_frequency);
}

void coverage_warn(const coverage *c, const node *config, warnings *list) {
  const group_coverage *worst = NULL;
  for (const group_coverage *g = c->groups; g < c->groups + c->count; g++) {
    if (coverage_falls_short(c, g) && (worst == NULL || g->between < worst->between)) worst = g;
  }
  if (worst == NULL) return;
  warn_with(list, node_error, node_find(config, "sources"),
            "the pulse has frequencies up to %.3g Hz, but between the sources and receivers group %d resolves only "
            "%.3g Hz; use smaller cells, a higher order, a longer pulse or a low_pass, or filter the records at that "
            "frequency",
            c->source_frequency, worst->group, worst->between);
}
