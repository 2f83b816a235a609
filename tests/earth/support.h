/* Elevations, media and models from a few words of YAML, in a scratch directory. What they return lives until the
 * next call. */
#pragma once

#include "../support/scratch.h"

#include "earth/average.h"
#include "earth/elevation.h"
#include "setup/model.h"

#include <math.h>

#define EarthSuite(name) TestSuite(name, .init = scratch_enter, .fini = support_leave)
void support_leave(void);

/* The last refusal, or else the first warning. */
const char *message(void);

/* Of the grid that `top` names, as in a layer, for a box {west, east, south, north}. `more` has further lines of the
 * config. The functions below give NULL for a refusal. */
const field *open_elevation(const char *top, const double box[4], const char *more);
double elevation_at(const field *height, double x, double y);

/* From the keys of one material, for a site that is `half_width` around the origin and 200 km deep. */
const medium *open_medium(const char *keys, double half_width, const char *more);

/* A box 2 km wide and 2 km deep with these layers and materials. */
const model *load_model(const char *layers, const char *materials, const char *more);

/* The same box as one layer of 48 cells, whose materials are in a file with a row for each. */
const model *load_cell_file(const char *path);

/* Of a whole config. */
const model *load_config(const char *text);

const model *load_mesh_file(const char *path, const char *materials);

typedef struct speeds {
  double rho, vp, vs, qp, qs;
} speeds;

speeds speeds_of(const material *m);

/* At a point under flat ground at z = 0. */
speeds sample_at(const medium *m, double x, double y, double z);

/* At a longitude and a latitude, by the last config's projection. */
void project(double longitude, double latitude, double xy[2]);

#define expect_refusal(result, part)                                                                                   \
  do {                                                                                                                 \
    cr_expect_null((result), "%s was not refused", #result);                                                           \
    expect_contains(message(), (part));                                                                                \
  } while (0)

#define ATTENUATION "attenuation: {band: [0.1, 10], reference_frequency: 1}\n"
