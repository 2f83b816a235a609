/* Runs the schedule with labels in the slots instead of traces. */
#include "graph.h"
#include "lts/schedule.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

/* "The integral of this side's trace from one tick to another", and who last touched the slot. */
typedef struct slot {
  local_index sender;
  int64_t from, to, touched;
} slot;

typedef struct simulation {
  const graph *graph;
  const lts_clusters *clusters;
  slot rings[GRAPH_SIDES][LTS_MAX_RATE + 1]; /* By the lower side of each face. */
  int64_t received[LTS_COARSER + 1], faults;
} simulation;

static lts_role role_of(const simulation *s, local_index side) {
  const local_index neighbour_side = s->graph->neighbour_side[side];
  const int own = s->clusters->of_cell[side / CELL_FACES], other = s->clusters->of_cell[neighbour_side / CELL_FACES];
  if (own != other) return own < other ? LTS_FINER : LTS_COARSER;
  return side < neighbour_side ? LTS_FIRST : LTS_SECOND;
}

/* A fault is a slot outside the ring, one that is touched twice in a tick, or one that does not hold the neighbour's
 * integral over the right part of the step that just ended. */
static void exchange(simulation *s, local_index side, int64_t tick, int64_t step) {
  const local_index neighbour_side = s->graph->neighbour_side[side];
  const lts_role role = role_of(s, side);
  const int rate = s->clusters->rate, parts = lts_parts(role, rate);
  const int64_t period = s->clusters->period[s->clusters->of_cell[side / CELL_FACES]], length = period / parts;
  for (int part = 0; part < parts; part++) {
    const int position = lts_ring_slot(role, rate, step, part);
    s->faults += position < 0 || position >= lts_ring_size(role, rate);
    slot *used = &s->rings[side < neighbour_side ? side : neighbour_side][position];
    const int64_t from = tick + part * length;
    s->faults += used->touched == tick + 1;
    if (tick > 0) {
      s->faults += used->sender != neighbour_side || used->from != from - period || used->to != from - period + length;
      s->received[role]++;
    }
    *used = (slot){.sender = side, .from = from, .to = from + length, .touched = tick + 1};
  }
}

/* The ring is given each cell's step number modulo `phases`, as by a solver that keeps a table for each phase.
 * Returns the number of faults. */
static int64_t simulate(const graph *g, const lts_clusters *c, int64_t phases) {
  simulation *s = calloc(1, sizeof *s);
  cr_assert_not_null(s);
  s->graph = g;
  s->clusters = c;
  const int64_t end = (lts_phases(c->rate) + 2) * c->period[c->count - 1];
  int64_t updates = 0;
  for (int64_t tick = 0; tick < end; tick++) {
    s->faults += updates != lts_updates(c, tick);
    const int due = lts_due(c, tick);
    for (local_index cell = 0; cell < g->count; cell++) {
      if (c->of_cell[cell] >= due) continue;
      updates++;
      for (local_index side = CELL_FACES * cell; side < CELL_FACES * (cell + 1); side++)
        if (g->neighbour_side[side] != NO_SIDE) exchange(s, side, tick, tick / c->period[c->of_cell[cell]] % phases);
    }
  }
  for (int role = LTS_FIRST; role <= (c->count > 1 ? LTS_COARSER : LTS_SECOND); role++)
    cr_assert_gt(s->received[role], 0, "the graph must have faces of role %d", role);
  const int64_t faults = s->faults;
  free(s);
  return faults;
}

Test(schedule, every_cell_gets_its_neighbours_integral_over_its_own_step_and_shares_no_slot_in_a_tick) {
  static const int rates[] = {1, 2, 3, 4, 5, LTS_MAX_RATE}, clusters[] = {1, 7, 5, 4, 3, 3};
  for (int i = 0; i < 6; i++)
    for (uint64_t seed = 1; seed <= 4; seed++) {
      const graph g = graph_random(seed, pow(rates[i] + 1, clusters[i] + 1));
      lts_clusters c = graph_cluster(&g, (lts_request){.rate = rates[i], .clusters = clusters[i]});
      cr_assert_eq(c.count, clusters[i]);
      cr_expect_eq(simulate(&g, &c, INT64_MAX), 0, "rate %d, seed %d", rates[i], (int)seed);
      cr_expect_eq(simulate(&g, &c, lts_phases(c.rate)), 0, "rate %d, seed %d, by phase", rates[i], (int)seed);
      lts_clusters_free(&c);
    }
}

Test(schedule, the_simulation_notices_too_few_phases_and_neighbours_two_clusters_apart) {
  const graph g = graph_chain(5, (double[]){1, 1, 2, 4, 4});
  lts_clusters c = graph_cluster(&g, (lts_request){.rate = 2});
  cr_expect_eq(simulate(&g, &c, 6), 0);
  cr_expect_gt(simulate(&g, &c, 2), 0);
  cr_expect_gt(simulate(&g, &c, 3), 0);
  c.of_cell[2] = 2;
  c.cells[1]--;
  c.cells[2]++;
  cr_expect_gt(simulate(&g, &c, 6), 0);
  lts_clusters_free(&c);
}

Test(schedule, uses_the_documented_slots_even_late_in_a_long_run) {
  for (int rate = 1; rate <= LTS_MAX_RATE; rate++)
    for (int64_t step = 3999999990; step < 4000000000; step++) {
      cr_assert_eq(lts_ring_slot(LTS_FIRST, rate, step, 0), step % 2);
      cr_assert_eq(lts_ring_slot(LTS_SECOND, rate, step, 0), (step + 1) % 2);
      cr_assert_eq(lts_ring_slot(LTS_FINER, rate, step, 0), step % (rate + 1));
      cr_assert_eq(lts_ring_slot(LTS_COARSER, rate, step, rate - 1), (step * rate + rate) % (rate + 1));
    }
}

Test(schedule, a_sync_tick_is_the_first_at_or_after_a_time_whatever_the_rounding) {
  const lts_clusters c = {.rate = 3, .count = 3, .dt = 0.1, .period = {1, 3, 9}};
  cr_expect_eq(lts_sync_tick(&c, 0), 0);
  cr_expect_eq(lts_sync_tick(&c, 1e-300), 9);
  cr_expect_eq(lts_sync_tick(&c, 1), 18);
  for (int64_t tick = 9; tick < 4000000000; tick += 9 * (1 + tick / 200)) {
    const double time = (double)tick * c.dt;
    cr_assert_eq(lts_sync_tick(&c, nextafter(time, 0)), tick);
    cr_assert_eq(lts_sync_tick(&c, time), tick);
    cr_assert_eq(lts_sync_tick(&c, nextafter(time, INFINITY)), tick + 9);
    cr_assert_eq(lts_due(&c, tick), c.count);
  }
}
