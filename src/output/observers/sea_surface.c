/* sea_surface.csv: the mean height of each face of the sea surface, when the run ends. */
#include "physics/sea_surface.h"
#include "base/alloc.h"
#include "folder/face_table.h"
#include "folder/output_file.h"
#include "observers/observer.h"

#include <stdlib.h>

#define SEA_FILE "sea_surface.csv"

static bool is_wanted(const observer_setup *setup) { return setup->model->faults.sea != NULL; }

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, SEA_FILE);
}

static double bytes(const void *self, double share_left) {
  enum { ROW_BYTES = 50 };
  (void)share_left;
  return output_file_bytes((double)((const observer_setup *)self)->model->faults.sea_total * ROW_BYTES);
}

static status write_heights(const observer_setup *setup, solver *s, double *heights, face_row *rows, error *err) {
  const model *m = setup->model;
  const face_group *sea = m->faults.sea;
  const int size = sea_surface_rows(m->problem.order);
  TRY(comm_agree(m->problem.ranks, heights != NULL && rows != NULL ? OK : fail_memory(err), err));
  TRY(solver_read_faces(s, sea, "height", heights, err));
  for (int64_t face = 0; face < sea->count; face++) {
    rows[face] = face_row_of(m, sea, face);
    mesh_side_center(&m->mesh, sea->sides[face][0], rows[face].values);
    rows[face].values[2] = 0;
    for (int r = 0; r < size; r++) rows[face].values[2] += heights[face * size + r] / size;
  }
  return face_table_write(m, setup->directory, SEA_FILE, "x,y,height", rows, sea->count, err);
}

static status finish(void *self, run_end *end, error *err) {
  const observer_setup *setup = self;
  const int64_t faces = setup->model->faults.sea->count;
  double *heights = alloc_array(faces * sea_surface_rows(setup->model->problem.order), sizeof *heights);
  face_row *rows = alloc_array(faces, sizeof *rows);
  const status st = write_heights(setup, end->solver, heights, rows, err);
  free(heights);
  free(rows);
  return st;
}

const observer sea_surface_observer = {
    .state_bytes = sizeof(observer_setup),
    .is_wanted = is_wanted,
    .create = observer_keep_setup,
    .files = files,
    .bytes = bytes,
    .finish = finish,
};
