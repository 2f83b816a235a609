#include "mesher/fineness.h"

#include "mesh/resolution.h"

#include <math.h>

/* A cell in the padding resolves waves that are longer than those in the box by this many times its distance. It
 * damps the others. At 1.5 their echo is a fifth stronger. */
static const double LENGTHENING = 1;

/* A cell has one material and flat faces. So it shrinks until its spread and its sag are these shares of a wavelength.
 * An edge that is under the third share is left as it is. */
static const double MOST_SPREAD = 0.07, MOST_SAG = 0.01, LEAST_EDGE = 0.3;

static double diagonal_of(const layered_box *b) {
  const double height = b->layers[0].surface ? 0 : b->layers[0].top - b->bottom;
  return hypot(hypot(b->x[1] - b->x[0], b->y[1] - b->y[0]), height);
}

double fineness_path(const layered_box *b, double frequency, double speed) {
  const double crossing = diagonal_of(b) / speed;
  return frequency * (b->duration > 0 ? fmin(crossing, b->duration) : crossing);
}

double fineness_size(const layered_box *b, fineness cells, double speed) {
  const double size = cells.size > 0 ? cells.size : INFINITY;
  if (cells.frequency == 0) return size;
  if (!box_has_bcc_cells(b)) return fmin(size, speed / (cells.frequency * b->kuhn_sizes_per_wavelength));
  const double edge = resolution_edge(b->order, fineness_path(b, cells.frequency, speed)) * speed / cells.frequency;
  return fmin(size, edge / M_SQRT2);
}

/* Both measures fall as the square of the size. */
double fineness_for_detail(double size, double wavelength, double spread, double sag) {
  const double excess = fmax(spread / MOST_SPREAD, sag / MOST_SAG) / wavelength;
  return excess > 0 ? fmax(LEAST_EDGE * wavelength / M_SQRT2, size / sqrt(excess)) : INFINITY;
}

double fineness_wavelength(const layered_box *b, fineness cells, double speed) {
  const double by_size = cells.size > 0 ? M_SQRT2 * cells.size / resolution_edge(b->order, 0) : INFINITY;
  return cells.frequency > 0 ? fmin(by_size, speed / cells.frequency) : by_size;
}

/* At a low order that rule takes a million cells, however few the box has. So cells that only have a size grow fast
 * enough to double within half the box's width, though no faster than at order 4. */
double fineness_growth(const layered_box *b, fineness cells) {
  const double own = resolution_edge(b->order, 0);
  if (cells.frequency > 0) return LENGTHENING * own / M_SQRT2;
  const double width = sqrt((b->x[1] - b->x[0]) * (b->y[1] - b->y[0]));
  return LENGTHENING * fmax(own, fmin(resolution_edge(4, 0), 2 * M_SQRT2 * cells.size / width)) / M_SQRT2;
}
