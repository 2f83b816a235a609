#include "solver/problem.h"

#include "solver/equation.h"
#include "solver/term.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* That of the list's end, if it is not there. */
static int position_of(const physics *known, const term *t) {
  int position = 0;
  while (known->terms[position] != NULL && known->terms[position] != t) position++;
  return position;
}

bool physics_has_term(const physics *known, const term *t) { return known->terms[position_of(known, t)] == t; }

void problem_use_term(problem *p, const term *t, const void *data) {
  assert(physics_has_term(p->physics, t));
  p->term_data[position_of(p->physics, t)] = data;
}

const void *problem_term_data(const problem *p, const term *t) { return p->term_data[position_of(p->physics, t)]; }

double problem_damping_rate(const problem *p, local_index cell) {
  double rate = 0;
  for (int n = 0; n < MAX_TERMS; n++) {
    if (p->term_data[n] != NULL && p->physics->terms[n]->damping_rate != NULL)
      rate += p->physics->terms[n]->damping_rate(p->term_data[n], cell);
  }
  return rate;
}

void problem_add_sampler(problem *p, const point_sampler *s) {
  assert(p->sampler_count < MAX_SAMPLERS);
  p->samplers[p->sampler_count++] = s;
}

int physics_equation_of(const physics *known, const material *m) {
  int position = 0;
  while (!known->equations[position]->suits(m)) position++;
  return position;
}

int problem_equation_of(const problem *p, local_index cell) {
  const equation *const *equations = p->physics->equations;
  const int own = physics_equation_of(p->physics, problem_material(p, cell));
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index side = p->mesh->neighbour_side[cell][face];
    if (side == NO_SIDE) continue;
    const int other = physics_equation_of(p->physics, problem_material(p, side / CELL_FACES));
    if (equations[other]->takes_neighbours && strcmp(equations[other]->medium, equations[own]->medium) == 0)
      return other;
  }
  return own;
}

int physics_media(const physics *known, const char *media[MAX_EQUATIONS]) {
  int count = 0;
  for (const equation *const *e = known->equations; *e != NULL; e++) {
    int position = 0;
    while (position < count && strcmp(media[position], (*e)->medium) != 0) position++;
    if (position == count) media[count++] = (*e)->medium;
  }
  return count;
}

static const material *material_across(const problem *p, local_index cell, int face) {
  if (boundary_is_free(p->mesh->boundary[cell][face])) return NULL;
  const local_index side = p->mesh->neighbour_side[cell][face];
  return problem_material(p, side == NO_SIDE ? cell : side / CELL_FACES);
}

surroundings surroundings_of(const problem *p, local_index cell) {
  surroundings s = {.geometry = mesh_cell_geometry(p->mesh, cell), .own = problem_material(p, cell)};
  for (int face = 0; face < CELL_FACES; face++) s.across[face] = material_across(p, cell, face);
  return s;
}

/* The margin keeps the last sample where end_time is a multiple of the interval but for rounding. */
int64_t samples_up_to(double interval, double end_time) { return (int64_t)(end_time / interval + 1e-9) + 1; }

/* It counts down from a bound, so that it compares the very products that give samples their times. */
static int64_t count_before(double start, double interval, double time) {
  int64_t count = (int64_t)(fmax(0, time - start) / interval) + 2;
  while (count > 0 && start + (double)(count - 1) * interval >= time) count--;
  return count;
}

int64_t samples_before(double interval, int64_t tick, double dt) {
  return count_before(0, interval, (double)tick * dt);
}

int64_t sampler_samples_up_to(const point_sampler *s, double end_time) {
  return samples_up_to(s->interval, end_time - s->start);
}

int64_t sampler_samples_before(const point_sampler *s, int64_t tick, double dt) {
  return count_before(s->start, s->interval, (double)tick * dt);
}
