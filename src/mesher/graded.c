#include "mesher/graded.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/periodic.h"
#include "mesher/census.h"
#include "mesher/demand.h"
#include "mesher/depth.h"
#include "mesher/octahedron.h"
#include "mesher/sheets.h"
#include "mesher/sizing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* See placement_fullness. */
static const double LEAST_FULLNESS = 0.5;

enum { CELLS_BETWEEN_CHECKS = 1 << 16 };

typedef struct builder builder;

/* A cell_visitor that sees only the cells in the box. */
typedef status box_visitor(builder *b, const lattice_cell *cell, cell_fate *fate, error *err);

struct builder {
  layered_box box; /* As deep as it needs to be. */
  strata given;
  sheets sheets;
  lattice lattice;
  placement placement;
  sizing sizing;
  local_index cell_count; /* So far in this walk. */
  double most_cells, least_cell_bytes;
  point_table vertices;
  uint8_t *vertex_sides; /* See placement_sides. */
  mesh *mesh;
  box_visitor *visit; /* Of this walk. */
};

static status check_count(const builder *b, error *err) {
  const status st = census_check_count(&b->box, b->cell_count, b->cell_count * b->least_cell_bytes, err);
  return st == OK ? demand_check_cells(b->cell_count, err) : st;
}

static status count_cell(builder *b, error *err) {
  if (++b->cell_count > b->most_cells) return fail(err, BAD_INPUT, "the mesh has over %.0f cells", b->most_cells);
  return b->cell_count % CELLS_BETWEEN_CHECKS == 0 ? check_count(b, err) : OK;
}

static status find_crushed(builder *b, const lattice_cell *cells, int count, bool *is_crushed, error *err) {
  *is_crushed = false;
  for (int i = 0; i < count && !b->given.is_flat; i++) {
    placed_cell placed;
    const status st = placement_place(&b->placement, &cells[i], &placed, err);
    if (st != OK) return st;
    *is_crushed |= placed.last_layer == b->lattice.layer_count ||
                   placement_fullness(&b->placement, &cells[i], &placed) < LEAST_FULLNESS;
  }
  return OK;
}

/* Whether the cell would be flipped if the grid had all of its octahedron. */
static status find_flip(builder *b, const lattice_cell *cell, octahedron *o, bool *may_flip, error *err) {
  bool is_crushed = false;
  *may_flip = box_has_bcc_cells(b->given.box) && octahedron_of(&b->lattice, cell, o);
  const status st = *may_flip ? find_crushed(b, o->flipped, 4, &is_crushed, err) : OK;
  *may_flip &= !is_crushed;
  return st;
}

/* What a whole cell of the grid is in the mesh. */
static status final_cell(builder *b, const lattice_cell *cell, lattice_cell *out, error *err) {
  octahedron o;
  bool may_flip = false;
  const status st = find_flip(b, cell, &o, &may_flip, err);
  *out = may_flip && octahedron_is_whole(&b->lattice, &o) ? o.flipped[0] : *cell;
  return st;
}

/* For a cell that is small enough only if it is flipped. */
static status flip_or_cut(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  octahedron o;
  bool may_flip = false;
  const status st = find_flip(b, cell, &o, &may_flip, err);
  if (!may_flip) *fate = CELL_CUT;
  return st == OK && may_flip ? bisection_cut(&b->lattice.grid, o.other_center, err) : st;
}

static status cut_if_large(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  const layered_box *box = b->given.box;
  placed_cell placed;
  status st = placement_place(&b->placement, cell, &placed, err);
  if (st != OK) return st;
  const double allowed = sizing_allow(&b->sizing, &placed, cell->generation);
  const double size = placed.size * (1 - 1e-9);
  if (size > allowed) *fate = CELL_CUT;
  const bool has_diagonal = box_has_bcc_cells(box) && cell->generation % 3 == 1;
  if (*fate == CELL_WHOLE && has_diagonal && M_SQRT2 * size > allowed) st = flip_or_cut(b, cell, fate, err);
  return st == OK && *fate == CELL_WHOLE ? count_cell(b, err) : st;
}

/* Rough terrain can crush a cell that has no upright edge. At most two cuts make it a sixth of a cube, which has one,
 * and force no neighbour to become smaller than that. */
static status cut_if_crushed(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  if (*fate != CELL_WHOLE) return OK;
  if (!b->given.is_flat && cell->generation % 3 != 0) {
    lattice_cell final;
    bool is_crushed = false;
    status st = final_cell(b, cell, &final, err);
    if (st == OK) st = find_crushed(b, &final, 1, &is_crushed, err);
    if (st != OK) return st;
    if (is_crushed) *fate = CELL_CUT;
  }
  return *fate == CELL_WHOLE ? count_cell(b, err) : OK;
}

/* The group of the layer that holds the centre, which is the sheet's own unless that reaches into the next. */
static int32_t group_of(const layered_box *box, const placed_cell *cell) {
  int layer = cell->layer;
  for (; layer + 1 < box->layer_count; layer++) {
    double above_next = 0;
    for (int k = 0; k < 4; k++) above_next += cell->position[k][2] - cell->column[k][layer + 1].top;
    if (above_next > 0) break;
  }
  return box->layers[layer].group;
}

static status number_vertices(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  status st = OK;
  local_index number = 0;
  for (int k = 0; k < 4 && *fate == CELL_WHOLE && st == OK; k++)
    st = point_table_add(&b->vertices, cell->corner[k], &number, err);
  return st;
}

static status store_cell(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  if (*fate != CELL_WHOLE) return OK;
  lattice_cell final;
  placed_cell placed;
  status st = final_cell(b, cell, &final, err);
  if (st == OK) st = placement_place(&b->placement, &final, &placed, err);
  if (st != OK) return st;
  local_index *vertex = b->mesh->cells[b->cell_count];
  b->mesh->group[b->cell_count++] = group_of(&b->sheets.box, &placed);
  for (int k = 0; k < 4 && st == OK; k++) {
    st = point_table_add(&b->vertices, final.corner[k], &vertex[k], err);
    memcpy(b->mesh->vertices[vertex[k]], placed.position[k], sizeof placed.position[k]);
    b->vertex_sides[vertex[k]] = placement_sides(&b->placement, final.corner[k]);
  }
  return st;
}

static status visit_in_box(void *context, const lattice_cell *cell, cell_fate *fate, error *err) {
  builder *b = context;
  if (!placement_is_below_box(&b->placement, cell)) return b->visit(b, cell, fate, err);
  *fate = CELL_SKIPPED;
  return OK;
}

static status walk(builder *b, box_visitor *visit, error *err) {
  b->cell_count = 0;
  b->visit = visit;
  return bisection_walk(&b->lattice.grid, visit_in_box, b, err);
}

/* The last walk cuts nothing, and so counts the cells. */
static status refine(builder *b, error *err) {
  status st = walk(b, cut_if_large, err);
  for (local_index cuts = -1; st == OK && cuts < b->lattice.grid.cuts.count;) {
    cuts = b->lattice.grid.cuts.count;
    st = walk(b, cut_if_crushed, err);
  }
  return st == OK ? check_count(b, err) : st;
}

static status store(builder *b, error *err) {
  const local_index cell_count = b->cell_count;
  status st = walk(b, number_vertices, err);
  if (st == OK) st = mesh_allocate(b->mesh, cell_count, b->vertices.count, err);
  if (st != OK) return st;
  b->vertex_sides = alloc_array(b->vertices.count, sizeof *b->vertex_sides);
  return b->vertex_sides ? walk(b, store_cell, err) : fail_memory(err);
}

static void set_boundaries(const builder *b) {
  mesh *m = b->mesh;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    if (mesh_twin(m, side) != NO_SIDE) continue;
    local_index v[3];
    mesh_side_vertices(m, side, v);
    const unsigned shared = b->vertex_sides[v[0]] & b->vertex_sides[v[1]] & b->vertex_sides[v[2]];
    for (int wall = 0; wall < BOX_SIDES; wall++)
      if (shared >> wall & 1) mesh_set_boundary(m, side, b->given.box->sides[wall]);
  }
}

static status survey(builder *b, error *err) {
  const status st = strata_survey(&b->box, &b->given, err);
  const double bottom = st == OK ? depth_needed(&b->given) : b->box.bottom;
  if (bottom == b->box.bottom) return st;
  b->box.bottom = bottom;
  strata_free(&b->given);
  return strata_survey(&b->box, &b->given, err);
}

status graded_mesh(const layered_box *box, double most_cells, mesh *out, padding *around, error *err) {
  builder b = {.box = *box,
               .placement = {.strata = &b.sheets.strata, .lattice = &b.lattice},
               .most_cells = most_cells,
               .mesh = out};
  status st = survey(&b, err);
  if (st == OK) st = sheets_choose(&b.given, &b.sheets, err);
  if (st == OK) st = lattice_plan(&b.sheets.strata, &b.lattice, err);
  if (st == OK) st = census_check(&b.given, &b.least_cell_bytes, err);
  if (st == OK) st = sizing_create(&b.sheets.strata, &b.lattice, &b.sizing, err);
  if (st == OK) st = refine(&b, err);
  if (st == OK) st = store(&b, err);
  *around = b.lattice.padding;
  if (box->padded[BOX_BOTTOM]) around->box.low[2] = box->bottom;
  point_table_free(&b.vertices);
  placement_free(&b.placement);
  lattice_free(&b.lattice);
  if (st == OK) st = mesh_connect(out, err);
  if (st == OK) set_boundaries(&b);
  if (st == OK) st = mesh_join_periodic(out, err);
  if (st != OK) mesh_free(out);
  free(b.vertex_sides);
  sizing_free(&b.sizing);
  sheets_free(&b.sheets);
  strata_free(&b.given);
  return st;
}
