/* A solver, as the files that implement solver.h see it. */
#pragma once

#include "solver/lists/compensation.h"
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
  reader reader;
  int batch_ticks, ranks_per_card;
  int64_t tick;
  int64_t check_ticks;                      /* From one check for a blow-up to the next. */
  double step_flops[LTS_MAX_CLUSTERS];      /* Of one step of this rank's cells in each cluster. */
  double initial_strength, source_strength; /* Roots of energies: see watchdog.h. */
  bool predicted;                           /* The steps that end at `tick` still lack their correction. */
  bool fetched;                             /* The host has the solution. */
  bool records;                             /* Updates write the tape. */
};

/* The two halves of solver_create, between which more may be added to the store. The first is not collective. */
status solver_create_local(const problem *p, sample_sink samples, bool adjoint, solver *s, error *err);
status solver_connect(solver *s, error *err);

/* Collective. Brings all clusters to the time of the current tick. Fails unless they are all due. */
status solver_synchronise(solver *s, error *err);

/* The same, and brings the solution to the host. */
status solver_fetch(solver *s, error *err);

/* Collective. Puts the host's solution on the device. */
status solver_send(solver *s, error *err);
