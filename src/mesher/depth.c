#include "mesher/depth.h"

#include "mesher/fineness.h"

#include <math.h>

/* An echo counts from this share of the direct wave. */
static const double NOTABLE = 0.015;

/* In wavelengths: the room under a jump, and the step in which the model is read. */
static const double ROOM = 0.75, STEP = 0.125;

enum { MOST_STEPS = 100000 };

static double reflected_share(const box_material *a, const box_material *b) {
  const double density = log(a->density / b->density);
  return fmax(fabs(density + log(a->slowest / b->slowest)), fabs(density + log(a->fastest / b->fastest))) / 2;
}

/* Whether a ray that turns where the speed is so many times higher comes up again within a distance. */
static bool turns_within(double ratio, double down_and_up, double distance) {
  return ratio > 1 && down_and_up < distance * sqrt(ratio * ratio - 1);
}

double depth_needed(const strata *s) {
  const layered_box *b = s->box;
  if (!b->padded[BOX_BOTTOM]) return b->bottom;
  const int last = b->layer_count - 1;
  const box_layer *layer = &b->layers[last];
  const box_levels *levels = &layer->levels;
  const double ground = s->extents[s->ground].mean;
  const double across = hypot(b->x[1] - b->x[0], b->y[1] - b->y[0]);
  const double source = b->sources.low[2] <= b->sources.high[2] ? b->sources.low[2] : b->bottom;
  const double datum = levels->below_ground ? ground : levels->datum;
  const double end = levels->count < 2 ? INFINITY : datum - levels->down[levels->count - 1];
  const box_material at_bottom = strata_material(s, last, b->bottom);
  double z = s->extents[last].lowest, time = 0, bottom = b->bottom;
  box_material above = strata_material(s, last, z);
  double wavelength = fineness_wavelength(b, layer->cells, above.slowest);
  if (last > 0 || boundary_is_free(b->sides[BOX_TOP])) bottom = fmin(bottom, z - ROOM * wavelength);
  for (int i = 0; i < MOST_STEPS && z >= end && (b->duration == 0 || time < b->duration); i++) {
    z -= STEP * wavelength;
    time += ((z < source) + (z < b->bottom)) * STEP * wavelength / above.fastest; /* Down, and back to the box. */
    const box_material here = strata_material(s, last, z);
    wavelength = fineness_wavelength(b, layer->cells, here.slowest);
    const double down_and_up = fabs(source - z) + fabs(ground - z);
    const double direct = hypot(across, ground - source);
    if (reflected_share(&above, &here) * direct >= NOTABLE * hypot(across, down_and_up))
      bottom = fmin(bottom, z - ROOM * wavelength);
    const double ratio = fmax(here.slowest / at_bottom.slowest, here.fastest / at_bottom.fastest);
    if (here.fastest > above.fastest && turns_within(ratio, down_and_up, across)) bottom = fmin(bottom, z);
    above = here;
  }
  return bottom;
}
