/* A box is refined in one of two ways, which depends on the box alone.
 *
 * *In turn*, rank 0 walks it, and each cell sees the cuts that those before it have forced. That takes it some 10 bytes
 * a cell, and so is only for boxes up to a size. *At once*, the ranks judge a whole generation together, and no cell
 * sees another's cuts. That leaves out the few cuts that only the halves of a forced cut ask for.
 *
 * Either way, each rank then makes its own run of the cells. */
#include "mesher/graded.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesher/census.h"
#include "mesher/demand.h"
#include "mesher/fault_lattice.h"
#include "mesher/forest.h"
#include "mesher/grading.h"
#include "mesher/homes.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS_BETWEEN_CHECKS = 1 << 16 };

typedef struct builder builder;

/* A cell_visitor that sees only the cells in the box. */
typedef status box_visitor(builder *b, const lattice_cell *cell, cell_fate *fate, error *err);

struct builder {
  grading grading;
  forest forest;      /* It has no cells if one rank does all in turn. */
  int64_t cell_count; /* So far in this walk. */
  double most_cells, most_in_turn;
  point_table vertices;
  mesh *rows;
  box_visitor *visit; /* Of this walk. */
};

static status check_count(const builder *b, int64_t count, error *err) {
  const grading *g = &b->grading;
  const double cells = (double)count;
  if (cells > b->most_cells) return fail(err, BAD_INPUT, "the mesh has over %.0f cells", b->most_cells);
  TRY(census_check_count(&g->box, cells, cells * g->least_cell_bytes, err));
  return demand_check_cells(&g->box, cells, err);
}

/* Passing `most_in_turn` ends the walk as a failure would. */
static status count_cell(builder *b, error *err) {
  const double cells = (double)++b->cell_count;
  if (cells > b->most_in_turn) return fail(err, BAD_INPUT, "the mesh has too many cells for one rank");
  const bool is_due = b->cell_count % CELLS_BETWEEN_CHECKS == 0 || cells > b->most_cells;
  return is_due ? check_count(b, b->cell_count, err) : OK;
}

static status cut_if_large(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  TRY(grading_size(&b->grading, cell, fate, &(double){0}, err));
  return *fate == CELL_WHOLE ? count_cell(b, err) : OK;
}

/* Rough terrain can crush a cell that has no upright edge, and a fault's shear one with none across the strike. At most
 * two cuts make it a sixth of a cube, which has one, and force no neighbour to become smaller than that. */
static status cut_if_crushed(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  if (*fate != CELL_WHOLE) return OK;
  if (grading_is_bent(&b->grading) && cell->generation % 3 != 0) {
    lattice_cell final;
    bool is_crushed = false;
    TRY(grading_final_cell(&b->grading, cell, &final, err));
    TRY(grading_find_crushed(&b->grading, &final, 1, &is_crushed, err));
    if (is_crushed) *fate = CELL_CUT;
  }
  return *fate == CELL_WHOLE ? count_cell(b, err) : OK;
}

static status visit_in_box(void *context, const lattice_cell *cell, cell_fate *fate, error *err) {
  builder *b = context;
  if (!placement_is_below_box(&b->grading.placement, cell)) return b->visit(b, cell, fate, err);
  *fate = CELL_SKIPPED;
  return OK;
}

static status walk(builder *b, box_visitor *visit, error *err) {
  b->cell_count = 0;
  b->visit = visit;
  return bisection_walk(&b->grading.lattice.bisection, visit_in_box, b, err);
}

/* The last walk cuts nothing, and so counts the cells. */
static status refine_in_turn(builder *b, error *err) {
  const point_table *table = &b->grading.lattice.bisection.cuts;
  TRY(walk(b, cut_if_large, err));
  for (local_index cuts = -1; cuts < table->count;) {
    cuts = table->count;
    TRY(walk(b, cut_if_crushed, err));
  }
  return check_count(b, b->cell_count, err);
}

/* Judges all the forest's cells, and then cuts. If it is for their sizes, only the new halves stay. */
static status cut_at_once(builder *b, bool by_size, error *err) {
  forest *f = &b->forest;
  sizing *sizes = &b->grading.sizing;
  cell_fate *fates = alloc_array(f->count, sizeof *fates);
  status st = fates != NULL ? OK : fail_memory(err);
  for (int64_t i = 0; i < f->count && st == OK; i++) {
    forest_cell *c = &f->cells[i];
    fates[i] = CELL_WHOLE;
    if (by_size) {
      sizing_recall(sizes, c->cell.generation, c->regions);
      st = cut_if_large(b, &c->cell, &fates[i], err);
      c->regions = sizing_remember(sizes, c->cell.generation);
      if (fates[i] == CELL_WHOLE) fates[i] = CELL_SKIPPED;
    } else {
      st = cut_if_crushed(b, &c->cell, &fates[i], err);
    }
  }
  st = comm_agree(f->ranks, st, err);
  if (st == OK) st = forest_cut(f, fates, err);
  free(fates);
  return st;
}

static status refine_at_once(builder *b, error *err) {
  forest *f = &b->forest;
  point_table_free(&b->grading.lattice.bisection.cuts);
  b->most_in_turn = INFINITY;
  b->cell_count = 0;
  TRY(forest_plant(f, err));
  while (f->total > 0) {
    TRY(cut_at_once(b, true, err));
    const int64_t cells = f->total + comm_reduce_integer(f->ranks, COMM_SUM, b->cell_count);
    TRY(comm_agree(f->ranks, check_count(b, cells, err), err));
  }
  TRY(forest_plant(f, err));
  for (bool has_cut = true; has_cut;) {
    TRY(forest_grow(f, err));
    const int64_t cells = f->total;
    b->cell_count = 0;
    TRY(comm_agree(f->ranks, check_count(b, cells, err), err));
    TRY(cut_at_once(b, false, err));
    has_cut = comm_reduce_integer(f->ranks, COMM_SUM, b->cell_count) != cells;
  }
  return OK;
}

static status refine(builder *b, error *err) {
  forest *f = &b->forest;
  status st = OK;
  bool is_large = b->grading.lattice.least_cells > b->most_in_turn;
  if (!is_large && comm_rank(f->ranks) == 0) {
    st = refine_in_turn(b, err);
    is_large = (double)b->cell_count > b->most_in_turn;
  }
  comm_broadcast(f->ranks, 0, &is_large, sizeof is_large);
  if (is_large) return refine_at_once(b, err);
  st = comm_agree(f->ranks, st, err);
  if (st != OK || comm_size(f->ranks) == 1) return st;
  st = forest_plant(f, err);
  return st == OK ? forest_grow(f, err) : st;
}

/* Visits this rank's cells. */
static status walk_own(builder *b, box_visitor *visit, error *err) {
  if (b->forest.cells == NULL) return walk(b, visit, err);
  b->cell_count = 0;
  for (int64_t i = 0; i < b->forest.count; i++) TRY(visit(b, &b->forest.cells[i].cell, &(cell_fate){CELL_WHOLE}, err));
  return OK;
}

static status number_corners(builder *b, const lattice_cell *cell, error *err) {
  local_index number = 0;
  for (int k = 0; k < 4; k++) TRY(point_table_add(&b->vertices, cell->corner[k], &number, err));
  b->cell_count++;
  return OK;
}

static status number_vertices(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  if (*fate != CELL_WHOLE) return OK;
  for (int n = 0; n < skin_cells_on(&b->grading.lattice.skin, cell); n++) {
    const lattice_cell above = skin_cell(&b->grading.lattice.skin, cell, n);
    TRY(number_corners(b, &above, err));
  }
  return number_corners(b, cell, err);
}

/* A face is on a side of the box, or on its fault, if its three corners are. */
static void set_boundaries(const grading *g, const lattice_cell *cell, uint8_t kinds[CELL_FACES]) {
  unsigned sides[4];
  for (int k = 0; k < 4; k++) sides[k] = placement_sides(&g->placement, cell->corner[k]);
  for (int face = 0; face < CELL_FACES; face++) {
    const unsigned shared = sides[(face + 1) % 4] & sides[(face + 2) % 4] & sides[(face + 3) % 4];
    for (int wall = 0; wall < BOX_SIDES && shared != 0; wall++)
      if (shared >> wall & 1) kinds[face] = (uint8_t)g->box.sides[wall];
    if (box_has_fault(&g->box) && fault_has_face(&g->lattice, cell, face)) kinds[face] = (uint8_t)g->box.fault.kind;
  }
}

static status store_row(builder *b, const lattice_cell *cell, error *err) {
  placed_cell placed;
  TRY(placement_place(&b->grading.placement, cell, &placed, err));
  const int64_t row = b->cell_count++;
  b->rows->group[row] = grading_group_of(&b->grading, &placed);
  set_boundaries(&b->grading, cell, b->rows->boundary[row]);
  for (int k = 0; k < 4; k++) TRY(point_table_add(&b->vertices, cell->corner[k], &b->rows->cells[row][k], err));
  return OK;
}

static status store_cell(builder *b, const lattice_cell *cell, cell_fate *fate, error *err) {
  if (*fate != CELL_WHOLE) return OK;
  for (int n = 0; n < skin_cells_on(&b->grading.lattice.skin, cell); n++) {
    const lattice_cell above = skin_cell(&b->grading.lattice.skin, cell, n);
    TRY(store_row(b, &above, err));
  }
  lattice_cell final;
  TRY(grading_final_cell(&b->grading, cell, &final, err));
  return store_row(b, &final, err);
}

/* With this rank's own numbers for the vertices. A flip may add some after the `leading` ones. */
static status store_cells(builder *b, int64_t *leading, error *err) {
  status st = walk_own(b, number_vertices, err);
  *leading = b->vertices.count;
  if (st == OK) st = check_count(b, b->cell_count, err);
  if (st == OK) st = mesh_allocate_rows(b->rows, (local_index)b->cell_count, b->vertices.count, err);
  return st == OK ? walk_own(b, store_cell, err) : st;
}

static status store_vertices(builder *b, int64_t leading, error *err) {
  const comm *ranks = b->forest.ranks;
  mesh *rows = b->rows;
  const int64_t known = b->vertices.count;
  point_note *notes = point_table_list(&b->vertices);
  point_table_free(&b->vertices);
  global_id first = 0;
  int64_t count = leading;
  status st = comm_agree(ranks, notes != NULL ? OK : fail_memory(err), err);
  if (st == OK && comm_size(ranks) > 1) st = homes_number(ranks, notes, known, leading, &first, &count, err);
  rows->vertex_count = (local_index)count;
  for (local_index cell = 0; cell < rows->cell_count && st == OK; cell++)
    for (int k = 0; k < 4; k++) rows->cells[cell][k] = notes[rows->cells[cell][k]].value;
  for (int64_t i = 0; i < leading && st == OK; i++) {
    if (notes[i].value < first) continue;
    st = placement_locate(&b->grading.placement, notes[i].point, rows->vertices[notes[i].value - first], err);
  }
  free(notes);
  return comm_agree(ranks, st, err);
}

status graded_rows(const layered_box *box, double most_cells, mesh *out, padding *around, error *err) {
  builder b = {.forest = {.ranks = box->ranks, .lattice = &b.grading.lattice, .placement = &b.grading.placement},
               .most_cells = most_cells,
               .most_in_turn = box->most_in_turn > 0 ? box->most_in_turn : BOX_MOST_IN_TURN,
               .rows = out};
  int64_t leading = 0;
  status st = comm_agree(box->ranks, grading_plan(box, &b.grading, err), err);
  if (st == OK) st = refine(&b, err);
  if (st == OK) st = comm_agree(box->ranks, store_cells(&b, &leading, err), err);
  forest_free(&b.forest);
  if (st == OK) st = store_vertices(&b, leading, err);
  *around = grading_padding(&b.grading, box);
  if (st != OK) mesh_free(out);
  point_table_free(&b.vertices);
  grading_free(&b.grading);
  return st;
}
