#include "mesher/mesher.h"

#include "mesh/build.h"
#include "mesher/bricks.h"
#include "mesher/demand.h"
#include "mesher/graded.h"
#include "mesher/sampling.h"

#include <math.h>

/* Graded cells take shorter steps than bricks, so they must be this many times fewer to be worth it. */
static const double LEAST_SAVING = 2;

static bool rises(double low, double high) { return low < high && isfinite(high - low); }

/* Tops that are surfaces are checked where they are read. */
static status check_layer(const layered_box *b, int i, error *err) {
  const box_layer *layer = &b->layers[i];
  if (!rises(0, layer->cells.size) && !(layer->cells.size == 0 && layer->cells.frequency > 0))
    return fail(err, BAD_INPUT, "layer %d has size %g; give a length above 0", i + 1, layer->cells.size);
  const bool is_last = i + 1 == b->layer_count;
  if (layer->surface || (!is_last && layer[1].surface)) return OK;
  const double below = is_last ? b->bottom : layer[1].top;
  if (rises(below, layer->top)) return OK;
  return fail(err, BAD_INPUT,
              "the top of layer %d, %.10g, is not above %s, %.10g; list layers from the top down, with z up", i + 1,
              layer->top, is_last ? "the bottom" : "that of the next", below);
}

static status check_box(const layered_box *b, error *err) {
  for (int axis = 0; axis < 2; axis++) {
    const double *range = box_span(b, axis);
    if (!rises(range[0], range[1]))
      return fail(err, BAD_INPUT, "the box's %c runs from %.10g to %.10g; give two finite numbers, the lower first",
                  "xy"[axis], range[0], range[1]);
  }
  if (b->layer_count < 1) return fail(err, BAD_INPUT, "the box has no layers; give at least one");
  TRY(box_check_sides(b->sides, err));
  for (int i = 0; i < b->layer_count; i++) TRY(check_layer(b, i, err));
  return OK;
}

static status check_gradable(const layered_box *b, error *err) {
  if (b->layer_count > BOX_MAX_LAYERS)
    return fail(err, BAD_INPUT, "%d layers are more than the limit of %d; give gradients as a table in materials",
                b->layer_count, BOX_MAX_LAYERS);
  if (b->region_count > BOX_MAX_REGIONS)
    return fail(err, BAD_INPUT, "%d regions to refine are more than the limit of %d; join those that are close",
                b->region_count, BOX_MAX_REGIONS);
  return OK;
}

static status grade(const layered_box *b, double most_cells, mesh *out, padding *around, error *err) {
  TRY(check_gradable(b, err));
  return graded_rows(b, most_cells, out, around, err);
}

status mesher_sample(const layered_box *b, double many, mesh_sample *out, padding *around, error *err) {
  *around = (padding){0};
  TRY(check_box(b, err));
  const bool can_fill = bricks_can_fill(b);
  status st = can_fill && bricks_suit(b) ? BAD_INPUT : check_gradable(b, err);
  if (st == OK) st = sample_graded(b, many, out, around, err);
  if (can_fill && (st == BAD_INPUT || out->total > bricks_cell_count(b) / LEAST_SAVING)) {
    out->count = 0;
    out->total = 0;
    st = sample_bricks(b, out, err);
  }
  return st == OK ? demand_check_cells(b, out->total, err) : st;
}

status mesher_rows(const layered_box *b, mesh *out, padding *around, error *err) {
  *out = (mesh){0};
  *around = (padding){0};
  TRY(check_box(b, err));
  if (!bricks_can_fill(b)) return grade(b, INFINITY, out, around, err);
  /* Bricks stand in for a graded mesh that saves too few cells, or passes a limit of its own. */
  status st = bricks_suit(b) ? BAD_INPUT : grade(b, bricks_cell_count(b) / LEAST_SAVING, out, around, err);
  if (st == BAD_INPUT) st = comm_agree(b->ranks, bricks_rows(b, out, err), err);
  if (st != OK) mesh_free(out);
  return st;
}

status mesh_layered_box(const layered_box *b, mesh *out, padding *around, error *err) {
  status st = mesher_rows(b, out, around, err);
  if (st == OK) st = mesh_connect_rows(out, err);
  if (st != OK) mesh_free(out);
  return st;
}
