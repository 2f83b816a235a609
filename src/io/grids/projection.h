/* A map projection between longitude and latitude, in degrees on WGS 84, and x and y, in metres. PROJ does the work,
 * with its network access off. Several threads may map points at once, but they take turns. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

typedef struct projection projection;

enum { PROJECTION_MAX_TEXT = 16384 };

/* `crs` is anything that PROJ takes for a projected system, and `origin` the longitude and latitude that become
 * (0, 0). Either may be NULL: an origin alone gives a transverse Mercator projection around it. Only a stored run may
 * have a mirrored one. */
status projection_create(const char *crs, const double origin[2], bool may_be_mirrored, projection **out, error *err);

/* For the system that a file declares. It may be one of longitude and latitude, whose x and y are then those. *out is
 * NULL for a local system, which has no place on the Earth. */
status projection_of_grid(const char *crs, projection **out, error *err);

/* These two return false for a point that the projection cannot map. Longitudes may run to 360 going in, and are
 * within 180 of 0 coming out. */
bool projection_forward(const projection *p, double longitude, double latitude, double xy[2]);
bool projection_inverse(const projection *p, double x, double y, double longitude_latitude[2]);

/* The meridian convergence in degrees: the angle clockwise from true north to the y axis. An azimuth or a strike from
 * the y axis is the true one minus this. NaN where the projection fails. */
double projection_convergence(const projection *p, double longitude, double latitude);

/* The map's length over the true one at a point, along x or y, whichever is further from 1. NaN where
 * the projection fails. */
double projection_scale(const projection *p, double x, double y);

/* The metres in the unit of length that files in this system have, or 0 for degrees. */
double projection_unit(const projection *p);

/* Whether two systems are one projection of one ellipsoid, near a point of the first. Files often name no more than
 * that. If so, `origin` is set to the other's x and y, in m, of the first's (0, 0). */
bool projection_is_alike(const projection *p, const projection *other, const double xy[2], double origin[2]);

/* The metres in the unit of a vertical system of EPSG's: negative for a depth, and 1 if it is not known. */
double projection_height_unit(int code);

/* Puts a projected system on the datum of a geographic one of EPSG's, if PROJ knows both. */
void projection_set_datum(char crs[PROJECTION_MAX_TEXT], int code);

/* What a file needs to state a projected system. */
enum { PROJECTION_MAX_PARAMETERS = 12 };
typedef struct projection_facts {
  char wkt[PROJECTION_MAX_TEXT];
  double metres, origin[2];                     /* Its unit of length, and the model's (0, 0) in it, both in m. */
  double semi_axes[2], prime_meridian;          /* In m, and in degrees. */
  int method, codes[PROJECTION_MAX_PARAMETERS]; /* EPSG's, of the projection and its parameters, or 0. */
  double values[PROJECTION_MAX_PARAMETERS];     /* In degrees, or in that unit. */
} projection_facts;

status projection_describe(const projection *p, projection_facts *out, error *err);
double projection_parameter(const projection_facts *f, int code); /* 0 if it has none such. */

void projection_destroy(projection *p); /* Accepts NULL. */
