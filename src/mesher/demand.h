/* An estimate, before any cell is made, of how much of each layer wants cells of which size. */
#pragma once

#include "mesher/strata.h"

/* Sizes fall by this many bins for each halving, from the length of the box on. */
enum { BINS_PER_HALVING = 12, DEMAND_BINS = 19 * BINS_PER_HALVING };

typedef struct layer_demand {
  double volume[DEMAND_BINS];
  double size[DEMAND_BINS]; /* The smallest that was put in each bin. */
  double finest;            /* The smallest size that the layer or a region asks for anywhere in it. */
  double widest, coarsest;  /* The largest size that the layer itself allows, on flat ground and under its own top. */

  /* For padding, the most in the layer: the speed, and the period and length of the shortest wave that it resolves. */
  double fastest, period, wavelength;
} layer_demand;

/* Fills one zeroed `out` for each layer. Refuses a region that misses the box, and what would be too many or too small
 * cells. Gives an estimate of their number from below. */
status demand_estimate(const strata *s, layer_demand *out, double *total, error *err);

/* Both take the layer to be flat. */
bounds demand_layer_bounds(const strata *s, int layer);
double demand_size_at(const strata *s, int layer, fineness cells, const double position[3]);

/* Refuses a mesh of at least this many cells, if that is too many. */
status demand_check_cells(const layered_box *b, double cells, error *err);
