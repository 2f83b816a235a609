/* The data of a test's terms, and short ways to it from its problem. */
#pragma once

#include "base/alloc.h"
#include "physics/attenuation.h"
#include "physics/compensation.h"
#include "physics/peak_motion.h"
#include "physics/physics.h"
#include "physics/receivers.h"
#include "physics/sources.h"
#include "physics/sponge.h"
#include "solver/steps.h"

#include <stdlib.h>

typedef struct term_data {
  source_set sources;
  receiver_set receivers;
  attenuation attenuation;
  peak_sides peak_sides;
  compensated_cells compensated;
} term_data;

/* Every test's problem has sources and receivers, though perhaps none. */
static inline void use_points(problem *p, const term_data *data) {
  p->physics = &wave_physics;
  problem_use_term(p, &sources_term, &data->sources);
  problem_use_term(p, &receivers_term, &data->receivers);
}

static inline void use_attenuation(problem *p, term_data *data, attenuation a) {
  data->attenuation = a;
  problem_use_term(p, &attenuation_term, a.mechanisms > 0 ? &data->attenuation : NULL);
}

static inline source_set *sources_of(const problem *p) { return (source_set *)problem_term_data(p, &sources_term); }
static inline receiver_set *receivers_of(const problem *p) {
  return (receiver_set *)problem_term_data(p, &receivers_term);
}

static inline int64_t sample_count_of(const problem *p) {
  return receivers_of(p)->count > 0 ? samples_up_to(receivers_of(p)->interval, p->end_time) : 0;
}

/* Lets the problem's receivers hand their samples to a sink, and returns it. */
static inline const problem *with_sink(const problem *p, sample_sink sink) {
  receivers_of(p)->sink = sink;
  return p;
}

/* Gives a new solver the state of another of the same problem, which is at a sync tick, as a restart does. */
static inline status hand_over_state(solver *from, solver *to, error *err) {
  double norm_bound = 0;
  TRY(solver_save(from, &norm_bound, err));
  state_part given[MAX_STATE_PARTS], taken[MAX_STATE_PARTS];
  solver_state_parts(from, given);
  const int count = solver_state_parts(to, taken);
  for (int n = 0; n < count; n++) {
    double *numbers = alloc_array(given[n].size, sizeof *numbers);
    if (numbers == NULL) return fail_memory(err);
    for (int64_t record = 0; record < given[n].count; record++) {
      given[n].get(given[n].owner, record, numbers);
      taken[n].put(taken[n].owner, record, numbers);
    }
    free(numbers);
  }
  return solver_resume(to, solver_describe(from).tick, norm_bound, err);
}

enum { SOLID, FLUID }; /* Of solver_energies. */
