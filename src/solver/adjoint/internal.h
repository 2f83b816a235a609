/* An adjoint run, as the files that implement adjoint.h see it. */
#pragma once

#include "solver/adjoint.h"
#include "solver/adjoint/snapshots.h"
#include "solver/stepping/internal.h"

struct adjoint {
  problem problem;
  solver *solver;
  tape tape;
  feedback feedback;
  snapshots snapshots;
  adjoint_report report;
  int64_t goal;      /* The segment that is to be reversed next. */
  int64_t next_stop; /* The one at whose start the forward run takes its next snapshot, or else `goal`. */
  double work;       /* So far, in ticks forwards. */
};

/* How much the function changes, through one source alone, when its cell goes from one material to another. */
double adjoint_source_change(const adjoint *a, int64_t source, const material *from, const material *to);
