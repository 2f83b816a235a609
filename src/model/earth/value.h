/* Numbers that may vary in space, as keys give them: constants, formulas, tables, grids and parameters of easi files.
 */
#pragma once

#include "earth/medium.h"
#include "earth/value_files.h"

enum { MOST_VALUES = MATERIAL_PROPERTIES };

/* Values that are asked for together, so that an easi file is walked once for all. */
typedef struct value_set value_set;

typedef struct value_source {
  const node *given;     /* A VALUE key, or else a map with the keys `easi` and `axes`, */
  const char *parameter; /* and then this is that file's parameter. */
} value_source;

/* Borrows the nodes and the site's files and map. Destroy *out after a failure too. */
status values_read(const value_source *sources, int count, const medium_site *site, value_set **out, warnings *notes,
                   error *err);

/* `group` is a cell's group or a fault's tag. Refuses NaN, at the key's line. Safe for threads. */
status values_at(const value_set *set, int32_t group, const double position[3], double *out, error *err);

void values_destroy(value_set *set); /* Accepts NULL. */

/* Whether the easi file that a key names gives a parameter anywhere. */
status values_easi_supplies(value_files *files, const node *name, const char *parameter, bool *out, error *err);
