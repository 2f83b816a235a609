/* Peaks of the motion on chosen sides: the term of kernels/peak_motion.tg, which keeps them at every step. */
#pragma once

#include "solver/solver.h"

/* Its data. The sides rise. */
typedef struct peak_sides {
  int64_t count;
  const local_index *sides;
} peak_sides;

extern const term peak_motion_term;

const peak_sides *problem_peak_sides(const problem *p); /* None, if it does not use the term. */

/* How many sides of the same cell come before side i of the list. */
int peak_sides_earlier(const peak_sides *chosen, int64_t i);

/* Once the term is planned: the record of one of its sides in the kernels' pools. */
int32_t peak_motion_record(const struct domain *d, local_index side);

/* Each is the largest length of a vector, or the largest size of a number. A fluid has only the last, and a solid only
 * the others. What it lacks is 0. */
typedef enum peak_kind {
  PEAK_VELOCITY,
  PEAK_HORIZONTAL_VELOCITY,
  PEAK_VERTICAL_VELOCITY,
  PEAK_ACCELERATION,
  PEAK_DISPLACEMENT,
  PEAK_PRESSURE,
  PEAKS
} peak_kind;

/* A side's edges are cut into this many parts, by the run's highest order, which makes its square of triangles. Peaks
 * are kept at their centres. */
static inline int peaks_divisions(int order) { return order < 5 ? 2 : 3; }
static inline int peaks_points(int order) { return peaks_divisions(order) * peaks_divisions(order); }
enum { MAX_PEAK_POINTS = 9 };

/* The corners of one of those triangles, as weights of the side's vertices in the order of mesh_side_vertices. */
void peaks_triangle(int order, int point, double corners[3][3]);

/* From the host's copy: the velocity at a point of one of its sides, when the cell's last step began. */
void peak_motion_last_velocity(const struct domain *d, local_index side, int point, double velocity[3]);

/* Collective, at a sync tick. `peaks` is [side][point][PEAKS]. */
status peak_motion_read(solver *s, double *peaks, error *err);
