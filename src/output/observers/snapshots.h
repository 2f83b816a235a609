/* A series of snapshots. NAME/mesh.h5 has the grid, NAME/000000.h5 and so on one time each, and NAME.xdmf lists them.
 * A file is never changed, only replaced whole, and the list names none that is not there.
 *
 * What returns a status is collective. */
#pragma once

#include "setup/model.h"

typedef struct series series;

/* `keys` is the config's `volume` or `surface`, whose key is the series' name. Borrows all, and touches no file. Call
 * series_destroy after a failure too. */
status series_create(const node *keys, model *m, const char *directory, series **out, error *err);

point_sampler series_sampler(const series *s); /* It points into the series. */
double series_bytes(const series *s);

/* The first refuses a folder that lacks one of the first snapshots. The second keeps those, and removes the others. */
status series_check(const series *s, int64_t kept, error *err);
status series_start(series *s, int64_t kept, error *err);

/* Waits for the snapshot before, and begins to write this one. `values` is as a sample_sink gets them. */
status series_write(series *s, int64_t sample, const float *values, error *err);

/* Gives that snapshot its name, if all ranks have written it. */
status series_poll(series *s, error *err);

/* Waits for that, and brings the list up to date. */
status series_flush(series *s, error *err);

void series_destroy(series *s); /* Accepts NULL. */
