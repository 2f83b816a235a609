/* The limit of `end_time: auto`. All is collective, unless it says otherwise. */
#pragma once

#include "setup/model.h"

/* Sets the clock's `crossing`, once the slices' cells have their materials. */
status model_time_crossing(const mesh *cells, model *m, error *err);

/* Not collective. The duration that the time steps are chosen for. */
double model_least_duration(const model *m);

/* Not collective. Once the sources are on the solver's clock. */
void model_settle_end(model *m);

/* Not collective. Ends the run at this t. */
void model_end_at(model *m, double time);
