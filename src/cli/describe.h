/* What a run is about to do, in a few lines: the start-up summary, and the report of --check. */
#pragma once

#include "model/model.h"
#include "solver/solver.h"

#include <stdio.h>

void describe_warnings(const warnings *list); /* On standard error. */
void describe_quality(FILE *stream, const mesh_quality *q);
void describe_model(FILE *stream, const model *m);

/* `report` has the bytes of all ranks. Any warning goes to standard error. */
void describe_solver(FILE *stream, const solver_report *report);
