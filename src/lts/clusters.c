#include "lts/clusters.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/cost.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MAX_AUTO_RATE = 5 };

/* A run ends at a sync tick, so it may overshoot by its largest step. */
static const double MIN_SYNC_STEPS = 10;

/* Twice as many updates as the second still fit in 64 bits. */
static const double MAX_TICKS = 4e9, MAX_UPDATES = 4e18;

/* The choices that a request leaves open. */
typedef struct search {
  int first_rate, last_rate;
  bool choose_dt, choose_count;
  int max_count;
  double dt;           /* The largest base step. */
  double longest_step; /* Of any cluster but the first. */
  double most_ticks;
} search;

/* Of all ranks' cells. */
typedef struct totals {
  int64_t cells;
  double smallest; /* Limit. */
  double most_ticks;
} totals;

typedef struct candidate {
  int rate, shift, count;
  double cost; /* Per unit of simulated time. */
} candidate;

static bool is_open(double value) { return value == LTS_DEFAULT || value == LTS_AUTO; }

static status find_smallest_limit(const lts_cells *cells, double *smallest, error *err) {
  for (local_index cell = 0; cell < cells->count; cell++) {
    const double limit = cells->limit[cell];
    if (!isnormal(limit) || limit < 0)
      return fail(err, BAD_INPUT,
                  "cell %" PRId64 " has a stable time step of %g s; check its shape, its material and the cfl",
                  cells->others.first + cell, limit);
    if (limit < *smallest) *smallest = limit;
  }
  return OK;
}

static status find_totals(const lts_cells *cells, totals *all, error *err) {
  const comm *ranks = cells->others.ranks;
  *all = (totals){.cells = comm_reduce_integer(ranks, COMM_SUM, cells->count), .smallest = INFINITY};
  if (all->cells < 1) return fail(err, BAD_INPUT, "the mesh has no cells");
  const status st = comm_agree(ranks, find_smallest_limit(cells, &all->smallest, err), err);
  all->smallest = comm_reduce_real(ranks, COMM_MIN, all->smallest);
  all->most_ticks = fmin(MAX_TICKS, MAX_UPDATES / (double)all->cells);
  return st;
}

static status check_request(const lts_request *request, const totals *all, double duration, error *err) {
  const double smallest = all->smallest;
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
  if (duration / dt > all->most_ticks)
    return fail(err, BAD_INPUT,
                "%g s in steps of %g s is %.3g steps, and the limit is %g; use an earlier end time, or %s", duration,
                dt, duration / dt, all->most_ticks,
                dt < smallest ? "a larger dt" : "check the units and the smallest cells of the mesh");
  return OK;
}

static search open_choices(const lts_request *request, const totals *all, double duration) {
  const bool choose_rate = is_open(request->rate);
  const bool fixed_count = !is_open(request->clusters);
  return (search){
      .first_rate = choose_rate ? 1 : request->rate,
      .last_rate = choose_rate ? MAX_AUTO_RATE : request->rate,
      .choose_dt = request->dt == LTS_AUTO || (request->dt == LTS_DEFAULT && choose_rate),
      .choose_count = request->clusters == LTS_AUTO || (request->clusters == LTS_DEFAULT && choose_rate),
      .max_count = fixed_count ? request->clusters : LTS_MAX_CLUSTERS,
      .dt = is_open(request->dt) ? all->smallest : request->dt,
      .most_ticks = all->most_ticks,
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
    if (cells->duration / dt > s->most_ticks) return;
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

static void count_cells(const lts_cells *cells, lts_clusters *c) {
  for (local_index cell = 0; cell < cells->count; cell++) c->cells[c->of_cell[cell]]++;
  comm_reduce_integers(cells->others.ranks, COMM_SUM, c->cells, c->count);
}

static void assign_cells(const ladder *l, const candidate *choice, const lts_cells *cells, lts_clusters *c) {
  c->count = choice->count;
  set_rate(c, choice->rate);
  for (local_index cell = 0; cell < cells->count + cells->others.count; cell++)
    c->of_cell[cell] = (uint8_t)min_int((l->rung[cell] + choice->shift) / LADDER_RUNGS, c->count - 1);
  count_cells(cells, c);
}

/* The search knows a shifted step only to a rung. This is the longest that suits the clusters it chose. */
static double longest_base_step(const search *s, const lts_cells *cells, const lts_clusters *c) {
  double dt = c->count > 1 ? s->longest_step / (double)lts_sync_period(c) : s->dt;
  for (local_index cell = 0; cell < cells->count; cell++)
    dt = fmin(dt, cells->limit[cell] / (double)c->period[c->of_cell[cell]]);
  return comm_reduce_real(cells->others.ranks, COMM_MIN, dt);
}

static double speedup(const lts_clusters *c, const totals *all) {
  double updates_per_tick = 0;
  for (int k = 0; k < c->count; k++) updates_per_tick += (double)c->cells[k] / (double)c->period[k];
  return (double)all->cells / updates_per_tick * (c->dt / all->smallest);
}

static status choose(const lts_cells *cells, const lts_request *request, const totals *all, lts_clusters *out,
                     error *err) {
  ladder *l = ladder_create(cells->count + cells->others.count);
  status st = comm_agree(cells->others.ranks, l != NULL ? OK : fail_memory(err), err);
  const search s = open_choices(request, all, cells->duration);
  candidate best = {0};
  for (int rate = s.first_rate; rate <= s.last_rate && st == OK; rate++) {
    st = ladder_place_cells(l, cells, rate, s.dt, all->smallest, err);
    if (st == OK) try_rate(&s, cells, l, &best);
  }
  if (st == OK && l->rate != best.rate) st = ladder_place_cells(l, cells, best.rate, s.dt, all->smallest, err);
  if (st == OK) {
    assign_cells(l, &best, cells, out);
    out->dt = best.shift > 0 ? longest_base_step(&s, cells, out) : s.dt;
  }
  ladder_destroy(l);
  return st;
}

static bool fits_cluster(const lts_cells *cells, const lts_clusters *c, local_index cell) {
  const int own = c->of_cell[cell];
  bool fits = c->dt * (double)c->period[own] <= cells->limit[cell] * LTS_SLACK;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index side = CELL_FACES * cell + face;
    const local_index neighbour_side = cells->neighbour_side[side];
    if (neighbour_side != NO_SIDE)
      fits &= abs(c->of_cell[neighbour_side / CELL_FACES] - own) <= lts_most_apart(cells, side);
  }
  return fits;
}

static status check_fit(const lts_cells *cells, const lts_clusters *c, error *err) {
  for (local_index cell = 0; cell < cells->count; cell++) {
    if (fits_cluster(cells, c, cell)) continue;
    return fail(err, BAD_INPUT,
                "cell %" PRId64 " is not stable in its cluster, or is over one cluster from a neighbour, or is not in "
                "that of the cell across a fault",
                cells->others.first + cell);
  }
  return OK;
}

static status adopt(const lts_cells *cells, const lts_request *request, lts_clusters *c, error *err) {
  if (is_open(request->dt)) return fail(err, BAD_INPUT, "the clusters are given without their time step");
  for (local_index cell = 0; cell < cells->count; cell++) {
    c->of_cell[cell] = request->of_cell[cell];
    c->count = max_int(c->count, c->of_cell[cell] + 1);
  }
  c->count = (int)comm_reduce_integer(cells->others.ranks, COMM_MAX, c->count);
  if (c->count > LTS_MAX_CLUSTERS || (c->count > 1 && request->rate < 2) ||
      pow(request->rate, c->count - 1) > MAX_TICKS)
    return fail(err, BAD_INPUT, "there cannot be %d clusters at rate %d", c->count, request->rate);
  set_rate(c, request->rate);
  c->dt = request->dt;
  count_cells(cells, c);
  status st = ghosts_fill(&cells->others, c->of_cell, sizeof *c->of_cell, err);
  if (st == OK) st = comm_agree(cells->others.ranks, check_fit(cells, c, err), err);
  return st != OK || c->cells[0] > 0 ? st : fail(err, BAD_INPUT, "the first cluster has no cells");
}

status lts_cluster(const lts_cells *cells, const lts_request *request, lts_clusters *out, error *err) {
  *out = (lts_clusters){0};
  totals all;
  TRY(find_totals(cells, &all, err));
  TRY(check_request(request, &all, cells->duration, err));

  out->of_cell = alloc_array(cells->count + cells->others.count, sizeof *out->of_cell);
  status st = comm_agree(cells->others.ranks, out->of_cell != NULL ? OK : fail_memory(err), err);
  if (st == OK)
    st = request->of_cell != NULL ? adopt(cells, request, out, err) : choose(cells, request, &all, out, err);
  if (st == OK) out->speedup = speedup(out, &all);
  if (st != OK) lts_clusters_free(out);
  return st;
}

void lts_clusters_free(lts_clusters *c) {
  free(c->of_cell);
  free(c->start);
  *c = (lts_clusters){0};
}
