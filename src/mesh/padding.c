#include "mesh/padding.h"

#include "base/numbers.h"

static double low_end(const padding *p, int axis) { return axis == 2 ? p->bottom : p->box.low[axis]; }

void padding_clamp(const padding *p, double position[3]) {
  for (int d = 0; d < 3 && padding_exists(p); d++) position[d] = clamp_real(position[d], low_end(p, d), p->box.high[d]);
}

double padding_distance(const padding *p, const bounds *to, int axes) {
  double sum = 0;
  for (int d = 0; d < axes && padding_exists(p); d++) {
    const double gap = fmax(low_end(p, d) - to->high[d], to->low[d] - p->box.high[d]);
    if (gap > 0) sum += gap * gap;
  }
  return sqrt(sum);
}

double padding_distance_to(const padding *p, const double position[3]) {
  return padding_distance(p, &(bounds){{POINT_VALUES(position)}, {POINT_VALUES(position)}}, 3);
}

/* Fitted to paths of 3 to 20 wavelengths. The damping sets in gently, which makes up for the second term. A wider
 * margin keeps the echo of trapped waves from grazing. */
double padding_margin(const padding *p, double wavelength, bool is_fluid) {
  static const double wider_if_stretched = 1.7;
  const double zone = fmax(0.4 * wavelength, 1.6 * sqrt(wavelength * p->path) - 3 * wavelength);
  return fmax(0, (padding_stretch(p, is_fluid) > 1 ? wider_if_stretched : 1) * zone - p->clearance);
}

bool padding_holds(const padding *p, const mesh *m, local_index cell) {
  if (!padding_exists(p)) return false;
  const bounds around = mesh_cell_bounds(m, cell);
  return !bounds_reach_into(&around, &p->box);
}
