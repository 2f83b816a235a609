/* An isotropic material that may vary in space: constants, a 1-D table, a 3-D grid, or computed. Its moduli are those
 * at the reference frequency. */
#pragma once

#include "earth/field_data.h"
#include "earth/material_relations.h"
#include "text/warnings.h"

/* What a medium must know of the model. */
typedef struct medium_site {
  const projection *map;
  rectangle box;
  double bottom, top; /* No cell lies above `top`. */
  double further;     /* A table is kept this far below the bottom. */
  bool attenuates;    /* If not, a file's Q is left out, unless the material's keys have one too. */
  bool may_be_scaled; /* See material_judge. */
  bool as_version1;
  struct value_files *files;
} medium_site;

typedef struct medium {
  const node *keys;
  const char *path; /* Of the table or the grid, or NULL. */
  bool is_netcdf;
  bool is_one_value; /* It is no material: see medium_read_one_value. */
  bool as_version1;  /* Its file is read so: see version1.h. */
  bool fluid;        /* Throughout. */
  bool unused_q;     /* The file has a Q that the run does not use. */
  material_relations relations;

  field_data data;      /* Has what is not constant, and Q as 1 / Q. */
  double levels[2];     /* The first and the last of all the file's places on the third axis. */
  bool has_length_unit; /* The file gives theirs. */
  bool has_direction;   /* An attribute or a key says which way it runs, and not just a name. */
  meaning components[MATERIAL_PROPERTIES];

  /* Of a table. */
  int64_t *lines;             /* Each node's line in its file. */
  struct table_block *blocks; /* See average.c. */

  /* Of a grid. */
  bool beyond_edges, across_gaps; /* The keys `outside` and `missing` are `nearest`. */

  /* Of a computed one. */
  struct value_set *values;
  medium_site site;
} medium;

/* Reads one item of `materials`, and as much of its file, at `path`, as the site needs. Refuses what is incomplete or
 * unphysical. Borrows `keys`, `path` and the site's map. Release `out` after a failure too. */
status medium_read(const node *keys, const char *path, const medium_site *site, medium *out, warnings *notes,
                   error *err);

/* The same for the table or the grid of any one value, which is then `data` alone. Its depths count from the datum. */
status medium_read_one_value(const node *keys, const char *path, const medium_site *site, medium *out, warnings *notes,
                             error *err);

/* The first key that makes a material a computed one, or NULL. */
const node *medium_first_field(const node *keys);

/* Of a computed medium, which has no medium_field and no medium_sample. Refuses what is unphysical. Safe for threads.
 */
status medium_compute(const medium *m, int32_t group, const double position[3], material *out, error *err);

/* Whether it is a fluid throughout. A computed one is sampled all over the site to tell. */
bool medium_is_fluid_in(const medium *m, int32_t group);

/* A material as the values of a field. */
enum { VALUE_RHO, VALUE_LAMBDA, VALUE_MU, VALUE_QP, VALUE_QS, MATERIAL_VALUES };
void material_to_values(const material *stuff, double values[MATERIAL_VALUES]);
material material_of_values(const double values[MATERIAL_VALUES]); /* It has no stiffness. */

/* Its data, completed by its relations. Positions are those of field_data_position. Borrows the medium. */
field medium_field(const medium *m);

/* At a place from field_data_locate. Continues the nearest values where there are none, and then returns false. */
bool medium_sample(const medium *m, const double place[3], material *out);

void medium_free(medium *m); /* Accepts a zeroed medium. */
