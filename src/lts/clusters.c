#include "lts/clusters.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/cost.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MAX_AUTO_RATE = 5 };

/* A run ends at a sync tick, so it may overshoot by its largest step. */
static const double MIN_SYNC_STEPS = 10;

/* Twice this many ticks of MAX_LOCAL_CELLS updates fit in 64 bits. */
static const double MAX_TICKS = 4e9;

/* The choices that a request leaves open. */
typedef struct search {
  int first_rate, last_rate;
  bool choose_dt, choose_count;
  int max_count;
  double dt;           /* The largest base step. */
  double longest_step; /* Of any cluster but the first. */
} search;

typedef struct candidate {
  int rate, shift, count;
  double cost; /* Per unit of simulated time. */
} candidate;

static bool is_open(double value) { return value == LTS_DEFAULT || value == LTS_AUTO; }

static status find_smallest_limit(const lts_cells *cells, double *smallest, error *err) {
  if (cells->count < 1) return fail(err, BAD_INPUT, "the mesh has no cells");
  *smallest = INFINITY;
  for (local_index cell = 0; cell < cells->count; cell++) {
    const double limit = cells->limit[cell];
    if (!isnormal(limit) || limit < 0)
      return fail(err, BAD_INPUT, "cell %d has a stable time step of %g s; check its shape, its material and the cfl",
                  (int)cell, limit);
    if (limit < *smallest) *smallest = limit;
  }
  return OK;
}

static status check_request(const lts_request *request, double smallest, double duration, error *err) {
  if (request->rate < LTS_AUTO || request->rate > LTS_MAX_RATE)
    return fail(err, BAD_INPUT, "the time stepping rate is %d; use 1 to %d, or auto", request->rate, LTS_MAX_RATE);
  if (request->clusters < LTS_AUTO || request->clusters > LTS_MAX_CLUSTERS)
    return fail(err, BAD_INPUT, "the number of clusters is %d; use 1 to %d, or auto", request->clusters,
                LTS_MAX_CLUSTERS);
  if (!is_open(request->dt) && !(request->dt > 0))
    return fail(err, BAD_INPUT, "the time step dt is %g s; use a positive step, or auto", request->dt);
  if (request->dt > smallest * LTS_SLACK)
    return fail(err, BAD_INPUT, "the time step dt is %.11g s, above the stable limit; use %.11g s or less, or auto",
                request->dt, smallest);
  if (!(duration >= 0)) return fail(err, BAD_INPUT, "the end time is %g s; use a positive time", duration);
  const double dt = is_open(request->dt) ? smallest : request->dt;
  if (duration / dt > MAX_TICKS)
    return fail(err, BAD_INPUT,
                "%g s in steps of %g s is %.3g steps, and the limit is %g; use an earlier end time, or %s", duration,
                dt, duration / dt, MAX_TICKS,
                dt < smallest ? "a larger dt" : "check the units and the smallest cells of the mesh");
  return OK;
}

static search open_choices(const lts_request *request, double smallest, double duration) {
  const bool choose_rate = is_open(request->rate), fixed_count = !is_open(request->clusters);
  return (search){
      .first_rate = choose_rate ? 1 : request->rate,
      .last_rate = choose_rate ? MAX_AUTO_RATE : request->rate,
      .choose_dt = request->dt == LTS_AUTO || (request->dt == LTS_DEFAULT && choose_rate),
      .choose_count = request->clusters == LTS_AUTO || (request->clusters == LTS_DEFAULT && choose_rate),
      .max_count = fixed_count ? request->clusters : LTS_MAX_CLUSTERS,
      .dt = is_open(request->dt) ? smallest : request->dt,
      .longest_step = fixed_count ? duration : duration / MIN_SYNC_STEPS,
  };
}

static int most_clusters(const search *s, const ladder *l, int shift, double dt) {
  const int occupied = (l->top + shift) / LADDER_RUNGS + 1;
  int count = 1;
  double step = dt * l->rate;
  while (count < occupied && count < s->max_count && step <= s->longest_step) {
    count++;
    step *= l->rate;
  }
  return count;
}

/* A tie goes to the earlier candidate: the lower rate, the longer step, the fewer clusters. */
static void try_rate(const search *s, const lts_cells *cells, const ladder *l, candidate *best) {
  for (int shift = 0; shift < (s->choose_dt ? LADDER_RUNGS : 1); shift++) {
    const double dt = s->dt * pow(l->rate, -(double)shift / LADDER_RUNGS);
    if (cells->duration / dt > MAX_TICKS) return;
    const int most = most_clusters(s, l, shift, dt);
    for (int count = s->choose_count ? 1 : most; count <= most; count++) {
      const double cost = cost_per_tick(l, shift, count, cells->tick_cost) * (s->dt / dt);
      if (best->count == 0 || cost < best->cost) *best = (candidate){l->rate, shift, count, cost};
    }
  }
}

/* With the count of clusters known. */
static void set_rate(lts_clusters *c, int rate) {
  c->rate = c->count > 1 ? rate : 1;
  for (int k = 0; k < c->count; k++) c->period[k] = k == 0 ? 1 : c->period[k - 1] * c->rate;
}

static void assign_cells(const ladder *l, const candidate *choice, local_index cell_count, lts_clusters *c) {
  c->count = choice->count;
  set_rate(c, choice->rate);
  for (local_index cell = 0; cell < cell_count; cell++) {
    const int cluster = (l->rung[cell] + choice->shift) / LADDER_RUNGS;
    c->of_cell[cell] = (uint8_t)min_int(cluster, c->count - 1);
    c->cells[c->of_cell[cell]]++;
  }
}

/* The search knows a shifted step only to a rung. This is the longest that suits the clusters it chose. */
static double longest_base_step(const search *s, const lts_cells *cells, const lts_clusters *c) {
  double dt = c->count > 1 ? s->longest_step / (double)c->period[c->count - 1] : s->dt;
  for (local_index cell = 0; cell < cells->count; cell++)
    dt = fmin(dt, cells->limit[cell] / (double)c->period[c->of_cell[cell]]);
  return dt;
}

static double speedup(const lts_clusters *c, local_index cell_count, double smallest) {
  double updates_per_tick = 0;
  for (int k = 0; k < c->count; k++) updates_per_tick += (double)c->cells[k] / (double)c->period[k];
  return cell_count / updates_per_tick * (c->dt / smallest);
}

static status choose(const lts_cells *cells, const lts_request *request, double smallest, lts_clusters *out,
                     error *err) {
  ladder *l = ladder_create(cells->count);
  if (l == NULL) return fail_memory(err);
  const search s = open_choices(request, smallest, cells->duration);
  candidate best = {0};
  for (int rate = s.first_rate; rate <= s.last_rate; rate++) {
    ladder_place_cells(l, cells, rate, s.dt, smallest);
    try_rate(&s, cells, l, &best);
  }
  if (l->rate != best.rate) ladder_place_cells(l, cells, best.rate, s.dt, smallest);
  assign_cells(l, &best, cells->count, out);
  out->dt = best.shift > 0 ? longest_base_step(&s, cells, out) : s.dt;
  ladder_destroy(l);
  return OK;
}

static bool fits_cluster(const lts_cells *cells, const lts_clusters *c, local_index cell) {
  const int own = c->of_cell[cell];
  bool fits = c->dt * (double)c->period[own] <= cells->limit[cell] * LTS_SLACK;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index twin = cells->twin[CELL_FACES * cell + face];
    fits &= twin == NO_SIDE || abs(c->of_cell[twin / CELL_FACES] - own) <= 1;
  }
  return fits;
}

static status adopt(const lts_cells *cells, const lts_request *request, lts_clusters *c, error *err) {
  if (is_open(request->dt)) return fail(err, BAD_INPUT, "the clusters are given without their time step");
  for (local_index cell = 0; cell < cells->count; cell++) {
    c->of_cell[cell] = request->of_cell[cell];
    c->count = max_int(c->count, c->of_cell[cell] + 1);
  }
  if (c->count > LTS_MAX_CLUSTERS || (c->count > 1 && request->rate < 2) ||
      pow(request->rate, c->count - 1) > MAX_TICKS)
    return fail(err, BAD_INPUT, "there cannot be %d clusters at rate %d", c->count, request->rate);
  set_rate(c, request->rate);
  c->dt = request->dt;
  for (local_index cell = 0; cell < cells->count; cell++) {
    c->cells[c->of_cell[cell]]++;
    if (fits_cluster(cells, c, cell)) continue;
    return fail(err, BAD_INPUT, "cell %d is not stable in its cluster, or is over one cluster from a neighbour",
                (int)cell);
  }
  return c->cells[0] > 0 ? OK : fail(err, BAD_INPUT, "the first cluster has no cells");
}

status lts_cluster(const lts_cells *cells, const lts_request *request, lts_clusters *out, error *err) {
  *out = (lts_clusters){0};
  double smallest = 0;
  status st = find_smallest_limit(cells, &smallest, err);
  if (st == OK) st = check_request(request, smallest, cells->duration, err);
  if (st != OK) return st;

  out->of_cell = alloc_array(cells->count, sizeof *out->of_cell);
  if (out->of_cell == NULL) return fail_memory(err);
  st = request->of_cell != NULL ? adopt(cells, request, out, err) : choose(cells, request, smallest, out, err);
  if (st == OK) out->speedup = speedup(out, cells->count, smallest);
  if (st != OK) lts_clusters_free(out);
  return st;
}

void lts_clusters_free(lts_clusters *c) {
  free(c->of_cell);
  *c = (lts_clusters){0};
}
