/* The key `sponge`. */
#include "setup/model.h"

#include "physics/sponge.h"

#include <inttypes.h>
#include <math.h>

/* The rate at the center of a cell is this share of the one at the faces if it lies a third of the way in. Where no
 * cell does better, the sponge is about one cell thick. */
static const double COARSE_SHARE = 4.0 / 9;

static status choose_sides(const node *keys, const model *m, bool sides[BOX_SIDES], error *err) {
  int64_t faces[BOX_SIDES] = {0};
  for (local_index side = 0; side < m->mesh.cell_count * CELL_FACES; side++) {
    if (mesh_boundary(&m->mesh, side) == BOUNDARY_ABSORBING) faces[sponge_side_of(&m->mesh, side)]++;
  }
  comm_reduce_integers(m->problem.ranks, COMM_SUM, faces, BOX_SIDES);
  const node *list = node_find(keys, "sides");
  if (list == NULL) {
    bool any = false;
    for (int side = 0; side < BOX_SIDES; side++) {
      sides[side] =
          faces[side] > 0 && !(side == BOX_TOP && m->meshing.has_open_sky); /* Unasked, it would damp the ground. */
      any |= sides[side];
    }
    if (any) return OK;
    return refuse(err, keys, "the mesh has no absorbing faces to line; make a side absorbing in `boundaries`");
  }
  if (list->count == 0) return refuse(err, list, "is empty; name a side, or remove the key for all absorbing sides");
  for (const node *item = list->first; item != NULL; item = item->next) {
    if (faces[item->choice] == 0) {
      return refuse(err, item, "the %s side has no absorbing faces; make it absorbing in `boundaries`, or leave it out",
                    item->text);
    }
    sides[item->choice] = true;
  }
  return OK;
}

/* How many points are in the sponge, and the first of them in the cell with the lowest id. */
typedef struct damped_points {
  int64_t count, id;
  double position[3];
} damped_points;

static void note_point(const model *m, const double *rates, const mesh_point *place, damped_points *found) {
  if (rates[place->cell] == 0) return;
  const global_id id = mesh_cell_id(&m->mesh, place->cell);
  if (found->count++ > 0 && id >= found->id) return;
  found->id = id;
  mesh_cell_position(&m->mesh, place->cell, place->barycentric, found->position);
}

static void warn_of(const node *keys, const char *noun, damped_points found, model *m) {
  const comm *ranks = m->problem.ranks;
  const int64_t count = comm_reduce_integer(ranks, COMM_SUM, found.count);
  if (count == 0) return;
  comm_take_least(ranks, 0, found.count > 0 ? found.id : INT64_MAX, found.position, sizeof found.position);
  /* To the millimetre, which hides the rounding of the barycentric coordinates. */
  for (int d = 0; d < 3; d++) found.position[d] = round(1000 * found.position[d]) / 1000 + 0.0;
  warn_with(&m->warnings, node_error, keys,
            "holds %" PRId64 " %s%s at " POINT_FORMAT ", where waves are damped; widen the mesh or thin the sponge",
            count, noun, count == 1 ? "," : "s, one", POINT_VALUES(found.position));
}

static void warn_of_points(const node *keys, const double *rates, model *m) {
  damped_points sources = {0}, receivers = {0};
  for (int64_t i = 0; i < m->points.source_count; i++) note_point(m, rates, &m->points.sources[i].place, &sources);
  for (int64_t i = 0; i < m->receivers.count; i++) note_point(m, rates, &m->receivers.points[i], &receivers);
  warn_of(keys, "source", sources, m);
  warn_of(keys, "receiver", receivers, m);
}

static status judge_thickness(const node *keys, const sponge *layer, const double *rates, model *m, error *err) {
  const problem *p = &m->problem;
  int64_t cells = 0;
  double share = 0;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    if (rates[cell] == 0) continue;
    cells++;
    share = fmax(share, rates[cell] / sponge_top_rate(layer, &p->materials[cell]));
  }
  cells = comm_reduce_integer(p->ranks, COMM_SUM, cells);
  const node *thickness = node_find(keys, "thickness");
  if (cells == 0)
    return refuse(err, thickness, "%g m reaches the center of no cell; give about two wavelengths, in m",
                  layer->thickness);
  if (cells == m->whole.cells)
    warn_with(&m->warnings, node_error, thickness,
              "the sponge fills the whole mesh; widen the mesh or thin the sponge");
  if (comm_reduce_real(p->ranks, COMM_MAX, share) < COARSE_SHARE)
    warn_with(&m->warnings, node_error, thickness, "the sponge is less than one cell thick, and will echo; thicken it");
  return OK;
}

static status read_sponge(const node *keys, model *m, double *rates, error *err) {
  sponge layer = {.thickness = config_number(keys, "thickness"), .strength = config_number(keys, "strength")};
  layer.fluid_thickness = config_number_or(keys, "fluid_thickness", layer.thickness);
  TRY(choose_sides(keys, m, layer.sides, err));
  TRY(sponge_rates(&m->problem, &layer, rates, err));
  TRY(judge_thickness(keys, &layer, rates, m, err));
  warn_of_points(keys, rates, m);
  return OK;
}

const term_reader sponge_reader = {TERM_KEY("sponge"), .term = &sponge_term, .read = read_sponge,
                                   .replaces_padding = true, .signs_zeros = true};
