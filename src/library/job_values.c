/* The values of a paused run, in cells or at points of the whole mesh. The rank that has a cell fills in its rows. */
#include "library/job.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "provenance/model_file.h"
#include "run/pause.h"
#include "seismograms/recording.h"
#include "setup/points_locate.h"
#include "text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum value_kind { OF_MATERIAL, OF_WAVES, OF_PRESSURE, CENTER, VOLUME, GROUP, CLUSTER, ORDER, RANK } value_kind;

typedef struct named_value {
  const char *name;
  int width;
  value_kind kind;
  int first; /* Among the material's properties, or the waves' components. */
} named_value;

static const named_value named_values[] = {
    {"velocity", 3, OF_WAVES, VX},
    {"stress", STRESSES, OF_WAVES, SXX},
    {"pressure", 1, OF_PRESSURE, 0},
    {"rho", 1, OF_MATERIAL, PROPERTY_RHO},
    {"vp", 1, OF_MATERIAL, PROPERTY_VP},
    {"vs", 1, OF_MATERIAL, PROPERTY_VS},
    {"qp", 1, OF_MATERIAL, PROPERTY_QP},
    {"qs", 1, OF_MATERIAL, PROPERTY_QS},
    {"center", 3, CENTER, 0},
    {"volume", 1, VOLUME, 0},
    {"group", 1, GROUP, 0},
    {"cluster", 1, CLUSTER, 0},
    {"order", 1, ORDER, 0},
    {"rank", 1, RANK, 0},
};

static const named_value *find_value(const char *name) {
  for (int i = 0; i < COUNT_OF(named_values); i++) {
    if (strcmp(named_values[i].name, name) == 0) return &named_values[i];
  }
  return NULL;
}

int seissolc_width(const char *name) {
  const named_value *v = find_value(name);
  return v != NULL ? v->width : 0;
}

static void fill_row(const model *m, const named_value *v, local_index cell, const double *waves, double *row) {
  switch (v->kind) {
  case OF_MATERIAL: *row = model_file_property(&m->problem, (cell_property)v->first, cell); break;
  case OF_WAVES: memcpy(row, waves + v->first, (size_t)v->width * sizeof *row); break;
  case OF_PRESSURE: *row = pressure_of(waves[SXX], waves[SYY], waves[SZZ]); break;
  case CENTER: mesh_cell_center(&m->mesh, cell, row); break;
  case VOLUME: *row = mesh_cell_geometry(&m->mesh, cell).volume; break;
  case GROUP: *row = m->mesh.group[cell]; break;
  case CLUSTER: *row = model_cell_steps(m, cell).cluster; break;
  case ORDER: *row = problem_order_of(&m->problem, cell); break;
  case RANK: *row = comm_rank(m->problem.ranks); break;
  }
}

/* Either `cells` or `points` is given. */
typedef struct query {
  const char *name;
  int64_t count;
  const int64_t *cells;
  const double *points;

  const named_value *value;
  int64_t *ids; /* The cell of each row, or NO_ID. */
  int64_t own_count, *own_rows;
  mesh_point *own_places;
} query;

static const int64_t NO_ID = INT64_MAX, IN_FLUID = INT64_C(1) << 62;

/* As a receiver is, a point between cells is in the first solid one. */
static status locate_points(seissolc_job *job, const model *m, query *q, error *err) {
  if (job->locator == NULL) {
    job->is_solid = alloc_array(m->mesh.cell_count, sizeof *job->is_solid);
    for (local_index cell = 0; cell < m->mesh.cell_count && job->is_solid != NULL; cell++)
      job->is_solid[cell] = !material_is_fluid(&m->problem.materials[cell]);
    const status st =
        job->is_solid != NULL ? locator_create(&m->mesh, job->is_solid, &job->locator, err) : fail_memory(err);
    if (comm_agree(job->ranks, st, err) != OK) {
      job_forget_locator(job);
      return FAILED;
    }
    locator_set_whole(job->locator, &m->whole.box);
  }
  for (int64_t i = 0; i < q->count; i++) {
    const double *at = q->points + 3 * i;
    mesh_point place;
    const bool is_found = isfinite(at[0] + at[1] + at[2]) && locator_find(job->locator, at, &place);
    q->ids[i] = is_found ? mesh_cell_id(&m->mesh, place.cell) + (job->is_solid[place.cell] ? 0 : IN_FLUID) : NO_ID;
  }
  comm_reduce_integers(job->ranks, COMM_MIN, q->ids, q->count);
  for (int64_t i = 0; i < q->count; i++) {
    if (q->ids[i] != NO_ID) q->ids[i] %= IN_FLUID;
  }
  return OK;
}

static status take_cells(const model *m, query *q, error *err) {
  for (int64_t i = 0; i < q->count; i++) {
    q->ids[i] = q->cells[i];
    if (q->ids[i] < 0 || q->ids[i] >= m->whole.cells)
      return fail(err, BAD_INPUT, "there is no cell %" PRId64 "; give one from 0 to %" PRId64, q->ids[i],
                  m->whole.cells - 1);
  }
  return OK;
}

static void find_own_rows(const model *m, query *q) {
  for (int64_t i = 0; i < q->count; i++) {
    const local_index cell = q->ids[i] != NO_ID ? model_own_cell(m, q->ids[i]) : -1;
    if (cell < 0) continue;
    const mesh_point center = {cell, {0.25, 0.25, 0.25, 0.25}};
    q->own_places[q->own_count] = q->points != NULL ? mesh_point_in(&m->mesh, cell, q->points + 3 * i) : center;
    q->own_rows[q->own_count++] = i;
  }
}

/* The others' rows are zeros, so a sum of whole numbers gives all ranks the very bits. */
static status fill_rows(seissolc_job *job, const model *m, const query *q, double *values, error *err) {
  const named_value *v = q->value;
  const bool needs_waves = v->kind == OF_WAVES || v->kind == OF_PRESSURE;
  double *waves = alloc_array(q->own_count * COMPONENTS, sizeof *waves);
  status st = comm_agree(job->ranks, waves != NULL ? OK : fail_memory(err), err);
  if (st == OK && needs_waves) st = simulation_values(job->run, q->own_count, q->own_places, waves, err);
  if (st == OK && q->count > 0) {
    memset(values, 0, (size_t)(q->count * v->width) * sizeof *values);
    for (int64_t i = 0; i < q->own_count; i++)
      fill_row(m, v, q->own_places[i].cell, waves + i * COMPONENTS, values + q->own_rows[i] * v->width);
    comm_reduce_integers(job->ranks, COMM_SUM, (void *)values, q->count * v->width);
    for (int64_t n = 0; n < q->count * v->width; n++) {
      if (q->ids[n / v->width] == NO_ID) values[n] = NAN;
    }
  }
  free(waves);
  return st;
}

static status check_query(const seissolc_job *job, query *q, error *err) {
  if (job->run == NULL) return fail(err, BAD_INPUT, "no run is under way; advance the job first");
  uint64_t hash = HASH_START;
  if (q->count > 0 && q->points != NULL) hash = hash_bytes(hash, q->points, 3 * (size_t)q->count * sizeof *q->points);
  if (q->count > 0 && q->cells != NULL) hash = hash_bytes(hash, q->cells, (size_t)q->count * sizeof *q->cells);
  if (!comm_same(job->ranks, hash_text(hash, q->name)))
    return fail(err, BAD_INPUT, "the ranks ask for different values; ask for the same on all");
  if (q->count < 0 || (q->count > 0 && q->points == NULL && q->cells == NULL))
    return fail(err, BAD_INPUT, "the count is negative, or the list is NULL; give a list of 0 or more");
  q->value = find_value(q->name);
  if (q->value != NULL) return OK;
  error_set(err, NULL, 0, "cells have no '%.60s'; ask for one of", q->name);
  for (int i = 0; i < COUNT_OF(named_values); i++)
    text_append(err->message, sizeof err->message, "%s %s", i > 0 ? "," : "", named_values[i].name);
  return BAD_INPUT;
}

static status answer(seissolc_job *job, query *q, double *values, error *err) {
  TRY(check_query(job, q, err));
  const model *m = simulation_plan(job->run)->model;
  q->ids = alloc_array(q->count, sizeof *q->ids);
  q->own_rows = alloc_array(q->count, sizeof *q->own_rows);
  q->own_places = alloc_array(q->count, sizeof *q->own_places);
  TRY(comm_agree(job->ranks, q->ids && q->own_rows && q->own_places ? OK : fail_memory(err), err));
  TRY(q->points != NULL ? locate_points(job, m, q, err) : take_cells(m, q, err));
  find_own_rows(m, q);
  return fill_rows(job, m, q, values, err);
}

static seissolc_status ask(seissolc_job *job, query q, double *values) {
  error err;
  job_enter(job);
  const status st = answer(job, &q, values, &err);
  free(q.ids);
  free(q.own_rows);
  free(q.own_places);
  return job_leave(job, st, &err);
}

seissolc_status seissolc_cells(seissolc_job *job, const char *name, int64_t count, const int64_t *cells,
                               double *values) {
  return ask(job, (query){.name = name, .count = count, .cells = cells}, values);
}

seissolc_status seissolc_points(seissolc_job *job, const char *name, int64_t count, const double *points,
                                double *values) {
  return ask(job, (query){.name = name, .count = count, .points = points}, values);
}

void job_forget_locator(seissolc_job *job) {
  locator_destroy(job->locator);
  free(job->is_solid);
  job->locator = NULL;
  job->is_solid = NULL;
}
