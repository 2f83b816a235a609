/* plastic_strain.csv: the plastic strain of the cells that have yielded by the run's end. */
#include "base/alloc.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "observers/observer.h"
#include "physics/plasticity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STRAIN_FILE "plastic_strain.csv"

enum { ROW_BYTES = 120 };

typedef struct strain_row {
  int64_t cell;
  double strain[STRESSES];
} strain_row;

static bool is_wanted(const observer_setup *setup) {
  return problem_term_data(&setup->model->problem, &plasticity_term) != NULL;
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, STRAIN_FILE);
}

/* If every solid cell yields. */
static double bytes(const void *self, double share_left) {
  (void)share_left;
  const model_whole *whole = &((const observer_setup *)self)->model->whole;
  return output_file_bytes((double)(whole->cells - whole->fluid_cells) * ROW_BYTES);
}

static void print_rows(FILE *file, const void *context) {
  const comm_received *all = context;
  const strain_row *rows = all->items;
  fputs("cell,exx,eyy,ezz,exy,eyz,exz\n", file);
  for (int64_t i = 0; i < all->count; i++) {
    fprintf(file, "%" PRId64, rows[i].cell);
    for (int c = 0; c < STRESSES; c++) fprintf(file, ",%.9e", rows[i].strain[c] + 0.0);
    fputc('\n', file);
  }
}

static bool has_yielded(const double strain[STRESSES]) {
  bool any = false;
  for (int c = 0; c < STRESSES; c++) any |= strain[c] != 0;
  return any;
}

static status write_rows(const observer_setup *setup, double (*strain)[STRESSES], error *err) {
  const mesh *m = &setup->model->mesh;
  const comm *ranks = setup->model->problem.ranks;
  int64_t count = 0;
  for (local_index cell = 0; cell < m->cell_count; cell++) count += has_yielded(strain[cell]);
  strain_row *rows = alloc_array(count, sizeof *rows), *next = rows;
  for (local_index cell = 0; cell < m->cell_count && rows != NULL; cell++) {
    if (!has_yielded(strain[cell])) continue;
    next->cell = mesh_cell_id(m, cell);
    memcpy(next++->strain, strain[cell], sizeof *strain);
  }
  comm_received all = {0};
  status st = gather_in_order(ranks, rows, count, sizeof *rows, &all, err);
  if (st == OK) st = output_replace(ranks, setup->directory, STRAIN_FILE, print_rows, &all, err);
  comm_received_free(&all);
  free(rows);
  return st;
}

static status finish(void *self, run_end *end, error *err) {
  const observer_setup *setup = self;
  if (end->solver == NULL) return OK;
  double(*strain)[STRESSES] = alloc_array(setup->model->mesh.cell_count, sizeof *strain);
  status st = comm_agree(setup->model->problem.ranks, strain != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = plasticity_read_strain(end->solver, strain, err);
  if (st == OK) st = write_rows(setup, strain, err);
  free(strain);
  return st;
}

const observer plastic_strain_observer = {
    .state_bytes = sizeof(observer_setup),
    .is_wanted = is_wanted,
    .create = observer_keep_setup,
    .files = files,
    .bytes = bytes,
    .finish = finish,
};
