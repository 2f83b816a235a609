/* Where the layers of a box lie, over each point of the map.
 *
 * Tops that cross or touch are refused, unless the upper layer has a `min_thickness`. Then the lower top wins, as land
 * does over the sea. The mesh keeps a *sheet* of cells for the upper layer everywhere, at least that thick, and where
 * the layer is thinner the sheet reaches into the next. Each cell belongs to the layer that its centre is in.
 *
 * A layer may be *split* into several sheets at its levels. A level that would leave its layer runs along inside it. */
#pragma once

#include "mesher/layered_box.h"

/* The heights for one layer. A column is an array of these, with one more for the box's bottom. */
typedef struct stratum {
  double top, sheet_top;
} stratum;

/* What a scan of the whole map finds for one layer. The bottom has one too, without a thickness. */
typedef struct layer_extent {
  double lowest, highest, mean;    /* Of its top. */
  double thickest, mean_thickness; /* Of its sheet. */
} layer_extent;

/* What a layer of a split box is in the given one. */
typedef struct split {
  int layer;
  double down;  /* The level that is its top, unless it is the layer's first. */
  double least; /* The thickness that all of that layer's sheets keep, where it has the room. */
  bool is_jump; /* Its top is where the material jumps, and does not just change steadily. */
} split;

typedef struct strata {
  const layered_box *box;
  const struct strata *given; /* NULL, or those that these are split from. */
  const split *splits;
  bool is_flat;
  int ground; /* The layer whose top is the ground. */
  layer_extent *extents;
} strata;

/* Borrows the box. Release `out` with strata_free, after a failure too. */
status strata_measure(const layered_box *b, strata *out, error *err);

/* The same for a box that has the given one's layers, with one copy for each split. Borrows all three. */
status strata_measure_split(const layered_box *b, const strata *given, const split *splits, strata *out, error *err);

/* Fills the column at a point of the map, or refuses a layer that has no room there. */
status strata_column(const strata *s, double x, double y, stratum *column, error *err);

/* Of a layer, at a height in the middle of the map. */
box_material strata_material(const strata *s, int layer, double z);

void strata_free(strata *s);
