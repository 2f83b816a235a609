/* Where the layers of a box lie, over each point of the map.
 *
 * Tops that cross or touch are refused, unless the upper layer has a `min_thickness`. Then the lower top wins, as land
 * does over the sea. The mesh keeps a *sheet* of cells for the upper layer everywhere, at least that thick, and where
 * the layer is thinner the sheet reaches into the next. Each cell belongs to the layer that its centre is in. */
#pragma once

#include "mesher/layered_box.h"

/* The heights for one layer. A column is an array of these, with one more for the box's bottom. */
typedef struct stratum {
  double top, sheet_top;
} stratum;

/* What a survey of the whole map finds for one layer. The bottom has one too, without a thickness. */
typedef struct layer_extent {
  double lowest, highest, mean;    /* Of its top. */
  double thickest, mean_thickness; /* Of its sheet. */
} layer_extent;

typedef struct strata {
  const layered_box *box;
  bool is_flat;
  int ground; /* The layer whose top is the ground. */
  layer_extent *extents;
} strata;

/* Borrows the box. Release `out` with strata_free, after a failure too. */
status strata_survey(const layered_box *b, strata *out, error *err);

/* Fills the column at a point of the map, or refuses a layer that has no room there. */
status strata_column(const strata *s, double x, double y, stratum *column, error *err);

void strata_free(strata *s);
