/* A graded box is bisected a generation at a time, as for its mesh. But of the cells that need equally many more cuts
 * only a few go on, and take the weight of the others: stratified sampling of a tree. So the rare small cells, which
 * set the time step, are kept.
 *
 * Of the cuts that make the mesh conform, it finds those that cells of the next few generations force. */
#include "mesher/sampling.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesher/bricks.h"
#include "mesher/grading.h"

#include <stdlib.h>
#include <string.h>

enum { FORESIGHT = 3, MOST_ROOTS = 60000, MOST_IN_STRATUM = 1500, BRICKS_PER_LAYER = 100 };

/* Stratum 0 has the whole cells. The last has those that cross a plane, whatever their size. */
enum { STRATA = MAX_GENERATIONS + 2 };

typedef struct candidate {
  lattice_cell cell;
  int stratum;
  double weight;
} candidate;

typedef struct sampler {
  grading grading;
  candidate *cells;
  int64_t count;
  unsigned short lots[3]; /* For erand48. */
  int foresight;          /* The generations that find_forced looks at. */
  mesh_sample *out;
} sampler;

static status add_cell(mesh_sample *s, const sampled_cell *cell, error *err) {
  sampled_cell *cells = alloc_grow(s->cells, &s->capacity, s->count + 1, sizeof *cells);
  if (cells == NULL) return fail_memory(err);
  s->cells = cells;
  cells[s->count++] = *cell;
  s->total += cell->weight;
  return OK;
}

status sample_bricks(const layered_box *b, mesh_sample *out, error *err) {
  TRY(bricks_check_memory(b, err));
  unsigned short lots[3] = {1, 2, 3};
  for (int i = 0; i < b->layer_count * BRICKS_PER_LAYER * CELLS_PER_BRICK; i++) {
    const int layer = i / (BRICKS_PER_LAYER * CELLS_PER_BRICK);
    double counts[3], edge[3];
    const bounds all = bricks_of_layer(b, layer, counts);
    sampled_cell cell = {.weight = counts[0] * counts[1] * counts[2] / BRICKS_PER_LAYER,
                         .group = b->layers[layer].group};
    for (int axis = 0; axis < 3; axis++) {
      edge[axis] = (all.high[axis] - all.low[axis]) / counts[axis];
      cell.corner[0][axis] = all.low[axis] + edge[axis] * floor(erand48(lots) * counts[axis]);
    }
    for (int k = 0; k < 3; k++) {
      const int axis = BRICK_WALKS[i % CELLS_PER_BRICK][k];
      memcpy(cell.corner[k + 1], cell.corner[k], sizeof *cell.corner);
      cell.corner[k + 1][axis] += edge[axis];
    }
    cell.depth = b->layers[box_ground_layer(b)].top - cell.corner[0][2] - edge[2] / 2;
    TRY(add_cell(out, &cell, err));
  }
  return OK;
}

static status plant(sampler *s, error *err) {
  const bisection *cubes = &s->grading.lattice.bisection;
  const int64_t roots = bisection_root_count(cubes);
  s->count = min_int64(roots, MOST_ROOTS);
  s->cells = alloc_array(s->count, sizeof *s->cells);
  if (s->cells == NULL) return fail_memory(err);
  const double weight = (double)roots / (double)s->count;
  for (int64_t i = 0; i < s->count; i++) {
    const int64_t root = min_int64((int64_t)(((double)i + erand48(s->lots)) * weight), roots - 1);
    s->cells[i] = (candidate){.cell = bisection_root(cubes, root), .weight = weight};
  }
  return OK;
}

/* Raises *cuts to the number that the cell seems to need. */
static status judge(grading *g, const lattice_cell *cell, int *cuts, error *err) {
  cell_fate fate = CELL_WHOLE;
  double excess = 0;
  sizing_recall(&g->sizing, cell->generation, UINT64_MAX);
  const status st = grading_size(g, cell, &fate, &excess, err);
  if (fate == CELL_CUT) *cuts = max_int(*cuts, (int)clamp_real(ceil(3 * log2(excess)), 1, STRATA - 1));
  return st;
}

/* A cell that touches a plane is cut if its mirror image beyond that is, since the two share what lies on it. */
static status judge_with_image(grading *g, const lattice_cell *cell, int *cuts, error *err) {
  TRY(judge(g, cell, cuts, err));
  for (int layer = g->lattice.skin.sheets + 1; layer < g->lattice.layer_count; layer++) {
    const int32_t plane = g->lattice.planes[layer];
    lattice_cell image = *cell;
    int touching = 0;
    bool is_inside = true;
    for (int k = 0; k < 4; k++) {
      touching += image.corner[k][2] == plane;
      image.corner[k][2] = 2 * plane - image.corner[k][2];
      is_inside &= image.corner[k][2] >= g->lattice.planes[layer - 1];
      is_inside &= image.corner[k][2] <= g->lattice.planes[layer + 1];
    }
    if (touching > 0 && is_inside) TRY(judge(g, &image, cuts, err));
  }
  return OK;
}

/* A cell that is small enough is still cut if another around its edge is, or if one of its halves must be. */
static status find_forced(grading *g, const lattice_cell *cell, int generations, bool *is_cut, error *err) {
  const bisection *cubes = &g->lattice.bisection;
  if (placement_is_below_box(&g->placement, cell) || !bisection_middle(cubes, cell, (int32_t[3]){0})) return OK;
  lattice_cell ring[MOST_AROUND_EDGE];
  const int count = bisection_ring(cubes, cell, ring);
  int cuts = 0;
  for (int i = 0; i < count && cuts == 0; i++)
    if (!placement_is_below_box(&g->placement, &ring[i])) TRY(judge_with_image(g, &ring[i], &cuts, err));
  *is_cut = cuts > 0;
  for (int side = 0; side < 2 && generations > 1 && !*is_cut; side++) {
    const lattice_cell half = bisection_half(cell, side);
    TRY(find_forced(g, &half, generations - 1, is_cut, err));
  }
  return OK;
}

static status classify(sampler *s, candidate *c, error *err) {
  grading *g = &s->grading;
  c->stratum = 0;
  TRY(judge_with_image(g, &c->cell, &c->stratum, err));
  bool is_forced = false;
  if (c->stratum == 0 && s->foresight > 0) TRY(find_forced(g, &c->cell, s->foresight, &is_forced, err));
  if (is_forced) c->stratum = 1;
  return OK;
}

/* A cell that has less than its stratum's least weight is raised to that, or dropped, by lot. */
static void thin_out(sampler *s) {
  double least[STRATA] = {0};
  for (int64_t i = 0; i < s->count; i++) least[s->cells[i].stratum] += s->cells[i].weight / MOST_IN_STRATUM;
  double before[STRATA] = {0}, after[STRATA] = {0};
  int64_t kept = 0;
  for (int64_t i = 0; i < s->count; i++) {
    candidate c = s->cells[i];
    before[c.stratum] += c.weight;
    if (erand48(s->lots) * least[c.stratum] >= c.weight) continue;
    c.weight = fmax(c.weight, least[c.stratum]);
    after[c.stratum] += c.weight;
    s->cells[kept++] = c;
  }
  s->count = kept;
  for (candidate *c = s->cells; c < s->cells + kept; c++) c->weight *= before[c->stratum] / after[c->stratum];
}

static status add_placed(sampler *s, const lattice_cell *drawn, double weight, error *err) {
  grading *g = &s->grading;
  placed_cell placed;
  TRY(placement_place(&g->placement, drawn, &placed, err));
  if (placed.last_layer == g->lattice.layer_count) return OK;
  sampled_cell cell = {.weight = weight, .group = grading_group_of(g, &placed)};
  memcpy(cell.corner, placed.position, sizeof cell.corner);
  for (int k = 0; k < 4; k++) cell.depth += (placed.column[k][g->sheets.strata.ground].top - cell.corner[k][2]) / 4;
  return add_cell(s->out, &cell, err);
}

static status keep(sampler *s, const candidate *c, error *err) {
  const skin *top = &s->grading.lattice.skin;
  for (int n = 0; n < skin_cells_on(top, &c->cell); n++) {
    const lattice_cell above = skin_cell(top, &c->cell, n);
    TRY(add_placed(s, &above, c->weight, err));
  }
  octahedron o;
  bool may_flip = false;
  TRY(grading_find_flip(&s->grading, &c->cell, &o, &may_flip, err));
  return add_placed(s, may_flip ? &o.flipped[0] : &c->cell, c->weight, err);
}

static status next_generation(sampler *s, error *err) {
  grading *g = &s->grading;
  status st = OK;
  for (int64_t i = 0; i < s->count && st == OK; i++) st = classify(s, &s->cells[i], err);
  if (st != OK) return st;
  thin_out(s);
  candidate *halves = alloc_array(2 * s->count, sizeof *halves);
  if (halves == NULL) return fail_memory(err);
  int64_t count = 0;
  for (const candidate *c = s->cells; c < s->cells + s->count && st == OK; c++) {
    st = c->stratum == 0 ? keep(s, c, err) : bisection_check_cut(&g->lattice.bisection, &c->cell, err);
    for (int side = 0; side < 2 && c->stratum > 0; side++) {
      halves[count] = (candidate){.cell = bisection_half(&c->cell, side), .weight = c->weight};
      count += !placement_is_below_box(&g->placement, &halves[count].cell);
    }
  }
  free(s->cells);
  s->cells = halves;
  s->count = count;
  point_table_free(&g->lattice.bisection.cuts); /* Those for flips, which nothing here reads. */
  placement_forget(&g->placement);
  return st;
}

static status draw(const layered_box *b, int foresight, mesh_sample *out, padding *around, error *err) {
  out->count = 0;
  out->total = 0;
  sampler s = {.lots = {1, 2, 3}, .foresight = foresight, .out = out};
  status st = grading_plan(b, &s.grading, err);
  if (st == OK) st = plant(&s, err);
  while (st == OK && s.count > 0) st = next_generation(&s, err);
  *around = grading_padding(&s.grading, b);
  free(s.cells);
  grading_free(&s.grading);
  return st;
}

/* Forced cuts take most of the time, and do not double the cells. */
status sample_graded(const layered_box *b, double many, mesh_sample *out, padding *around, error *err) {
  TRY(draw(b, 0, out, around, err));
  return 2 * out->total > many ? draw(b, FORESIGHT, out, around, err) : OK;
}
