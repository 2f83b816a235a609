/* A solver, as the files that implement solver.h see it. */
#pragma once

#include "solver/launcher.h"
#include "solver/solver.h"
#include "solver/surveys.h"
#include "solver/watch.h"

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
  bool half_loss;                           /* The first step takes only half a loss: see losses.h. */
};

/* Collective. Brings the clusters that are due to the time of the current tick, and to the host. */
status solver_catch_up(solver *s, error *err);

/* The same, but it fails unless they are all due. */
status solver_synchronise(solver *s, error *err);

/* Collective. Puts the host's solution on the device. */
status solver_send(solver *s, error *err);
