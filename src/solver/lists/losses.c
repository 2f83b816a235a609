#include "solver/lists/losses.h"

#include "base/alloc.h"
#include "solver/attenuation.h"
#include "solver/device/points.h"

#include <stdlib.h>
#include <string.h>

/* The first of a cell's records in each pool, or TG_NO_RECORD. */
typedef struct lossy_cell {
  int32_t memory, relaxation, fading;
} lossy_cell;

static double damping_of(const problem *p, local_index cell) { return p->damping != NULL ? p->damping[cell] : 0; }
static bool is_fluid(const domain *d, local_index cell) { return domain_kind(d, cell) == CELL_ACOUSTIC; }
static const array *memory_pool(const losses *l, const domain *d, local_index cell) {
  return l->memory[kind_of_material(domain_kind(d, cell))];
}

/* A block's records lie together, lane by lane, in the order in which the kernels read them. */
static int32_t memory_record(const losses *l, const domain *d, local_index cell, int mechanism, int half) {
  return l->of_cell[cell].memory + (half * d->problem->attenuation.mechanisms + mechanism) * d->backend.waves->lanes;
}

static int32_t relaxation_record(const losses *l, const domain *d, local_index cell, int mechanism) {
  return l->of_cell[cell].relaxation + mechanism * d->backend.waves->lanes;
}

static bool has_memory(const losses *l, local_index cell) {
  return l->of_cell != NULL && l->of_cell[cell].memory != TG_NO_RECORD;
}

/* As the pools `relaxation` and `trace_gain` have it. */
typedef struct relaxation {
  double loss, gain, trace_gain, survival;
} relaxation;

/* For that share of the cell's step, were it of this material. */
static void relaxations_of(const domain *d, local_index cell, const material *m, double share,
                           relaxation out[MAX_MECHANISMS]) {
  const attenuation *a = &d->problem->attenuation;
  const relaxation_weights y = attenuation_weights(a, m);
  const double time = share * domain_step(d, cell), survival = exp(-damping_of(d->problem, cell) * time);
  for (int n = 0; n < a->mechanisms; n++) {
    const double loss = -expm1(-a->omega[n] * time), shear = is_fluid(d, cell) ? y.bulk[n] : y.shear[n];
    out[n] = (relaxation){loss, loss * shear, loss * (y.bulk[n] - shear) / 3, survival};
  }
}

static void fill_rates(const losses *l, const domain *d) {
  const problem *p = d->problem;
  const double share = l->share;
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    const lossy_cell own = l->of_cell[cell];
    if (own.fading != TG_NO_RECORD) {
      const double step = domain_step(d, cell), viscosity = p->viscosity != NULL ? p->viscosity[cell] : 0;
      store_put(&d->store, l->fading, own.fading,
                (double[]){-expm1(-damping_of(p, cell) * share * step), -expm1(-viscosity * share * step)});
    }
    if (own.relaxation == TG_NO_RECORD) continue;
    relaxation r[MAX_MECHANISMS];
    relaxations_of(d, cell, &d->problem->materials[cell], share, r);
    for (int m = 0; m < p->attenuation.mechanisms; m++) {
      store_put(&d->store, l->relaxation, relaxation_record(l, d, cell, m),
                (double[]){r[m].loss, r[m].gain, r[m].survival});
      store_put(&d->store, l->trace_gain, relaxation_record(l, d, cell, m), &r[m].trace_gain);
    }
  }
}

/* The records that have been given out so far, and the lists that lead to them. */
typedef struct loss_draft {
  int64_t memories[2], relaxations, fadings;
  list_draft mechanisms[CELL_KINDS], sponge[CELL_KINDS];
} loss_draft;

static status add_to_sponge(losses *l, const domain *d, local_index cell, loss_draft *draft, error *err) {
  if (!problem_damps(d->problem, cell)) return OK;
  l->of_cell[cell].fading = (int32_t)draft->fadings++;
  return domain_draft_entry(d, draft->sponge, cell, &l->of_cell[cell].fading, 1, err);
}

/* The pools are fastest in whole blocks, so if one lane has a Q, all get records. The others' rates stay 0. */
static status add_block(losses *l, const domain *d, cell_kind kind, int64_t block, loss_draft *draft, error *err) {
  const int lanes = d->backend.waves->lanes, records = d->problem->attenuation.mechanisms * lanes;
  const bool fluid = kind == CELL_ACOUSTIC;
  if (draft->memories[kind_of_material(kind)] + HALVES * records >= INT32_MAX ||
      draft->relaxations + records >= INT32_MAX)
    return fail(err, BAD_INPUT, "a rank has too many cells with a Q; use more ranks");
  const int32_t first_memory = (int32_t)draft->memories[kind_of_material(kind)],
                first_rate = (int32_t)draft->relaxations;
  status st = OK;
  bool any_q = false;
  for (int lane = 0; lane < lanes && st == OK; lane++) {
    const local_index cell = d->layout.kind[kind].cell[block * lanes + lane];
    if (cell == IDLE_LANE) continue;
    l->of_cell[cell] = (lossy_cell){TG_NO_RECORD, TG_NO_RECORD, TG_NO_RECORD};
    st = add_to_sponge(l, d, cell, draft, err);
    if (records == 0 || !material_attenuates(&d->problem->materials[cell])) continue;
    l->of_cell[cell].memory = first_memory + lane;
    l->of_cell[cell].relaxation = first_rate + lane;
    any_q = true;
  }
  if (!any_q) return st;
  for (int32_t n = 0; n < records && st == OK; n++) {
    const int32_t entry[] = {first_memory + n, fluid ? TG_NO_RECORD : first_memory + records + n, first_rate + n};
    st = list_draft_add(&draft->mechanisms[kind], block * lanes + n % lanes, entry, 3, err);
  }
  draft->memories[kind_of_material(kind)] += (fluid ? 1 : HALVES) * records;
  draft->relaxations += records;
  return st;
}

static status add_kind(losses *l, const domain *d, cell_kind kind, loss_draft *draft, error *err) {
  status st = OK;
  for (int64_t block = 0; block < tg_blocks(d->backend.waves, d->layout.kind[kind].elements) && st == OK; block++)
    st = add_block(l, d, kind, block, draft, err);
  return st;
}

/* The pool `relaxation` begins with this many records that leave a bulk as it is. */
static int bulk_rates(const domain *d) { return d->bulk_records > 0 ? d->backend.waves->lanes : 0; }

static status add_bulks(const domain *d, loss_draft *draft, error *err) {
  const problem *p = d->problem;
  status st = OK;
  for (int64_t n = 0; n < p->compensated_count && st == OK; n++) {
    if (!material_attenuates(&p->materials[p->compensated[n]])) continue;
    const int32_t lane = d->bulk_of[n] % d->backend.waves->lanes;
    const int32_t entry[] = {domain_bulk_record(d, n, BULK), domain_bulk_record(d, n, BULK + 1), lane};
    st = domain_draft_entry(d, draft->mechanisms, p->compensated[n], entry, 3, err);
  }
  return st;
}

static status add_pools(losses *l, domain *d, const loss_draft *draft, error *err) {
  store *s = &d->store;
  status st = store_add_pool(s, "memory", draft->memories[CELL_ELASTIC], &l->memory[CELL_ELASTIC], err);
  if (st == OK) st = store_add_pool(s, "fluid_memory", draft->memories[CELL_ACOUSTIC], &l->memory[CELL_ACOUSTIC], err);
  if (st == OK) st = store_add_pool(s, "relaxation", draft->relaxations, &l->relaxation, err);
  if (st == OK) st = store_add_pool(s, "trace_gain", draft->relaxations, &l->trace_gain, err);
  for (int n = 0; n < bulk_rates(d) && st == OK; n++) store_put(s, l->relaxation, n, (double[]){0, 0, 1});
  return st == OK ? store_add_pool(s, "fading", draft->fadings, &l->fading, err) : st;
}

status losses_create(domain *d, losses *out, error *err) {
  const problem *p = d->problem;
  const bool any = p->attenuation.mechanisms > 0 || p->damping != NULL || p->viscosity != NULL;
  *out = (losses){.of_cell = any ? alloc_array(p->mesh->cell_count, sizeof *out->of_cell) : NULL, .share = 1};
  status st = any && out->of_cell == NULL ? fail_memory(err) : OK;
  loss_draft draft = {.memories[CELL_ELASTIC] = d->bulk_records, .relaxations = bulk_rates(d)};
  for (cell_kind kind = 0; kind < CELL_KINDS && any && st == OK; kind++) st = add_kind(out, d, kind, &draft, err);
  if (st == OK) st = add_bulks(d, &draft, err);
  st = domain_add_lists(d, "mechanisms", draft.mechanisms, st, err);
  st = domain_add_lists(d, "sponge", draft.sponge, st, err);
  if (st == OK) st = add_pools(out, d, &draft, err);
  if (st == OK && any) fill_rates(out, d);
  return st;
}

status losses_set_share(losses *l, const domain *d, double share, error *err) {
  if (l->of_cell == NULL || share == l->share) return OK;
  l->share = share;
  fill_rates(l, d);
  status st = store_send(&d->store, l->relaxation, err);
  if (st == OK) st = store_send(&d->store, l->trace_gain, err);
  return st == OK ? store_send(&d->store, l->fading, err) : st;
}

status losses_fetch(const losses *l, const domain *d, error *err) {
  const status st = store_fetch_all(&d->store, l->memory[CELL_ELASTIC], err);
  return st == OK ? store_fetch_all(&d->store, l->memory[CELL_ACOUSTIC], err) : st;
}

status losses_send(const losses *l, const domain *d, error *err) {
  if (d->problem->attenuation.mechanisms == 0 && d->bulk_records == 0) return OK;
  const status st = store_send(&d->store, l->memory[CELL_ELASTIC], err);
  return st == OK ? store_send(&d->store, l->memory[CELL_ACOUSTIC], err) : st;
}

void losses_read_memory(const losses *l, const domain *d, local_index cell, int mechanism, double *stress) {
  const int rows = rows_at_order(d->problem->order);
  memset(stress, 0, (size_t)(VX * rows) * sizeof *stress);
  if (!has_memory(l, cell)) return;
  const array *pool = memory_pool(l, d, cell);
  if (is_fluid(d, cell)) { /* Its one column stands for all three normal stresses. */
    for (int u = SXX; u <= SZZ; u++)
      store_get(&d->store, pool, memory_record(l, d, cell, mechanism, 0), stress + u * rows);
    return;
  }
  for (int half = 0; half < HALVES; half++)
    store_get(&d->store, pool, memory_record(l, d, cell, mechanism, half), stress + half * HALF * rows);
}

void losses_write_memory(const losses *l, const domain *d, local_index cell, int mechanism, const double *stress) {
  if (!has_memory(l, cell)) return;
  for (int half = 0; half < (is_fluid(d, cell) ? 1 : HALVES); half++) {
    store_put(&d->store, memory_pool(l, d, cell), memory_record(l, d, cell, mechanism, half),
              stress + half * HALF * rows_at_order(d->problem->order));
  }
}

/* As relax_solid in kernels/losses.tg, but it leaves the memories as they are. */
static void relax(const losses *l, const domain *d, local_index cell, double share, double *q) {
  const int rows = rows_at_order(d->problem->order);
  relaxation r[MAX_MECHANISMS], all = {0};
  relaxations_of(d, cell, &d->problem->materials[cell], share, r);
  double whole[VX * MAX_ROWS], memory[VX * MAX_ROWS];
  memcpy(whole, q, (size_t)(VX * rows) * sizeof *q);
  for (int m = 0; m < d->problem->attenuation.mechanisms; m++) {
    losses_read_memory(l, d, cell, m, memory);
    for (int n = 0; n < VX * rows; n++) {
      whole[n] += memory[n];
      q[n] += r[m].loss * memory[n];
    }
    all.gain += r[m].gain;
    all.trace_gain += r[m].trace_gain;
  }
  for (int n = 0; n < VX * rows; n++) {
    const double trace = n < HALF * rows ? whole[n % rows] + whole[rows + n % rows] + whole[2 * rows + n % rows] : 0;
    q[n] -= all.gain * whole[n] + all.trace_gain * trace;
  }
}

void losses_apply(const losses *l, const domain *d, local_index cell, double share, double *q) {
  if (l->of_cell == NULL || share == 0) return;
  if (has_memory(l, cell)) relax(l, d, cell, share, q);
  if (l->of_cell[cell].fading == TG_NO_RECORD) return;
  const double survival = exp(-damping_of(d->problem, cell) * share * domain_step(d, cell));
  for (int n = 0; n < UNKNOWNS * rows_at_order(d->problem->order); n++) q[n] *= survival;
}

double losses_weigh(const losses *l, const domain *d, local_index cell, const material *m, const array *weights) {
  if (!has_memory(l, cell)) return 0;
  relaxation r[MAX_MECHANISMS];
  relaxations_of(d, cell, m, 1, r);
  double sum = 0, weight = 0;
  for (int n = 0; n < d->problem->attenuation.mechanisms; n++) {
    store_get(&d->store, weights, relaxation_record(l, d, cell, n), &weight);
    sum += weight * r[n].trace_gain;
  }
  return sum;
}

void losses_free(losses *l) {
  free(l->of_cell);
  *l = (losses){0};
}
