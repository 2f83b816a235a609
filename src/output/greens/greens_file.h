/* greens.h5: the strain at each focus (setup/foci.h) from a force along x, y and z at each station.
 * docs/catalogues.md has its layout. */
#pragma once

#include "base/stress.h"
#include "setup/foci.h"
#include "text/path.h"

#define GREENS_FILE "greens.h5"
enum { GREENS_VERSION = 1, GREENS_ROWS = 3 * STRESSES };

/* Of each force, in N s. It keeps strains and stresses well inside the range of a float. */
static const double GREENS_IMPULSE = 1e15;

/* What each run leaves for it: the dataset `strain` [sample][focus][STRESSES], which is the stress times the unrelaxed
 * compliance. */
#define GREENS_RUN_FILE "reciprocal.h5"

/* The columns of `rock`. The moduli are at the reference frequency, and all are NAN outside the mesh. */
enum { ROCK_GROUP, ROCK_RHO, ROCK_LAMBDA, ROCK_MU, ROCK_ANISOTROPIC, ROCK_COLUMNS };

double greens_file_bytes(const model_foci *p);

/* Gives the folder of the run for the force along axis d at station s, whose number is 3 s + d. */
typedef struct greens_runs {
  file_path (*folder)(const void *context, int64_t run);
  const void *context;
} greens_runs;

/* Collective over `ranks`, each of which has the same foci in its `basis`. The file is on the disk when it returns.
 */
status greens_file_write(const comm *ranks, const node *config, const model *basis, greens_runs runs,
                         const char *directory, error *err);
