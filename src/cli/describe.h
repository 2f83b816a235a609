/* What a run is about to do, in a few lines: the start-up summary, and the report of --check. */
#pragma once

#include "run/simulation.h"

#include <stdio.h>

void describe_warnings(const warnings *list); /* On standard error. */
void describe_quality(FILE *stream, const mesh_quality *q);
void describe_model(FILE *stream, const model *m);

/* Two parts of that. */
void describe_steps(FILE *stream, const model *m, const lts_clusters *c);
void describe_points(FILE *stream, const model *m);

/* Collective. The warnings, the model and the solver, from rank 0 on standard error. `report` is this rank's own. */
void describe_start(const model *m, solver_report report);

void describe_adjoint(FILE *stream, const run_plan *plan); /* Nothing for a forward run. */
