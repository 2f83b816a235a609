#include "mesh/quality.h"

#include "base/vector.h"
#include "mesh/geometry.h"

#include <math.h>

/* Qualities are summed as whole numbers of this unit, so that the order of the sum does not matter. */
static const double QUALITY_UNIT = 0x1p-30;

/* Also raises *cosine to that of the cell's smallest angle between faces. */
static double measure_cell(const mesh *m, local_index cell, double *cosine) {
  const cell_geometry g = mesh_cell_geometry(m, cell);
  double longest = 0;
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < i; j++) {
      const double edge = mesh_squared_edge(m, cell, i, j);
      const double between = -vector_dot(g.normal[i], g.normal[j]);
      if (between > *cosine) *cosine = between;
      if (edge > longest) longest = edge;
    }
  return g.inradius * sqrt(24 / longest); /* A regular tetrahedron's edge is sqrt(24) inradii. */
}

mesh_quality mesh_measure_quality(const comm *ranks, const mesh *slice, const padding *around) {
  mesh_quality q = {0};
  double worst = INFINITY, cosine = 0;
  int64_t sum = 0, cells = 0;
  for (local_index cell = 0; cell < slice->cell_count; cell++) {
    if (around != NULL && padding_holds(around, slice, cell)) continue;
    cells++;
    const double quality = measure_cell(slice, cell, &cosine);
    sum += llround(quality / QUALITY_UNIT);
    q.slivers += quality < SLIVER_QUALITY;
    if (quality >= worst) continue;
    worst = quality;
    mesh_cell_center(slice, cell, q.worst_at);
  }
  q.worst = comm_reduce_real(ranks, COMM_MIN, worst);
  comm_take_least(ranks, worst, comm_rank(ranks), q.worst_at, sizeof q.worst_at);
  q.slivers = comm_reduce_integer(ranks, COMM_SUM, q.slivers);
  cells = comm_reduce_integer(ranks, COMM_SUM, cells);
  q.mean = (double)comm_reduce_integer(ranks, COMM_SUM, sum) * QUALITY_UNIT / (double)cells;
  q.smallest_angle = acos(fmin(1, comm_reduce_real(ranks, COMM_MAX, cosine))) * 180 / M_PI;
  return q;
}
