/* A solver, as the files that implement solver.h see it. */
#pragma once

#include "solver/domain/flops.h"
#include "solver/sampling/samplers.h"
#include "solver/solver.h"
#include "solver/stepping/launcher.h"

struct solver {
  const comm *ranks;
  domain domain;
  sampling sampling;
  exchange exchange;
  launcher launcher;
  reader reader;
  cohorts cohorts;
  double all_flops;  /* Of this rank's steps up to end_tick. */
  int64_t bytes;     /* Of the store, once it is complete. */
  active_term cells; /* Stands for a term as the owner of the cells' part of the state. */
  int batch_ticks, ranks_per_card;
  int64_t tick;
  int64_t check_ticks;             /* From one check for a blow-up to the next. */
  double initial_norm, input_norm; /* Roots of energies: see watchdog.h. */
  bool predicted;                  /* The steps that end at `tick` still lack their correction. */
  bool fetched;                    /* The host has the state. */
  bool records;                    /* Updates write the tape. */
};

/* The two halves of solver_create, between which more may be added to the store. The first is not collective. */
status solver_create_local(const problem *p, bool adjoint, solver *s, error *err);
status solver_connect(solver *s, error *err);

/* Collective. Brings all clusters to the time of the current tick. Fails unless they are all due. */
status solver_synchronise(solver *s, error *err);

/* The same, and brings the state to the host. */
status solver_fetch(solver *s, error *err);

/* Collective. Puts the host's state on the device, and lets the split terms act for this share of the next step. */
status solver_send(solver *s, double split_share, error *err);
