/* A solver, as the files that implement solver.h see it. */
#pragma once

#include "solver/lists/surveys.h"
#include "solver/lists/watch.h"
#include "solver/solver.h"
#include "solver/stepping/launcher.h"

struct solver {
  const comm *ranks;
  domain domain;
  sources sources;
  receivers receivers;
  losses losses;
  watch watch;
  surveys surveys;
  exchange exchange;
  launcher launcher;
  int batch_ticks, ranks_per_card;
  int64_t tick, end_tick, check_ticks;
  double step_flops[LTS_MAX_CLUSTERS];
  double initial_strength, source_strength; /* Roots of energies. */
  bool predicted;                           /* The steps that end at `tick` still lack their correction. */
  bool fetched;                             /* The host has the due clusters' solution. */
  bool records;                             /* Updates write the tape. */
  bool half_loss;                           /* The first step takes only half a loss: see losses.h. */
};

/* The two halves of solver_create, between which more may be added to the store. The first is not collective. */
status solver_create_part(const problem *p, sample_sink samples, bool adjoint, solver *s, error *err);
status solver_join_parts(solver *s, error *err);

/* Collective. Brings all clusters to the time of the current tick, and to the host. Fails unless they are all due. */
status solver_synchronise(solver *s, error *err);

/* Collective. Puts the host's solution on the device. */
status solver_send(solver *s, error *err);
