/* The keys whose values may vary in space, and the key `prestress`. Nothing here is collective. A table or a
 * grid needs `whole.box`. */
#pragma once

#include "earth/value_files.h"

typedef struct model model;

/* What has been parsed or read so far. */
typedef struct model_values {
  value_files files;
  struct kept_set *first;
} model_values;

/* The values of a VALUE key at points. `group` is a cell's group or a fault's tag, for easi. Refuses NaN, with the
 * key's line and the place; infinity passes. What it has parsed or read is kept in the model, so it may be called many
 * times, from one thread. It uses threads itself. */
status model_value(model *m, const node *given, int32_t group, int64_t count, const double (*positions)[3],
                   double *values, error *err);

/* The top-level key `prestress`, as xx yy zz xy yz xz; zeros without it. Refuses infinity too. */
status model_prestress(const node *config, model *m, int32_t group, int64_t count, const double (*positions)[3],
                       double (*stress)[6], error *err);

/* Comes before the materials. Warns of a `prestress` that loads nothing. */
void model_begin_values(const node *config, model *m);

void model_values_free(model_values *values);
