#include "setup/reuse.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "physics/material.h"
#include "setup/cell_file.h"
#include "setup/steps.h"
#include "text/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

status model_find_reused(const node *reuse, model *m, error *err) {
  const char **path = &m->meshing.reused;
  TRY(model_input(m, reuse, path, err));
  struct stat about;
  if (stat(*path, &about) != 0 || !S_ISDIR(about.st_mode)) return OK;
  char *inside = path_join(*path, CELL_FILE_OF_RUN);
  if (inside == NULL) return fail_memory(err);
  const status st = model_add_input(m, inside, err);
  free(inside);
  if (st != OK) return st;
  *path = m->inputs.paths[m->inputs.count - 1];
  if (access(*path, R_OK) == 0) return OK;
  return refuse(err, reuse, "there is no %.400s; repeat that run with --set output.model=true", *path);
}

static bool is_whole(double value, int least, int most) {
  return value >= least && value <= most && value == floor(value);
}

static status read_request(const cell_file *f, const char *path, lts_request *out, error *err) {
  const double dt = cell_file_number(f, "dt");
  const double rate = cell_file_number(f, "rate");
  if (!isnormal(dt) || dt < 0 || !is_whole(rate, 1, LTS_MAX_RATE))
    return fail_at(err, BAD_INPUT, path, 0, "lacks a run's attributes dt and rate; give its " CELL_FILE_OF_RUN);
  *out = (lts_request){.rate = (int)rate, .dt = dt};
  return OK;
}

static status read_clusters(const cell_file *f, const char *path, global_id first, int64_t count, uint8_t **out,
                            error *err) {
  double *given = NULL;
  *out = alloc_array(count, sizeof **out);
  status st = *out != NULL ? cell_file_read(f, "cluster", first, count, 1, &given, err) : fail_memory(err);
  for (int64_t c = 0; c < count && st == OK; c++) {
    if (is_whole(given[c], 0, LTS_MAX_CLUSTERS - 1)) {
      (*out)[c] = (uint8_t)given[c];
    } else {
      st = fail_at(err, BAD_INPUT, path, 0, "cell %" PRId64 " is in cluster %g; give the file as its run wrote it",
                   first + c, given[c]);
    }
  }
  free(given);
  return st;
}

static double step_of(const lts_request *steps, uint8_t cluster) { return steps->dt * pow(steps->rate, cluster); }

/* Names the cell that is furthest over its limit, so that the remedy holds for all. */
static status check_stable(const node *reuse, const model *m, global_id first, const uint8_t *of_cell, error *err) {
  const problem *p = &m->problem;
  local_index worst = 0;
  double own = 0;
  for (local_index c = 0; c < p->mesh->cell_count; c++) {
    const double ratio = step_of(&p->stepping, of_cell[c]) / model_step_allowed(m, c);
    if (!(ratio > own)) continue;
    own = ratio;
    worst = c;
  }
  if (own < comm_reduce_real(p->ranks, COMM_MAX, own) || own <= LTS_SLACK) return OK;
  double center[3];
  mesh_cell_center(p->mesh, worst, center);
  return refuse(err, reuse,
                "cell %" PRId64 ", at " POINT_FORMAT ", has vp %.6g m/s, and its step of %.6g s is stable only up to "
                "%.6g m/s; lower its speed, or repeat the first run with %.2g more of time_stepping.headroom",
                first + worst, POINT_VALUES(center), material_vp(&p->materials[worst]),
                step_of(&p->stepping, of_cell[worst]), material_vp(&p->materials[worst]) / own,
                ceil(100 * (own - 1)) / 100);
}

static status read_steps(const cell_file *file, const mesh_slice *s, global_id first, model *m, uint8_t **of_cell,
                         error *err) {
  TRY(read_request(file, m->meshing.reused, &m->problem.stepping, err));
  TRY(read_clusters(file, m->meshing.reused, first, s->mesh.cell_count, of_cell, err));
  return cell_file_check_places(file, &s->mesh, first, err);
}

status model_reuse_steps(const node *reuse, const mesh_slice *s, model *m, uint8_t **of_cell, error *err) {
  const comm *ranks = m->problem.ranks;
  const global_id first = s->starts[comm_rank(ranks)];
  cell_file *file = NULL;
  status st = cell_file_open(m->meshing.reused, m->whole.cells, &file, err);
  if (st == OK) st = read_steps(file, s, first, m, of_cell, err);
  cell_file_close(file);
  TRY(comm_agree(ranks, st, err));
  return comm_agree(ranks, check_stable(reuse, m, first, *of_cell, err), err);
}

/* A rank's cells lie anywhere in the file, so it reads a block of rows from each that it has not met yet. */
status model_reuse_viscosity(const model *m, double *viscosity, error *err) {
  enum { BLOCK = 1 << 16 };
  const char *path = m->meshing.reused;
  cell_file *file = NULL;
  status st = cell_file_open(path, m->whole.cells, &file, err);
  for (local_index cell = 0; st == OK && cell < m->mesh.cell_count && cell_file_has(file, "viscosity");) {
    const global_id first = mesh_cell_id(&m->mesh, cell);
    const global_id end = min_int64(first + BLOCK, m->whole.cells);
    double *rows = NULL;
    st = cell_file_read(file, "viscosity", first, end - first, 1, &rows, err);
    for (; st == OK && cell < m->mesh.cell_count && mesh_cell_id(&m->mesh, cell) < end; cell++) {
      viscosity[cell] = rows[mesh_cell_id(&m->mesh, cell) - first];
      if (isfinite(viscosity[cell]) && viscosity[cell] >= 0) continue;
      st = fail_at(err, BAD_INPUT, path, 0, "cell %" PRId64 " has a viscosity of %g; give the file as its run wrote it",
                   mesh_cell_id(&m->mesh, cell), viscosity[cell]);
    }
    free(rows);
  }
  cell_file_close(file);
  return st;
}
