#include "mesher/forest.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/runs.h"
#include "mesher/homes.h"
#include "mesher/octahedron.h"

#include <stdlib.h>
#include <string.h>

/* A rank may have this much more than its share of the cells. */
static const double UNEVEN = 1.1;

/* A cell counts with those of the skin that stand on it. */
static int weight_of(const forest *f, int64_t i) { return 1 + skin_cells_on(&f->lattice->skin, &f->cells[i].cell); }

/* The cells that go to each rank, if so much of the whole weight lies `before` this rank's. */
static void count_by_rank(const forest *f, int64_t before, int64_t whole, int64_t *counts) {
  int rank = 0;
  for (int64_t i = 0; i < f->count; before += weight_of(f, i++)) {
    while (runs_even_start(f->ranks, rank + 1, whole) <= before) rank++;
    counts[rank]++;
  }
}

static status even_out(forest *f, error *err) {
  const int size = comm_size(f->ranks);
  global_id *starts = NULL;
  int64_t *counts = alloc_array(size, sizeof *counts);
  int64_t most = 0;
  comm_received arrived = {0};
  status st = comm_agree(f->ranks, counts != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  int64_t weight = 0;
  for (int64_t i = 0; i < f->count; i++) weight += weight_of(f, i);
  st = runs_measure(f->ranks, weight, &starts, err);
  if (st != OK) goto done;
  f->total = comm_reduce_integer(f->ranks, COMM_SUM, f->count);
  for (int rank = 0; rank < size; rank++) most = max_int64(most, starts[rank + 1] - starts[rank]);
  if ((double)most > UNEVEN * (double)starts[size] / size) {
    count_by_rank(f, starts[comm_rank(f->ranks)], starts[size], counts);
    st = comm_all_to_all(f->ranks, f->cells, counts, sizeof *f->cells, &arrived, err);
    free(f->cells);
    f->cells = arrived.items;
    f->count = arrived.count;
  }
done:
  free(arrived.counts);
  free(counts);
  free(starts);
  return st;
}

status forest_plant(forest *f, error *err) {
  const id_run roots = runs_even(f->ranks, bisection_root_count(&f->lattice->bisection));
  free(f->cells);
  f->cells = alloc_array(roots.count, sizeof *f->cells);
  f->count = 0;
  TRY(comm_agree(f->ranks, f->cells != NULL ? OK : fail_memory(err), err));
  for (int64_t root = roots.first; root < roots.first + roots.count; root++)
    f->cells[f->count++] = (forest_cell){bisection_root(&f->lattice->bisection, root), true, UINT64_MAX};
  return even_out(f, err);
}

/* `st` is this rank's so far. */
static status halve(forest *f, status st, const cell_fate *fates, error *err) {
  int64_t room = 0, count = 0;
  for (int64_t i = 0; i < f->count && st == OK; i++) room += (fates[i] != CELL_SKIPPED) + (fates[i] == CELL_CUT);
  forest_cell *cells = alloc_array(room, sizeof *cells);
  st = comm_agree(f->ranks, cells != NULL ? st : fail_memory(err), err);
  for (int64_t i = 0; i < f->count && st == OK; i++) {
    const forest_cell *c = &f->cells[i];
    if (fates[i] == CELL_WHOLE) cells[count++] = (forest_cell){c->cell, false, c->regions};
    for (int side = 0; side < 2 && fates[i] == CELL_CUT; side++) {
      const lattice_cell half = bisection_half(&c->cell, side);
      if (!placement_is_below_box(f->placement, &half)) cells[count++] = (forest_cell){half, true, c->regions};
    }
  }
  free(f->cells);
  f->cells = cells;
  f->count = count;
  return st == OK ? even_out(f, err) : st;
}

status forest_cut(forest *f, const cell_fate *fates, error *err) {
  status st = OK;
  for (int64_t i = 0; i < f->count && st == OK; i++)
    if (fates[i] == CELL_CUT) st = bisection_cut_cell(&f->lattice->bisection, &f->cells[i].cell, err);
  return halve(f, st, fates, err);
}

/* Halves the new cells that are cut, and counts them on all ranks. */
static status grow_once(forest *f, int64_t *halved, error *err) {
  point_note *notes = alloc_array(f->count, sizeof *notes);
  cell_fate *fates = alloc_array(f->count, sizeof *fates);
  status st = comm_agree(f->ranks, notes != NULL && fates != NULL ? OK : fail_memory(err), err);
  int64_t count = 0, own = 0;
  for (forest_cell *c = f->cells; c < f->cells + f->count && st == OK; c++) {
    c->is_new = c->is_new && bisection_middle(&f->lattice->bisection, &c->cell, notes[count].point);
    count += c->is_new;
  }
  if (st == OK) st = homes_look_up(f->ranks, &f->cuts, notes, count, err);
  for (int64_t i = 0, n = 0; i < f->count && st == OK; i++) {
    fates[i] = f->cells[i].is_new && notes[n++].value ? CELL_CUT : CELL_WHOLE;
    own += fates[i] == CELL_CUT;
  }
  free(notes);
  *halved = comm_reduce_integer(f->ranks, COMM_SUM, own);
  if (st == OK && *halved > 0) st = halve(f, OK, fates, err);
  free(fates);
  return st;
}

static status note_octahedra(forest *f, error *err) {
  point_note *notes = alloc_array(f->count, sizeof *notes);
  status st = comm_agree(f->ranks, notes != NULL ? OK : fail_memory(err), err);
  int64_t count = 0;
  for (int64_t i = 0; i < f->count && st == OK; i++) {
    octahedron o;
    if (octahedron_of(f->lattice, &f->cells[i].cell, &o))
      memcpy(notes[count++].point, o.other_center, sizeof o.other_center);
  }
  if (st == OK) st = homes_look_up(f->ranks, &f->cuts, notes, count, err);
  for (int64_t i = 0; i < count && st == OK; i++)
    if (notes[i].value) st = point_table_add(&f->lattice->bisection.cuts, notes[i].point, &(local_index){0}, err);
  free(notes);
  return comm_agree(f->ranks, st, err);
}

status forest_grow(forest *f, error *err) {
  status st = homes_keep(f->ranks, &f->lattice->bisection.cuts, &f->cuts, err);
  point_table_free(&f->lattice->bisection.cuts);
  for (int64_t i = 0; i < f->count; i++) f->cells[i].is_new = true;
  for (int64_t halved = 1; halved > 0 && st == OK;) st = grow_once(f, &halved, err);
  return st == OK ? note_octahedra(f, err) : st;
}

void forest_free(forest *f) {
  point_table_free(&f->cuts);
  free(f->cells);
  f->cells = NULL;
  f->count = 0;
}
