/* What a run is about to do, in a few lines: the start-up summary, and the report of --check. */
#pragma once

#include "library/voice.h"
#include "run/simulation.h"

#include <stdio.h>

void describe_quality(FILE *stream, const mesh_quality *q);
void describe_model(FILE *stream, const model *m);

/* Two parts of that. */
void describe_steps(FILE *stream, const model *m, const lts_clusters *c, double started_share);
void describe_points(FILE *stream, const model *m);

/* Collective. The warnings, the model and the solver, in the log of rank 0. `report` is this rank's own. */
void describe_start(const voice *v, const model *m, solver_report report);

void describe_adjoint(FILE *stream, const run_plan *plan); /* Nothing for a forward run. */

void describe_figures(voice *v, const model *m); /* For seissolc_number. */
