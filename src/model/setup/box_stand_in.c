/* A plan for a box that is too large to mesh on one rank rests on a sample of its cells. The rest of the input is then
 * checked on a coarse mesh of the same box. */
#include "setup/box_request.h"

#include "mesher/bricks.h"
#include "mesher/mesher.h"

#include <stdlib.h>

/* With more cells than this, a mesh and its partition take minutes and gigabytes. */
static const double MOST_MESHED = 5e6;

/* The coarse mesh has about so many cells, and at most so many columns of cubes. They may be flat. */
static const double COARSE_CELLS = 5e4, COARSE_COLUMNS = 4000, COARSE_ASPECT = 1000;

/* Its fault has about so many squares. */
static const double COARSE_SQUARES = 500;

static void coarsen(box_request *r) {
  layered_box *b = &r->box;
  const box_layer *first = b->layers;
  const double top = first->surface != NULL ? surface_height(first->surface, b->x[0], b->y[0]) : first->top;
  const double area = (b->x[1] - b->x[0]) * (b->y[1] - b->y[0]);
  const double size =
      fmax(cbrt(CELLS_PER_BRICK * area * (top - b->bottom) / COARSE_CELLS), sqrt(area / COARSE_COLUMNS));
  for (int i = 0; i < b->layer_count; i++) r->layers[i].cells = (fineness){.size = size};
  b->fault.size = fmax(b->fault.size, sqrt(b->fault.length * b->fault.width / COARSE_SQUARES));
  b->fault.grading = 1;
  for (int side = 0; side < BOX_SIDES; side++) b->padded[side] &= box_has_fault(b); /* A fault may need it. */
  b->region_count = 0;
  b->max_aspect = 0;
  if (!bricks_can_fill(b)) b->max_aspect = COARSE_ASPECT;
}

status box_stand_in(model *m, box_request *r, error *err) {
  model_meshing *meshing = &m->meshing;
  layered_box planned = r->box;
  planned.ranks = &(comm){.size = meshing->planned_parts, .node_size = 1}; /* For its limits alone. */
  const double most = meshing->most_meshed > 0 ? meshing->most_meshed : MOST_MESHED;
  const status st = mesher_sample(&planned, most, &meshing->sample, &meshing->sample_padding, err);
  if (st == OK && meshing->sample.total > most) {
    coarsen(r);
    return OK;
  }
  free(meshing->sample.cells);
  meshing->sample = (mesh_sample){0};
  return st;
}
