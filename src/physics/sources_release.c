/* What the sources release in each step. */
#include "physics/source_cells.h"

#include <omp.h>
#include <string.h>

enum { TASKS_PER_THREAD = 8, MEMBERS_AHEAD = 8 };

/* The times between which a step reads the time functions. */
typedef struct span {
  double from, until;
} span;

static span span_at(const domain *d, int cluster, int64_t tick) {
  const int64_t period = d->clusters.period[cluster];
  return (span){release_time(d, period, tick), release_time(d, period, tick + period)};
}

/* The share that a member's time function has released since the last call. */
static double advance(const source_cell *c, int64_t i, double until) {
  const double before = c->released[i];
  c->released[i] = time_cursor_released(&c->members[i].cursor, until);
  return c->released[i] - before;
}

/* Whether time functions that last from `start` to `end` give the cell nothing. With a Q, the filter never stops. */
static bool is_idle(const source_cell *c, double start, double end, span step) {
  return step.until <= start || (step.from >= end && c->filter.mechanisms == 0);
}

static void release_each(const source_cell *c, span step, double (*amounts)[COMPONENTS]) {
  const int state_size = MOMENT_PARTS * release_state_size(&c->filter);
  for (int64_t i = 0; i < c->count; i++) {
    const member *m = &c->members[i];
    if (is_idle(c, m->start, m->end, step)) {
      memset(amounts[i], 0, sizeof amounts[i]);
    } else {
      const shares share = release_step(&c->filter, c->filter_states + i * state_size, advance(c, i, step.until));
      release_amounts(m->whole, share, amounts[i]);
    }
  }
}

static bool is_releasing(const member *m, span step) { return m->start < step.until && step.from < m->end; }

/* Adds to sum[row][component] what the members release, as if the cell had no Q. */
static void sum_members(const source_cell *c, int rows, span step, double (*sum)[COMPONENTS]) {
  for (int64_t i = 0; i < c->count; i++) {
    const member *m = &c->members[i];
    if (i + MEMBERS_AHEAD < c->count && is_releasing(m + MEMBERS_AHEAD, step))
      time_cursor_prefetch(&m[MEMBERS_AHEAD].cursor, step.until);
    if (!is_releasing(m, step)) continue;
    const double share = advance(c, i, step.until);
    double amount[COMPONENTS];
    for (int u = 0; u < COMPONENTS; u++) amount[u] = share * m->whole[u];
    const bool has_force = amount[VX] != 0 || amount[VY] != 0 || amount[VZ] != 0;
    for (int row = 0; row < rows; row++) {
      const double delta = m->delta[row];
#pragma GCC unroll 6
      for (int u = 0; u < STRESSES; u++) sum[row][u] += amount[u] * delta;
      if (!has_force) continue;
      for (int u = VX; u < COMPONENTS; u++) sum[row][u] += amount[u] * delta;
    }
  }
}

/* The filter is linear and the same for all members, so it may as well take their sum. */
static void filter_row(const source_cell *c, int row, double amount[COMPONENTS]) {
  const int size = release_state_size(&c->filter);
  double *states = c->filter_states + row * FILTERS_PER_ROW * size;
  const double mean = (amount[SXX] + amount[SYY] + amount[SZZ]) / 3;
  const double filtered_mean = release_filtered(&c->filter, MOMENT_ISOTROPIC, states + STRESSES * size, mean);
  for (int u = 0; u < STRESSES; u++) {
    const double deviator = u <= SZZ ? amount[u] - mean : amount[u];
    amount[u] = release_filtered(&c->filter, MOMENT_DEVIATOR, states + u * size, deviator);
    if (u <= SZZ) amount[u] += filtered_mean;
  }
}

static void release_summed(const domain *d, const source_cell *c, span step, double (*amounts)[COMPONENTS]) {
  const int rows = rows_at_order(d->problem->order);
  memset(amounts, 0, (size_t)rows * sizeof *amounts);
  if (step.from < c->end) sum_members(c, rows, step, amounts);
  if (c->filter.mechanisms == 0) return;
  for (int row = 0; row < rows; row++) filter_row(c, row, amounts[row]);
}

/* Takes a cell through one step, and finds the amounts of its entries. Returns their number, or 0 if it is idle. */
static int64_t release(const domain *d, const source_cell *c, span step, double amounts[MAX_ROWS][COMPONENTS]) {
  if (is_idle(c, c->start, c->end, step)) return 0;
  if (c->crowded) {
    release_summed(d, c, step, amounts);
    return rows_at_order(d->problem->order);
  }
  release_each(c, step, amounts);
  return c->count;
}

static int64_t cells_per_task(int64_t cells) { return cells / ((int64_t)omp_get_max_threads() * TASKS_PER_THREAD) + 1; }

void sources_give(active_term *t, int64_t tick, int due, void *pool) {
  const domain *d = t->domain;
  const sources *s = t->work;
  memset(pool, 0, tg_bytes(s->program, s->amount, s->first_entry[due]));
  for (int k = 0; k < due; k++) {
    const int64_t first = s->first_cell[k];
    const int64_t end = s->first_cell[k + 1];
    if (first == end) continue;
    const span step = span_at(d, k, tick);
    const int64_t members = s->cells[end - 1].members + s->cells[end - 1].count - s->cells[first].members;
#pragma omp parallel for schedule(dynamic, cells_per_task(end - first)) if (members > MANY_SOURCES)
    for (int64_t i = first; i < end; i++) {
      double amounts[MAX_ROWS][COMPONENTS];
      const int64_t entries = release(d, &s->cells[i], step, amounts);
      tg_pack(s->program, s->amount, pool, s->cells[i].members->entry, entries, amounts[0]);
    }
  }
}

/* A filter's state depends on every step so far. */
static void resume_cell(const domain *d, const source_cell *c, int64_t tick) {
  const int cluster = d->clusters.of_cell[c->cell];
  const int64_t period = d->clusters.period[cluster];
  if (c->filter.mechanisms > 0) {
    double unused[MAX_ROWS][COMPONENTS];
    for (int64_t past = 0; past < tick; past += period) release(d, c, span_at(d, cluster, past), unused);
  } else {
    for (int64_t i = 0; i < c->count; i++) advance(c, i, release_time(d, period, tick));
  }
}

void sources_resume(active_term *t, int64_t tick) {
  const domain *d = t->domain;
  const sources *s = t->work;
#pragma omp parallel for schedule(dynamic) if (problem_sources(d->problem)->count > MANY_SOURCES)
  for (int64_t i = 0; i < s->first_cell[LTS_MAX_CLUSTERS]; i++) resume_cell(d, &s->cells[i], tick);
}
