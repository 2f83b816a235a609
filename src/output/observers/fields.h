/* Snapshots of the volume and of surfaces, and maps of peak motion: the keys `volume`, `surface` and `maps` of
 * `output`. No file depends on the number of ranks, and each appears whole or not at all, so a kill damages nothing.
 *
 * What returns a status is collective, and fails on every rank or on none. */
#pragma once

#include "motion/motion.h"

typedef struct fields fields;

/* Chooses the cells and sides, and fills in the surveys and the watched sides of m->problem, which then last as long
 * as *out. Borrows `m` and `directory`. May add to the model's warnings. Touches no file. */
status fields_create(const node *config, model *m, const char *directory, fields **out, error *err);

/* About how much disk all ranks' fields take. */
double fields_bytes(const fields *f);

/* Lets the samplers hand over their values, and adds the time of writing to *seconds. */
void fields_attach(fields *f, double *seconds);

/* Refuses to go on from a tick unless all snapshots before its time are there. Changes nothing. */
status fields_check(const fields *f, int64_t tick, error *err);

/* Before the first step, once the folder exists. `tick` is 0, or the one from which a run goes on: snapshots from its
 * time on are then removed. */
status fields_start(fields *f, int64_t tick, error *err);

/* Snapshots are written while the run goes on. This publishes those that are whole, and waits for none. */
status fields_poll(fields *f, error *err);

/* Waits for them, and brings their lists up to date. Call it before each checkpoint, and after a failure. */
status fields_flush(fields *f, error *err);

/* The same, and writes the maps as they are at the solver's tick, which must be a sync tick. Call it when a run ends,
 * or stops to go on later. `moving_share` is as maps_write gives it, or NAN without maps. */
status fields_finish(fields *f, solver *s, const motion_left *left, double *moving_share, error *err);

void fields_destroy(fields *f); /* Accepts NULL. */
