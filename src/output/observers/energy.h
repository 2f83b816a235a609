/* energy.csv: the energy in solids and fluids, and the moment released, at some sync ticks. All is collective. */
#pragma once

#include "setup/model.h"
#include "solver/solver.h"

/* The simulated time between rows that the key `output.energy` asks for. Not collective. */
double energy_interval(const node *config, const model *m);

/* Refuses a file with fewer rows, and changes nothing. */
status energy_check(const comm *ranks, const char *directory, int64_t kept, error *err);

/* Makes the file, or, if `kept` is above 0, cuts it back to that many rows. */
status energy_start(const comm *ranks, const char *directory, int64_t kept, error *err);

/* Adds a row for the solver's tick. */
status energy_record(const model *m, solver *s, const char *directory, error *err);
