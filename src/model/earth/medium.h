/* An isotropic material that may vary in space: constants, a 1-D table or a 3-D grid. Its moduli are those at the
 * reference frequency. */
#pragma once

#include "earth/material_relations.h"
#include "grids/frame.h"
#include "grids/grid.h"
#include "text/warnings.h"

typedef enum medium_kind { MEDIUM_UNIFORM, MEDIUM_TABLE, MEDIUM_GRID } medium_kind;

typedef struct medium {
  const node *keys;
  const char *path; /* Of the table or the grid, or NULL. */
  medium_kind kind;
  bool is_netcdf;
  bool as_version1; /* Its file is read so: see version1.h. */
  bool fluid;       /* Throughout. */
  bool unused_q;    /* The file has a Q that the run does not use. */
  material_relations relations;

  /* The third axis runs down, in m: from the ground, or else from the height `datum`. Q is kept as 1 / Q. */
  grid nodes;
  double datum;
  double levels[2];     /* The first and the last of all the file's places on that axis. */
  bool has_length_unit; /* The file gives theirs. */
  bool has_direction;   /* An attribute or a key says which way it runs, and not just a name. */
  bool below_ground;
  meaning components[QUANTITIES];

  /* Of a table. */
  int64_t *lines;             /* Each node's line in its file. */
  struct table_block *blocks; /* See average.c. */

  /* Of a grid. */
  frame frame;
  bool beyond_edges, across_gaps; /* The keys `outside` and `missing` are `nearest`. */
} medium;

/* What a medium must know of the model. */
typedef struct medium_site {
  const projection *map;
  rectangle box;
  double bottom, top; /* No cell lies above `top`. */
  double further;     /* A table is kept this far below the bottom. */
  bool attenuates;    /* If not, a file's Q is left out, unless the material's keys have one too. */
  bool may_be_scaled; /* See material_judge. */
  bool as_version1;
} medium_site;

/* Reads one item of `materials`, and as much of its file, at `path`, as the site needs. Refuses what is incomplete or
 * unphysical. Borrows `keys`, `path` and the site's map. Release `out` after a failure too. */
status medium_read(const node *keys, const char *path, const medium_site *site, medium *out, warnings *notes,
                   error *err);

/* The place on the medium's axes of a point that is `depth` below the ground. For one thread at a time. */
void medium_locate(const medium *m, const double position[3], double depth, double place[3]);

/* Continues the nearest values where there are none, and then returns false. */
bool medium_sample(const medium *m, const double place[3], material *out);

void medium_free(medium *m); /* Accepts a zeroed medium. */
