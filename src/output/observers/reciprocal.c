/* The strain at the foci, in a run for Green's functions. Each cell's share goes to the rank that writes its focus,
 * and they are summed there in the order of the whole mesh. */
#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "greens/greens_file.h"
#include "hdf5/h5_file.h"
#include "observers/observer.h"
#include "physics/anisotropy.h"
#include "physics/spread.h"

#include <stdlib.h>
#include <string.h>

#define COMPLETE "complete_samples"

/* A share that arrives from some rank. */
typedef struct arrival {
  int64_t focus;
  global_id cell;
  int64_t position; /* Among all that arrive. */
} arrival;

typedef struct reciprocal {
  const model *model;
  const model_foci *foci;
  const char *directory;
  h5_file *file;
  int64_t taken;

  point_sampler sampler;
  local_index *cells;
  double (*nodes)[4], columns[STRESSES][COMPONENTS];
  double (*compliance)[STIFFNESS_SIZE]; /* Of each of those cells, */
  double (*strains)[STRESSES];          /* and at each of its nodes. */

  comm_received shares;
  size_t share_bytes;
  local_index *listed; /* Each share's cell among those. */
  double (*parts)[STRESSES];
  int64_t *counts; /* Of the shares for each rank. */

  id_run own;
  comm_received arrivals; /* By focus and cell. */
  float (*sums)[STRESSES];
} reciprocal;

static bool is_wanted(const observer_setup *setup) { return model_foci_of(setup->model) != NULL; }

static const focus_share *share_at(const reciprocal *r, int64_t i) {
  return (const focus_share *)((const char *)r->shares.items + (size_t)i * r->share_bytes);
}

static status list_cells(reciprocal *r, error *err) {
  const model *m = r->model;
  local_index *numbers = alloc_array(m->mesh.cell_count, sizeof *numbers), count = 0; /* From 1. */
  r->listed = alloc_array(r->shares.count, sizeof *r->listed);
  r->cells = alloc_array(min_int64(r->shares.count, m->mesh.cell_count), sizeof *r->cells);
  const bool has_memory = numbers != NULL && r->listed != NULL && r->cells != NULL;
  for (int64_t i = 0; i < r->shares.count && has_memory; i++) {
    const local_index cell = model_own_cell(m, share_at(r, i)->cell);
    if (numbers[cell] == 0) {
      r->cells[count] = cell;
      numbers[cell] = ++count;
    }
    r->listed[i] = numbers[cell] - 1;
  }
  free(numbers);
  r->compliance = alloc_array(count, sizeof *r->compliance);
  r->strains = alloc_array((int64_t)count * r->sampler.points, sizeof *r->strains);
  if (!has_memory || r->compliance == NULL || r->strains == NULL) return fail_memory(err);
  for (local_index i = 0; i < count; i++) material_compliance(&m->problem.materials[r->cells[i]], r->compliance[i]);
  r->sampler.cell_count = count;
  r->sampler.cells = r->cells;
  return OK;
}

static status make_room(reciprocal *r, error *err) {
  const comm *ranks = r->model->problem.ranks;
  const int order = r->model->problem.order;
  r->own = runs_even(ranks, r->foci->count);
  r->nodes = alloc_array(spread_node_count(order), sizeof *r->nodes);
  r->parts = alloc_array(r->shares.count, sizeof *r->parts);
  r->counts = alloc_array(comm_size(ranks), sizeof *r->counts);
  r->sums = alloc_array(r->own.count, sizeof *r->sums);
  if (r->nodes == NULL || r->parts == NULL || r->counts == NULL || r->sums == NULL) return fail_memory(err);
  for (int n = 0; n < spread_node_count(order); n++) spread_node(order, n, r->nodes[n]);
  for (int k = 0; k < STRESSES; k++) r->columns[k][k] = 1;
  r->sampler = (point_sampler){.interval = r->foci->clock.interval,
                               .pattern_count = 1,
                               .points = spread_node_count(order),
                               .barycentric = r->nodes,
                               .column_count = STRESSES,
                               .columns = r->columns};
  int rank = 0;
  for (int64_t i = 0; i < r->shares.count; i++) {
    while (share_at(r, i)->focus >= runs_even_start(ranks, rank + 1, r->foci->count)) rank++;
    r->counts[rank]++;
  }
  return list_cells(r, err);
}

static int by_focus_and_cell(const void *left, const void *right) {
  const arrival *a = left, *b = right;
  return a->focus != b->focus ? compare_int64(a->focus, b->focus) : compare_int64(a->cell, b->cell);
}

static status order_arrivals(reciprocal *r, error *err) {
  const comm *ranks = r->model->problem.ranks;
  arrival *leaving = alloc_array(r->shares.count, sizeof *leaving);
  status st = comm_agree(ranks, leaving != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < r->shares.count && st == OK; i++)
    leaving[i] = (arrival){share_at(r, i)->focus, share_at(r, i)->cell, 0};
  if (st == OK) st = comm_all_to_all(ranks, leaving, r->counts, sizeof *leaving, &r->arrivals, err);
  free(leaving);
  if (st != OK) return st;
  arrival *all = r->arrivals.items;
  for (int64_t i = 0; i < r->arrivals.count; i++) all[i].position = i;
  qsort(all, (size_t)r->arrivals.count, sizeof *all, by_focus_and_cell);
  return OK;
}

static status create(void *self, const observer_setup *setup, error *err) {
  reciprocal *r = self;
  r->model = setup->model;
  r->foci = model_foci_of(r->model);
  r->directory = setup->directory;
  TRY(foci_own_shares(r->model, &r->shares, &r->share_bytes, err));
  TRY(comm_agree(r->model->problem.ranks, make_room(r, err), err));
  return order_arrivals(r, err);
}

static void find_strains(const reciprocal *r, const float *stresses) {
  const int64_t points = r->sampler.cell_count * r->sampler.points;
  for (int64_t n = 0; n < points; n++) {
    double stress[STRESSES];
    for (int k = 0; k < STRESSES; k++) stress[k] = stresses[k * points + n];
    compliance_apply(r->compliance[n / r->sampler.points], stress, r->strains[n]);
  }
}

static void read_share(const reciprocal *r, int64_t i) {
  const double *weights = share_at(r, i)->weights;
  const double(*own)[STRESSES] = r->strains + (int64_t)r->listed[i] * r->sampler.points;
  double sum[STRESSES] = {0};
  for (int n = 0; n < r->sampler.points; n++) {
#pragma GCC unroll 6
    for (int k = 0; k < STRESSES; k++) sum[k] += weights[n] * own[n][k];
  }
  memcpy(r->parts[i], sum, sizeof sum);
}

static status take(void *self, int64_t sample, const float *values, error *err) {
  reciprocal *r = self;
  find_strains(r, values);
  for (int64_t i = 0; i < r->shares.count; i++) read_share(r, i);
  comm_received parts = {0};
  TRY(comm_all_to_all(r->model->problem.ranks, r->parts, r->counts, sizeof *r->parts, &parts, err));
  const arrival *next = r->arrivals.items, *end = next + r->arrivals.count;
  for (int64_t n = 0; n < r->own.count; n++) {
    double sum[STRESSES] = {0};
    for (; next < end && next->focus == r->own.first + n; next++) {
      for (int k = 0; k < STRESSES; k++) sum[k] += ((const double *)parts.items)[next->position * STRESSES + k];
    }
    for (int k = 0; k < STRESSES; k++) r->sums[n][k] = (float)sum[k];
  }
  comm_received_free(&parts);
  if (r->own.count > 0)
    h5_write(r->file, "/strain", 2, (int64_t[]){sample, r->own.first}, (int64_t[]){1, r->own.count}, r->sums);
  r->taken = sample + 1;
  return h5_check(r->file, err);
}

static void request(void *self, requests *all) {
  reciprocal *r = self;
  r->sampler.take = take;
  r->sampler.context = r;
  request_sampler(all, r->sampler);
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, GREENS_RUN_FILE);
}

static double file_bytes(const reciprocal *r) {
  return greens_file_bytes(r->foci) / (3 * (double)r->foci->station_count);
}

/* Its part of the file of all runs counts too. */
static double bytes(const void *self, double share_left) { return (1 + share_left) * file_bytes(self); }

static const fingerprint_part of_foci = {"of_foci", "another region of sources for its Green's functions", false};

static void sign(const void *self, signature *into) {
  const reciprocal *r = self;
  for (int64_t n = r->own.first; n < r->own.first + r->own.count; n++) {
    signer s = signer_of(into, n);
    sign_word(&s, r->foci->clock.samples);
    for (int d = 0; d < 3; d++)
      sign_number(&s, r->foci->points[n].position[d] / bounds_longest_side(&r->model->whole.box));
  }
}

static status resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  reciprocal *r = self;
  const file_path path = path_in(r->directory, GREENS_RUN_FILE);
  r->taken = sampler_samples_before(&r->sampler, from->tick, from->dt);
  const bool is_whole = h5_open(r->model->problem.ranks, path.text, true, &r->file, err) == OK &&
                        h5_get_integer(r->file, "/", COMPLETE) >= r->taken;
  return comm_agree(r->model->problem.ranks, is_whole ? OK : output_refuse_short(path.text, err), err);
}

static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  reciprocal *r = self;
  if (r->file != NULL) return OK;
  TRY(h5_create_result(r->model->problem.ranks, r->directory, GREENS_RUN_FILE, GREENS_VERSION, file_bytes(r), &r->file,
                       err));
  h5_set_integer(r->file, "/", COMPLETE, 0);
  h5_add_dataset(r->file, "/strain", (h5_shape){H5_FLOAT, 3, {r->foci->clock.samples, r->foci->count, STRESSES}}, NULL);
  TRY(h5_reserve(r->file, err));
  return h5_publish(r->file, err);
}

static status flush(void *self, error *err) {
  const reciprocal *r = self;
  return r->file != NULL ? h5_update_integer(r->file, "/", COMPLETE, r->taken, err) : OK;
}

static void destroy(void *self) {
  reciprocal *r = self;
  h5_close(r->file);
  comm_received_free(&r->shares);
  comm_received_free(&r->arrivals);
  void *arrays[] = {r->cells, r->nodes, r->compliance, r->strains, r->listed, r->parts, r->counts, r->sums};
  for (int i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

const observer reciprocal_observer = {
    .state_bytes = sizeof(reciprocal),
    .is_wanted = is_wanted,
    .create = create,
    .request = request,
    .files = files,
    .bytes = bytes,
    .signed_as = &of_foci,
    .sign = sign,
    .resume = resume,
    .start = start,
    .flush = flush,
    .destroy = destroy,
};
