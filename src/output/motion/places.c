#include "motion/places.h"

#include "base/alloc.h"
#include "physics/material.h"
#include "physics/peak_motion.h"

#include <stdio.h>
#include <stdlib.h>

static double peak_speed(const material *stuff, const double *peaks) {
  if (material_is_fluid(stuff)) return peaks[PEAK_PRESSURE] / material_zp(stuff);
  return peaks[PEAK_VELOCITY];
}

double places_share_on_side(const model *m, const motion_left *left, local_index side, const double *peaks) {
  const local_index cell = side / CELL_FACES;
  return motion_share(left, cell, peak_speed(&m->problem.materials[cell], peaks));
}

/* Returns the place's share. */
static double add_place(const model *m, const motion_left *left, local_index cell, double peak, places_verdict *all) {
  const double share = motion_share(left, cell, peak);
  all->greatest_share = fmax(all->greatest_share, share);
  all->strength = fmax(all->strength, peak * sqrt(material_slowest_impedance(&m->problem.materials[cell])));
  return share;
}

static void join_ranks(const comm *ranks, places_verdict *all) {
  all->greatest_share = comm_reduce_real(ranks, COMM_MAX, all->greatest_share);
  all->strength = comm_reduce_real(ranks, COMM_MAX, all->strength);
}

places_verdict places_judge_receivers(const model *m, const solver *s, const motion_left *left) {
  const problem *p = &m->problem;
  places_verdict all = {0};
  int64_t first = INT64_MAX;
  for (int64_t i = 0; i < m->receivers.count; i++) {
    if (motion_has_died_down(add_place(m, left, m->receivers.points[i].cell, receivers_peak(s, i), &all))) continue;
    if (all.moving_receivers++ > 0) continue;
    first = m->points.stations.items[i].index;
    snprintf(all.first_moving, sizeof all.first_moving, "%s", m->points.stations.items[i].name);
  }
  all.moving_receivers = comm_reduce_integer(p->ranks, COMM_SUM, all.moving_receivers);
  const bool has_first = comm_reduce_integer(p->ranks, COMM_MIN, first) == first;
  const int owner = (int)comm_reduce_integer(p->ranks, COMM_MAX, has_first ? comm_rank(p->ranks) : 0);
  comm_broadcast(p->ranks, owner, all.first_moving, sizeof all.first_moving);
  join_ranks(p->ranks, &all);
  return all;
}

status places_add_maps(const model *m, solver *s, const motion_left *left, places_verdict *out, error *err) {
  const problem *p = &m->problem;
  const peak_sides *chosen = problem_peak_sides(p);
  const int points = peaks_points(p->order);
  double *peaks = alloc_array(chosen->count * points, PEAKS * sizeof *peaks);
  status st = comm_agree(p->ranks, peaks != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = peak_motion_read(s, peaks, err);
  for (int64_t n = 0; n < chosen->count * points && st == OK; n++) {
    const local_index cell = chosen->sides[n / points] / CELL_FACES;
    add_place(m, left, cell, peak_speed(&p->materials[cell], peaks + n * PEAKS), out);
  }
  free(peaks);
  if (st == OK) join_ranks(p->ranks, out);
  return st;
}
