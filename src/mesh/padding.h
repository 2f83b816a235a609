/* The cells that the mesher puts around a user's box, so that its sides do not echo. */
#pragma once

#include "mesh/geometry.h"

/* A mesh without padding has all zeros. It is stored with its mesh, as this many doubles. */
typedef struct padding {
  bounds box;             /* The user's. It is endless on each side that has no padding. */
  double bottom;          /* Down to here, which may be under that box, the cells and the model are as in it. */
  double thickness;       /* The least, in m. */
  double period;          /* The shortest that the box resolves. */
  double path, clearance; /* The longest way from a source, and the least distance of its middle from a side. */
  double lasts;   /* The time in s before which no wave comes back that it was meant to absorb; it may be infinite. */
  double stretch; /* In a solid the cells grow, and the viscosity rises, over this many times the usual distance. */
} padding;

enum { PADDING_NUMBERS = sizeof(padding) / sizeof(double) };

static inline bool padding_exists(const padding *p) { return p->thickness > 0; }

static inline double padding_stretch(const padding *p, bool is_fluid) {
  return is_fluid || !padding_exists(p) ? 1 : p->stretch;
}

/* Moves a point to the nearest in the user's box, taken down to `bottom`. */
void padding_clamp(const padding *p, double position[3]);

/* From that to a point; and to the nearest within bounds, along the first two or all three axes. */
double padding_distance_to(const padding *p, const double position[3]);
double padding_distance(const padding *p, const bounds *to, int axes);

/* How far beyond the box a wave that runs along a side must be left alone, since that is within its Fresnel zone. */
double padding_margin(const padding *p, double wavelength, bool is_fluid);

/* Whether a cell lies wholly outside the user's box. */
bool padding_holds(const padding *p, const mesh *m, local_index cell);
