/* Maps of the peaks on the ground, and of the pressure just above it: maps.h5, and maps.xdmf for ParaView.
 *
 * What returns a status is collective. */
#pragma once

#include "motion/motion.h"
#include "submesh/selection.h"

typedef struct maps maps;

/* `keys` is the config's `maps`. Borrows all, and touches no file. Call maps_destroy after a failure too. */
status maps_create(const node *keys, const model *m, const char *directory, maps **out, error *err);

/* The sides that the solver must watch. */
const selection *maps_watched(const maps *p);

double maps_bytes(const maps *p);

/* With the solver's peaks so far. `moving_share` is that of the area whose motion has not died down. Does nothing if
 * the mesh has no ground. */
status maps_write(const maps *p, solver *s, const motion_left *left, double *moving_share, error *err);

void maps_destroy(maps *p); /* Accepts NULL. */
