#include "mesher/thin_sheets.h"

#include "mesh/resolution.h"

#include <math.h>

/* A sheet is even if it is nowhere thicker than this times its mean. */
static const double EVEN = 1.5;

enum { STEPS = 32 };

static double speed_at(const strata *s, double z) {
  int layer = 0;
  while (layer + 1 < s->box->layer_count && z <= s->extents[layer + 1].mean) layer++;
  return strata_material(s, layer, z).slowest;
}

/* How far a wave gets in a time from a sheet's two faces: upwards if it `rises` and has the room, and else downwards.
 */
static double reach_from(const strata *s, int layer, double time, bool rises) {
  double up = s->extents[layer].mean;
  double down = s->extents[layer + 1].mean;
  const double thickness = up - down;
  const double nudge = thickness / STEPS;
  for (int i = 0; i < STEPS; i++) {
    if (rises && up < s->extents[0].mean) {
      up = fmin(up + speed_at(s, up + nudge) * time / STEPS, s->extents[0].mean);
    } else {
      down -= speed_at(s, down - nudge) * time / STEPS;
    }
  }
  return up - down - thickness;
}

bool thin_sheets_are_even(const strata *s) {
  for (int i = 0; i < s->box->layer_count; i++) {
    const box_levels *levels = &s->box->layers[i].levels;
    if (levels->count > 0 && !levels->is_table) return false;
    const bool is_outer = i + 1 == s->box->layer_count || (i == 0 && s->box->padded[BOX_TOP]);
    if (!is_outer && s->extents[i].thickest > EVEN * s->extents[i].mean_thickness) return false;
  }
  return true;
}

void thin_sheets_widen(const strata *s, box_layer *layers) {
  const layered_box *b = s->box;
  if (!box_is_padded(b) || !thin_sheets_are_even(s)) return;
  for (int i = b->padded[BOX_TOP]; i + 1 < b->layer_count; i++) {
    if (layers[i].cells.frequency == 0) continue;
    const layer_extent *e = &s->extents[i];
    const double window = fmin(0.25, resolution_edge(b->order, 0) / 2) / layers[i].cells.frequency;
    const double own = strata_material(s, i, e->mean - e->mean_thickness / 2).slowest;
    const double rest = window - e->thickest / own;
    if (rest < window / 2) continue;
    const double mean = (e->thickest + fmin(reach_from(s, i, rest, false), reach_from(s, i, rest, true))) / window;
    layers[i].cells.frequency *= fmin(1, own / mean);
  }
}
