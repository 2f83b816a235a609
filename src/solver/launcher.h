/* Runs a kernel on all the cells that are due at a tick, on OpenMP threads. */
#pragma once

#include "solver/domain.h"

typedef struct launcher {
  const domain *domain;
  int phases;
  void **arguments[CELL_KINDS][KERNEL_ROLES]; /* Each kernel's, for one phase after another. */
  double step_flops[LTS_MAX_CLUSTERS];        /* Of one update of a whole cluster. */
} launcher;

/* Borrows the domain, whose store must be complete. Free it after a failure too. */
status launcher_create(const domain *d, launcher *out, error *err);

/* Runs the clusters below `due`. */
void launcher_run(const launcher *l, kernel_role role, int64_t tick, int due);

void launcher_free(launcher *l); /* Accepts a zeroed value. */
