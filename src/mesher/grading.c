#include "mesher/grading.h"

#include "mesher/census.h"
#include "mesher/depth.h"
#include "mesher/fault_lattice.h"
#include "mesher/plan.h"

#include <math.h>

/* See placement_fullness. */
static const double LEAST_FULLNESS = 0.5;

static status measure_strata(grading *g, error *err) {
  const status st = strata_measure(&g->box, &g->given, err);
  const double bottom = st == OK ? depth_needed(&g->given) : g->box.bottom;
  if (bottom == g->box.bottom) return st;
  g->box.bottom = bottom;
  strata_free(&g->given);
  return strata_measure(&g->box, &g->given, err);
}

status grading_plan(const layered_box *b, grading *out, error *err) {
  *out = (grading){.box = *b, .placement = {.strata = &out->sheets.strata, .lattice = &out->lattice}};
  TRY(measure_strata(out, err));
  if (box_has_fault(b)) TRY(fault_settle(b, &out->given, &out->box.fault, err));
  TRY(sheets_choose(&out->given, &out->sheets, err));
  TRY(lattice_plan(&out->sheets.strata, &out->lattice, err));
  TRY(census_check(&out->given, &out->least_cell_bytes, err));
  return sizing_create(&out->sheets.strata, &out->lattice, &out->sizing, err);
}

bool grading_is_bent(const grading *g) {
  const fault_frame *frame = &g->lattice.fault.frame;
  return !g->given.is_flat || (frame->is_steep && frame->run != 0);
}

status grading_find_crushed(grading *g, const lattice_cell *cells, int count, bool *is_crushed, error *err) {
  *is_crushed = false;
  for (int i = 0; i < count && grading_is_bent(g); i++) {
    placed_cell placed;
    TRY(placement_place(&g->placement, &cells[i], &placed, err));
    *is_crushed |= placed.last_layer == g->lattice.layer_count ||
                   placement_fullness(&g->placement, &cells[i], &placed) < LEAST_FULLNESS;
  }
  return OK;
}

status grading_find_flip(grading *g, const lattice_cell *cell, octahedron *o, bool *may_flip, error *err) {
  bool is_crushed = false;
  *may_flip = box_has_bcc_cells(&g->box) && octahedron_of(&g->lattice, cell, o);
  const status st = *may_flip ? grading_find_crushed(g, o->flipped, 4, &is_crushed, err) : OK;
  *may_flip &= !is_crushed;
  return st;
}

status grading_final_cell(grading *g, const lattice_cell *cell, lattice_cell *out, error *err) {
  octahedron o;
  bool may_flip = false;
  const status st = grading_find_flip(g, cell, &o, &may_flip, err);
  *out = may_flip && octahedron_is_whole(&g->lattice, &o) ? o.flipped[0] : *cell;
  return st;
}

static status flip_or_cut(grading *g, const lattice_cell *cell, cell_fate *fate, error *err) {
  octahedron o;
  bool may_flip = false;
  const status st = grading_find_flip(g, cell, &o, &may_flip, err);
  if (!may_flip) *fate = CELL_CUT;
  return st == OK && may_flip ? bisection_cut(&g->lattice.bisection, o.other_center, err) : st;
}

/* Only a narrower triangle can make a prism smaller. Raises *excess to the factor by which it is too wide. */
static status size_prism(grading *g, const lattice_cell *under, int level, double *excess, error *err) {
  static const double narrowest = 0.5; /* Of the longest edge that is allowed. */
  const lattice_cell cell = skin_cell(&g->lattice.skin, under, CELLS_PER_PRISM * level);
  placed_cell placed;
  TRY(placement_place(&g->placement, &cell, &placed, err));
  double width = 0;
  for (int k = 1; k < 4; k++) {
    const double *from = placed.position[k], *to = placed.position[k % 3 + 1];
    width = fmax(width, hypot(to[0] - from[0], to[1] - from[1]));
  }
  const double height = placed.position[1][2] - placed.position[0][2];
  sizing_recall(&g->sizing, SKIN_GENERATION, UINT64_MAX);
  const double edge = MOST_STRETCH * M_SQRT2 * sizing_allow(&g->sizing, &placed, SKIN_GENERATION);
  *excess = fmax(*excess, width * (1 - 1e-9) / sqrt(fmax(edge * edge - height * height, pow(narrowest * edge, 2))));
  return OK;
}

status grading_size(grading *g, const lattice_cell *cell, cell_fate *fate, double *excess, error *err) {
  placed_cell placed;
  TRY(placement_place(&g->placement, cell, &placed, err));
  double allowed = sizing_allow(&g->sizing, &placed, cell->generation);
  if (allowed > 0 && lattice_has_fault(&g->lattice)) allowed = fmin(allowed, fault_allow(&g->lattice, cell, &placed));
  const double size = placed.size * (1 - 1e-9);
  *excess = size / allowed;
  for (int level = 0; level < skin_prisms_on(&g->lattice.skin, cell) && *excess <= 1; level++)
    TRY(size_prism(g, cell, level, excess, err));
  if (size > allowed || *excess > 1) *fate = CELL_CUT;
  const bool has_diagonal = box_has_bcc_cells(&g->box) && cell->generation % 3 == 1;
  return *fate == CELL_WHOLE && has_diagonal && placed.unflipped * size > allowed ? flip_or_cut(g, cell, fate, err)
                                                                                  : OK;
}

int32_t grading_group_of(const grading *g, const placed_cell *cell) {
  const layered_box *box = &g->sheets.box;
  int layer = cell->layer;
  for (; layer + 1 < box->layer_count; layer++) {
    double above_next = 0;
    for (int k = 0; k < 4; k++) above_next += cell->position[k][2] - cell->column[k][layer + 1].top;
    if (above_next > 0) break;
  }
  return box->layers[layer].group;
}

padding grading_padding(const grading *g, const layered_box *asked) {
  padding around = g->lattice.padding;
  if (asked->padded[BOX_BOTTOM]) around.box.low[2] = asked->bottom;
  return around;
}

void grading_free(grading *g) {
  placement_free(&g->placement);
  lattice_free(&g->lattice);
  sizing_free(&g->sizing);
  sheets_free(&g->sheets);
  strata_free(&g->given);
}
