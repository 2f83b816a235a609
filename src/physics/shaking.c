/* The ground's acceleration is the change of its velocity in a step of the terms, and nothing is kept of its history.
 *
 * An oscillator keeps its response at the times when that was farthest out in a few directions. The peaks along all
 * other directions are taken from those points, which lie on the convex hull of its path.
 *
 * The duration needs the times at which the Arias intensity had two shares of a final value that is not yet known. So
 * for each share there is a logarithmic scale, whose last levels span the way from that share to the whole, and the
 * kernel notes when each of them is crossed. */
#include "physics/shaking.h"

#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/domain/terms.h"

#include <math.h>

/* With these, a response at that frequency loses at most 0.6%. */
enum { STEPS_PER_PERIOD = 40 };

/* As in the kernels. */
enum { LEVELS = 32, DIRECTIONS = 16, HULL_POINTS = DIRECTIONS + 1 };

/* The records that an entry of each term has, one after the other. */
typedef struct shaken_point {
  double velocity[2], jolt_square, displacement_square, levels[2], sum, steps;
  double jolts[2][2];
  double crossings[2][LEVELS];
} shaken_point;

typedef struct swung_axis {
  double hull[HULL_POINTS], real, imaginary;
} swung_axis;

enum { POINT_SIZE = sizeof(shaken_point) / sizeof(double), SWING_SIZE = 2 * sizeof(swung_axis) / sizeof(double) };

static const char *const point_pools[] = {"shaken", "jolts", "crossings", NULL};
static const char *const swing_pools[] = {"oscillator", NULL};

int shaking_state_size(int order, const oscillators *o) {
  return peaks_points(order) * (POINT_SIZE + o->count * SWING_SIZE);
}

static const shaken_sides *data_of(const active_term *t) { return t->data; }
static local_index cell_of(const active_term *t, int64_t side) { return data_of(t)->sides.sides[side] / CELL_FACES; }
static int points_of(const active_term *t) { return peaks_points(t->domain->problem->order); }

static int entries_per_point(const active_term *t) {
  return t->term == &shaking_term ? 1 : data_of(t)->oscillators.count;
}

/* A cell's entries are by side, then by point, and then by oscillator. */
static int32_t record_of(const active_term *t, int64_t side, int point, int which) {
  const int earlier = peak_sides_earlier(&data_of(t)->sides, side);
  return term_record(t, cell_of(t, side), (earlier * points_of(t) + point) * entries_per_point(t) + which);
}

static void count_points(const void *data, const problem *p, int32_t *entries) {
  const peak_sides *chosen = &((const shaken_sides *)data)->sides;
  for (int64_t i = 0; i < chosen->count; i++) entries[chosen->sides[i] / CELL_FACES] += peaks_points(p->order);
}

static void count_oscillators(const void *data, const problem *p, int32_t *entries) {
  count_points(data, p, entries);
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++)
    entries[cell] *= ((const shaken_sides *)data)->oscillators.count;
}

/* Nothing else waits for these terms, so their period may be several of the last cluster's. */
static int64_t period_of(const active_term *t) {
  const double longest = 1 / (STEPS_PER_PERIOD * data_of(t)->frequency);
  const double sync_steps = fmin(floor(longest / lts_sync_step(&t->domain->clusters)), STEPS_PER_PERIOD);
  return (int64_t)fmax(sync_steps, 1) * term_period_within(t, longest);
}

/* The sum from which the scales count. */
static double least_sum(const problem *p) { return p->precision == PRECISION_SINGLE ? 1e-37 : 1e-300; }

/* Two levels are spare, since both ends of the span lie between levels. */
static double levels_per_e(int scale) { return (LEVELS - 2) / -log(duration_shares[scale]); }

/* Puts one of `count` rules in the cell's lane of their pool, and gives its record. */
static status put_rule(active_term *t, local_index cell, const char *pool, int number, int count, const double *rule,
                       int32_t *record, error *err) {
  const element_set *set = domain_set(t->domain, cell);
  const int lanes = set->program->lanes;
  array *rules = NULL;
  TRY(store_need_records(&t->domain->store, set, pool, (int64_t)count * lanes, &rules, err));
  *record = number * lanes + t->domain->layout.element[cell] % lanes;
  array_put(rules, *record, rule);
  return OK;
}

static status plan_points(active_term *t, error *err) {
  const problem *p = t->domain->problem;
  const peak_sides *own = &data_of(t)->sides;
  t->period = period_of(t);
  TRY(term_add_block_records(t, point_pools, err));
  for (int64_t side = 0; side < own->count; side++) {
    const int32_t peaks = peak_motion_record(t->domain, own->sides[side]);
    for (int point = 0; point < points_of(t); point++) {
      double rule[] = {[MAX_PEAK_POINTS] = least_sum(p), levels_per_e(0), levels_per_e(1)};
      rule[point] = 1;
      int32_t entry[] = {record_of(t, side, point, 0), peaks, 0};
      TRY(put_rule(t, cell_of(t, side), "shaking_rule", point, points_of(t), rule, &entry[2], err));
      TRY(term_add_entry(t, cell_of(t, side), entry, err));
    }
  }
  return OK;
}

static status add_oscillators(active_term *t, int64_t side, error *err) {
  const active_term *of_points = terms_find(t->domain, &shaking_term);
  const lts_clusters *c = &t->domain->clusters;
  const oscillators *o = &data_of(t)->oscillators;
  const local_index cell = cell_of(t, side);
  const double h = term_step(t, cell);
  int32_t rules[MAX_PERIODS];
  for (int k = 0; k < o->count; k++) {
    const oscillator_step s = oscillator_step_of(o, k, h);
    const double rule[] = {creal(s.of_state), -cimag(s.of_state), creal(s.of_start) / h, creal(s.of_end) / h,
                           cimag(s.of_state), creal(s.of_state),  cimag(s.of_start) / h, cimag(s.of_end) / h};
    TRY(put_rule(t, cell, "oscillator_rule", c->of_cell[cell] * o->count + k, c->count * o->count, rule, &rules[k],
                 err));
  }
  for (int point = 0; point < points_of(t); point++) {
    const int32_t jolts = record_of(of_points, side, point, 0);
    for (int k = 0; k < o->count; k++)
      TRY(term_add_entry(t, cell, (int32_t[]){record_of(t, side, point, k), jolts, rules[k]}, err));
  }
  return OK;
}

static status plan_oscillators(active_term *t, error *err) {
  t->period = period_of(t);
  TRY(term_add_block_records(t, swing_pools, err));
  for (int64_t side = 0; side < data_of(t)->sides.count; side++) TRY(add_oscillators(t, side, err));
  return OK;
}

/* Between the host's copy and the numbers of one entry. Returns how many those are. */
static int move_entry(const active_term *t, int64_t side, int point, int which, double *into, const double *from) {
  const int32_t record = record_of(t, side, point, which);
  int moved = 0;
  for (const char *const *name = t->term == &shaking_term ? point_pools : swing_pools; *name != NULL; name++) {
    const array *pool = store_find(&t->domain->store, domain_set(t->domain, cell_of(t, side)), *name, 0);
    if (into != NULL) array_get(pool, record, into + moved);
    if (from != NULL) array_put(pool, record, from + moved);
    moved += pool->shape->size;
  }
  return moved;
}

static void get(const active_term *t, int64_t side, double *numbers) {
  const int each = entries_per_point(t);
  for (int n = 0; n < points_of(t) * each; n++) numbers += move_entry(t, side, n / each, n % each, numbers, NULL);
}

static void put(active_term *t, int64_t side, const double *numbers) {
  const int each = entries_per_point(t);
  for (int n = 0; n < points_of(t) * each; n++) numbers += move_entry(t, side, n / each, n % each, NULL, numbers);
}

static global_id key(const active_term *t, int64_t side) {
  return border_side_id(t->domain->problem->mesh, data_of(t)->sides.sides[side]);
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  const int size = points_of(t) * entries_per_point(t) * (t->term == &shaking_term ? POINT_SIZE : SWING_SIZE);
  out[0] = (state_part){t->term->name, data_of(t)->sides.count, size, .key = key, .get = get, .put = put};
  return 1;
}

/* The steps after which the sum had the scale's share of what it has now. */
static double steps_to_share(const shaken_point *p, int scale) {
  const double level = fmax(p->levels[scale] - (LEVELS - 2), 0);
  const double *times = p->crossings[scale];
  const int below = (int)fmod(level, LEVELS);
  return times[below] + (level - floor(level)) * (times[(below + 1) % LEVELS] - times[below]);
}

/* The oscillators are half a step of the terms behind the last tick at which those acted. This is the acceleration from
 * then to the tick at hand: the straight line that leads to the cell's last velocity. */
typedef struct last_stretch {
  double seconds, start[2], end[2];
} last_stretch;

static last_stretch last_stretch_of(const active_term *t, int64_t tick, int64_t side, int point,
                                    const shaken_point *p) {
  const domain *d = t->domain;
  const local_index cell = cell_of(t, side);
  const double step = term_step(t, cell);
  const int64_t past = max_int64(tick - domain_period(d, cell), 0) % term_period(t, cell);
  const double known = step / 2 + (double)past * d->clusters.dt;
  double velocity[3];
  peak_motion_last_velocity(d, data_of(t)->sides.sides[side], point, velocity);
  last_stretch s = {.seconds = known + domain_step(d, cell)};
  for (int axis = 0; axis < 2; axis++) {
    s.start[axis] = p->jolts[1][axis] / step;
    const double excess = velocity[axis] - p->velocity[axis] - s.start[axis] * (known - step / 2);
    s.end[axis] = s.start[axis] + 2 * excess / (known * known) * s.seconds;
  }
  return s;
}

static void measure_response(const oscillators *o, int which, const swung_axis axes[2], const last_stretch *rest,
                             const compass *c, double out[2]) {
  const oscillator_step step = oscillator_step_of(o, which, rest->seconds);
  double path[HULL_POINTS + 1 + RINGING_POINTS][2];
  double complex last[2];
  for (int axis = 0; axis < 2; axis++) {
    for (int k = 0; k < HULL_POINTS; k++) path[k][axis] = axes[axis].hull[k];
    last[axis] =
        oscillator_advance(&step, axes[axis].real + I * axes[axis].imaginary, rest->start[axis], rest->end[axis]);
    path[HULL_POINTS][axis] = creal(last[axis]);
  }
  oscillator_peaks(o, which, last, c, path, HULL_POINTS + 1, out);
}

static void measure_point(const active_term *t, int64_t tick, int64_t side, int point, const compass *c, double *out) {
  const double step = term_step(t, cell_of(t, side));
  shaken_point p = {0};
  move_entry(t, side, point, 0, (double *)&p, NULL);
  out[PGA] = sqrt(p.jolt_square) / step;
  out[PGD] = sqrt(p.displacement_square);
  out[ARIAS] = intensity_arias(p.sum / step);
  out[DURATION] = p.levels[0] >= LEVELS ? step * (steps_to_share(&p, 1) - steps_to_share(&p, 0)) : 0;
  const last_stretch rest = last_stretch_of(t, tick, side, point, &p);
  const oscillators *o = &data_of(t)->oscillators;
  for (int k = 0; k < o->count; k++) {
    swung_axis axes[2] = {0};
    move_entry(terms_find(t->domain, &oscillators_term), side, point, k, (double *)axes, NULL);
    measure_response(o, k, axes, &rest, c, out + FIRST_SPECTRAL + 2 * k);
  }
}

status shaking_read(solver *s, float *measures, error *err) {
  const domain *d = solver_domain(s);
  const active_term *t = terms_find(d, &shaking_term);
  const int64_t tick = solver_describe(s).tick;
  TRY(term_fetch_state(t, err));
  TRY(term_fetch_state(terms_find(d, &oscillators_term), err));
  const oscillators *o = &data_of(t)->oscillators;
  const int64_t length = data_of(t)->sides.count * points_of(t);
  const compass c = compass_make();
#pragma omp parallel for schedule(static)
  for (int64_t n = 0; n < length; n++) {
    double own[FIRST_SPECTRAL + 2 * MAX_PERIODS] = {0};
    measure_point(t, tick, n / points_of(t), (int)(n % points_of(t)), &c, own);
    for (int m = 0; m < intensity_count(o); m++) {
      if (m != PGV) measures[m * length + n] = (float)own[m];
    }
  }
  return OK;
}

const term shaking_term = {
    .name = "shaking",
    .list = "shaking",
    .count_entries = count_points,
    .shared_pools = {"peaks", "displacement", "shaking_rule"},
    .plan = plan_points,
    .state_parts = state_parts,
    .is_forward_only = true,
};

const term oscillators_term = {
    .name = "oscillators",
    .list = "oscillators",
    .count_entries = count_oscillators,
    .shared_pools = {"jolts", "oscillator_rule"},
    .plan = plan_oscillators,
    .state_parts = state_parts,
    .is_forward_only = true,
};
