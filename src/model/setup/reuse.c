#include "setup/reuse.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/starts.h"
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

typedef enum stored_fact { CLUSTER, ORDER, START, FACTS } stored_fact;

/* A file that lacks the orders or the starts is from a run that had one of each. */
static status read_fact(const cell_file *f, const char *path, stored_fact fact, id_run rows, cell_steps *out,
                        error *err) {
  static const struct {
    const char *name, *words;
    int least, most;
  } facts[FACTS] = {{"cluster", "is in cluster", 0, LTS_MAX_CLUSTERS - 1},
                    {"order", "has the order", MIN_ORDER, MAX_ORDER},
                    {"start", "starts at step", 0, LTS_LATEST_START}};
  if (fact != CLUSTER && !cell_file_has(f, facts[fact].name)) return OK;
  double *given = NULL;
  status st = cell_file_read(f, facts[fact].name, rows.first, rows.count, 1, &given, err);
  for (int64_t c = 0; c < rows.count && st == OK; c++) {
    if (!is_whole(given[c], facts[fact].least, facts[fact].most)) {
      st = fail_at(err, BAD_INPUT, path, 0, "cell %" PRId64 " %s %g; give the file as its run wrote it", rows.first + c,
                   facts[fact].words, given[c]);
    } else if (fact == START) {
      out[c].start = (int32_t)given[c];
    } else {
      *(fact == ORDER ? &out[c].order : &out[c].cluster) = (uint8_t)given[c];
    }
  }
  free(given);
  return st;
}

static double step_of(const lts_request *steps, uint8_t cluster) { return steps->dt * pow(steps->rate, cluster); }

/* Names the cell that is furthest over its limit, so that the remedy holds for all. */
static status check_stable(const node *reuse, const model *m, global_id first, const cell_steps *of_cell, error *err) {
  const problem *p = &m->problem;
  local_index worst = 0;
  double own = 0;
  for (local_index c = 0; c < p->mesh->cell_count; c++) {
    const double ratio = step_of(&p->stepping, of_cell[c].cluster) / model_step_allowed(m, c);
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
                step_of(&p->stepping, of_cell[worst].cluster), material_vp(&p->materials[worst]) / own,
                ceil(100 * (own - 1)) / 100);
}

static status read_steps(const cell_file *file, const mesh_slice *s, const model *m, lts_request *request,
                         cell_steps **of_cell, error *err) {
  const id_run rows = {s->starts[comm_rank(m->problem.ranks)], s->mesh.cell_count};
  TRY(read_request(file, m->meshing.reused, request, err));
  *of_cell = alloc_array(rows.count, sizeof **of_cell);
  if (*of_cell == NULL) return fail_memory(err);
  for (int64_t c = 0; c < rows.count; c++) (*of_cell)[c].order = MAX_ORDER;
  for (stored_fact fact = 0; fact < FACTS; fact++) TRY(read_fact(file, m->meshing.reused, fact, rows, *of_cell, err));
  return cell_file_check_places(file, &s->mesh, rows.first, err);
}

status model_read_reused(const mesh_slice *s, const model *m, lts_request *request, cell_steps **of_cell, error *err) {
  cell_file *file = NULL;
  status st = cell_file_open(m->meshing.reused, m->whole.cells, &file, err);
  if (st == OK) st = read_steps(file, s, m, request, of_cell, err);
  cell_file_close(file);
  return comm_agree(m->problem.ranks, st, err);
}

status model_check_reused(const node *config, const mesh_slice *s, const model *m, const cell_steps *of_cell,
                          error *err) {
  const comm *ranks = m->problem.ranks;
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  return comm_agree(ranks, check_stable(reuse, m, s->starts[comm_rank(ranks)], of_cell, err), err);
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
