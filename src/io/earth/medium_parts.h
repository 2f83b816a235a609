/* What the readers of tables and grids share. Private to the module. */
#pragma once

#include "earth/medium.h"

/* A column of a table, or a variable of a grid. */
typedef struct offer {
  const char *name, *unit;
  label label;
} offer;

/* Sets *out to the offer with this meaning, or to -1. A plain name goes before one with more to it, such as vs_error.
 */
status medium_choose(const medium *m, const offer *offers, int count, meaning wanted, int *out, error *err);

/* What turns an offer's numbers into SI: by the key `units`, or else by its own unit, or else `fallback`. */
status medium_unit(const medium *m, const offer *o, double fallback, double *out, error *err);

/* Makes components of the offers that the recipe wants, and gives the offer and the factor of each. `in_km` says that
 * the format has km/s and g/cm^3. */
typedef struct picks {
  int count, offer[QUANTITIES];
  double factor[QUANTITIES];
} picks;

status medium_pick(medium *m, const offer *offers, int count, bool in_km, const medium_site *site, picks *out,
                   error *err);

/* From a file's number to what the medium keeps. */
double medium_keep(const medium *m, const picks *p, int component, double value);

/* Sets where the third axis starts, from the key `datum` and from whether the file counts from the ground. */
void medium_set_datum(medium *m, bool below_ground);

/* The furthest down on the third axis that the site reaches. */
double medium_deepest(const medium *m, const medium_site *site);

material medium_at_node(const medium *m, int64_t node_index);

status medium_read_table(medium *m, const medium_site *site, warnings *doubts, error *err);
status medium_read_grid(medium *m, const medium_site *site, error *err);
status medium_check(medium *m, const medium_site *site, warnings *doubts, error *err);
