/* Attenuation, the other terms, and the initial field. What returns a status is collective, unless it says otherwise.
 */
#pragma once

#include "config/config.h"
#include "physics/compensation.h"
#include "physics/exact.h"
#include "physics/field_error.h"
#include "setup/term_readers.h"

/* All but the arrays are alike on all ranks. */
typedef struct model_physics {
  int64_t attenuating_cells;
  double least_q, q_misfit; /* The latter is the worst attenuation_misfit. */

  double *viscosity;
  read_term terms[MAX_TERM_READERS]; /* In the order of term_readers. */

  compensated_cells compensated;
  int64_t compensated_total;

  exact_solution *initial; /* NULL for a run that starts at rest. */
  const char *inexact;     /* Why `initial` does not give the solution at the run's end, or NULL if it does. */
} model_physics;

/* These four are not collective. The first gives the key that a message about Q names, and the second says whether the
 * config has `attenuation: false`. */
const node *model_attenuation_keys(const node *config);
bool model_is_elastic(const node *config);
bool model_takes_q_of_files(const node *config, const model *m);
status model_check_attenuation(const node *config, error *err);

/* Sets the problem's attenuation, once the slices' cells have their materials and some of those have a Q. */
status model_choose_attenuation(const node *config, const mesh *cells, model *m, error *err);

/* Comes last: judges the fit of Q, and sets the other terms and the initial field on this rank's part. */
status model_load_physics(const node *config, model *m, error *err);

/* The steps of model_load_physics, for padding, single precision and keys that are there. */
status model_damp_padding(const node *config, model *m, error *err);
status model_compensate_sources(const node *config, model *m, error *err);
status model_load_initial(const node *keys, model *m, error *err);

/* Gives a new solver the initial field, if there is one. Not for a solver that resumes. */
status model_start_solver(const model *m, solver *s, error *err);

typedef struct model_accuracy {
  bool is_known;       /* There is an initial field, and it has an exact solution. */
  const char *why_not; /* If it has none, or else NULL. Static text. */
  double time;         /* At which the run has ended, which may be after end_time. */
  field_error error;
} model_accuracy;

/* Compares a solver at the end of its run with the exact solution. */
status model_measure_accuracy(const model *m, solver *s, model_accuracy *out, error *err);

void model_physics_free(model_physics *own);
