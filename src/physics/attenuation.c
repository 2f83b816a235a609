/* The term that applies the mechanisms. attenuation_fit.c finds their weights. */
#include "physics/attenuation.h"

#include "base/alloc.h"
#include "physics/compensation.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
#include <string.h>

static const float solid_cost = 0.8F, fluid_cost = 0.15F;

/* The first of a cell's records in the pool of its memory, and in those of its rates. */
typedef struct first_records {
  int32_t memory, rates;
} first_records;

/* Those of one element set. A fluid has no `trace_gain`. */
typedef struct pools {
  array *memory, *relaxation, *trace_gain;
} pools;

typedef struct mechanisms {
  pools of_set[MAX_SETS];
  first_records *of_cell;
} mechanisms;

/* As the pools `relaxation` and `trace_gain` have it. */
typedef struct relaxation {
  double loss, gain, trace_gain, survival;
} relaxation;

const attenuation *problem_attenuation(const problem *p) {
  static const attenuation none = {0};
  const attenuation *a = problem_term_data(p, &attenuation_term);
  return a != NULL ? a : &none;
}

static int count_of(const active_term *t) { return ((const attenuation *)t->data)->mechanisms; }
static bool is_fluid(const active_term *t, local_index cell) {
  return material_is_fluid(&t->domain->problem->materials[cell]);
}

static const pools *pools_of(const active_term *t, local_index cell) {
  return &((const mechanisms *)t->work)->of_set[t->domain->layout.set_of[cell]];
}

static int entries_of_material(const void *data, const material *m) {
  return material_attenuates(m) ? ((const attenuation *)data)->mechanisms : 0;
}

static float cost(const material *m) {
  if (!material_attenuates(m)) return 0;
  return material_is_fluid(m) ? fluid_cost : solid_cost;
}

/* A block's records lie together, lane by lane, in the order in which the kernels read them. */
static int32_t memory_record(const active_term *t, local_index cell, int mechanism, int half) {
  const mechanisms *own = t->work;
  return own->of_cell[cell].memory + (half * count_of(t) + mechanism) * domain_set(t->domain, cell)->program->lanes;
}

static int32_t rate_record(const active_term *t, local_index cell, int mechanism) {
  const mechanisms *own = t->work;
  return own->of_cell[cell].rates + mechanism * domain_set(t->domain, cell)->program->lanes;
}

/* The first that have not been given out. */
typedef struct record_counts {
  int64_t memory, rates;
} record_counts;

/* The pools are fastest in whole blocks, so if one lane has a Q, all get records. The others' rates stay 0. */
static status add_block(active_term *t, const element_set *set, int64_t block, record_counts *used, error *err) {
  const mechanisms *own = t->work;
  const int lanes = set->program->lanes;
  const int records = count_of(t) * lanes;
  const local_index *cells = set->cell + block * lanes;
  const bool fluid = is_fluid(t, cells[0]);
  if (used->memory + HALVES * records >= INT32_MAX || used->rates + records >= INT32_MAX)
    return fail(err, BAD_INPUT, "a rank has too many cells with a Q; use more ranks");
  const first_records first = {(int32_t)used->memory, (int32_t)used->rates};
  for (int lane = 0; lane < lanes && cells[lane] != IDLE_LANE; lane++)
    own->of_cell[cells[lane]] = (first_records){first.memory + lane, first.rates + lane};
  for (int32_t n = 0; n < records; n++) {
    const int32_t entry[] = {first.memory + n, fluid ? TG_NO_RECORD : first.memory + records + n, first.rates + n};
    TRY(term_add_element_entry(t, set, block * lanes + n % lanes, entry, err));
  }
  used->memory += fluid ? records : HALVES * records;
  used->rates += records;
  return OK;
}

/* The bulk of a compensated cell is one more mechanism, which never relaxes. The rates begin with a block of those. */
static status add_bulks(active_term *t, const active_term *compensation, error *err) {
  const array *rates = store_pool(&t->domain->store, "relaxation");
  const int lanes = rates->set->program->lanes;
  const compensated_cells *c = compensation->data;
  for (int lane = 0; lane < lanes; lane++) array_put(rates, lane, (double[]){0, 0, 1});
  for (int64_t place = 0; place < c->count; place++) {
    if (!term_is_in(t, c->cells[place])) continue;
    const int32_t normal = compensation_bulk_record(compensation, place, 0);
    const int32_t entry[] = {normal, compensation_bulk_record(compensation, place, 1), normal % lanes};
    TRY(term_add_entry(t, c->cells[place], entry, err));
  }
  return OK;
}

static bool is_of_solid(const element_set *set) { return set_argument(set, "trace_gain") != NULL; }

static status grow_pools(active_term *t, const element_set *set, record_counts more, error *err) {
  store *s = &t->domain->store;
  pools *own = &((mechanisms *)t->work)->of_set[set->number];
  TRY(store_add_records_of(s, set, is_of_solid(set) ? SOLID_MEMORY : "memory_1", more.memory, &own->memory, err));
  TRY(store_add_records_of(s, set, "relaxation", more.rates, &own->relaxation, err));
  return is_of_solid(set) ? store_add_records_of(s, set, "trace_gain", more.rates, &own->trace_gain, err) : OK;
}

static status add_set(active_term *t, const element_set *set, error *err) {
  const pools *own = &((const mechanisms *)t->work)->of_set[set->number];
  TRY(grow_pools(t, set, (record_counts){0}, err));
  record_counts used = {own->memory->count, own->relaxation->count};
  for (int64_t block = 0; block < set_blocks(set); block++) {
    if (term_is_in_block(t, set, block)) TRY(add_block(t, set, block, &used, err));
  }
  return grow_pools(t, set, (record_counts){used.memory - own->memory->count, used.rates - own->relaxation->count},
                    err);
}

/* The solids' rates come first, since only they have a `trace_gain`. */
static status plan(active_term *t, error *err) {
  domain *d = t->domain;
  mechanisms *own = t->work;
  own->of_cell = alloc_array(d->problem->mesh->cell_count, sizeof *own->of_cell);
  if (own->of_cell == NULL) return fail_memory(err);
  const array *bulks = store_pool(&d->store, SOLID_MEMORY);
  const bool has_bulks = bulks != NULL && bulks->count > 0;
  if (has_bulks) TRY(grow_pools(t, bulks->set, (record_counts){0, bulks->set->program->lanes}, err));
  FOR_EACH_SET(set, &d->sets) {
    if (is_of_solid(set)) TRY(add_set(t, set, err));
  }
  FOR_EACH_SET(set, &d->sets) {
    if (!is_of_solid(set)) TRY(add_set(t, set, err));
  }
  return has_bulks ? add_bulks(t, terms_find(d, &compensation_term), err) : OK;
}

static void release(active_term *t) { free(((mechanisms *)t->work)->of_cell); }

/* For that share of the cell's step, were it of this material. */
static void relaxations_of(const active_term *t, local_index cell, const material *m, double share,
                           relaxation out[MAX_MECHANISMS]) {
  const attenuation *a = t->data;
  const relaxation_weights y = attenuation_weights(a, m);
  const double time = share * domain_step(t->domain, cell);
  const double survival = exp(-problem_damping_rate(t->domain->problem, cell) * time);
  for (int n = 0; n < a->mechanisms; n++) {
    const double loss = -expm1(-a->omega[n] * time);
    const double shear = is_fluid(t, cell) ? y.bulk[n] : y.shear[n];
    out[n] = (relaxation){loss, loss * shear, loss * (y.bulk[n] - shear) / 3, survival};
  }
}

static void fill(const active_term *t, local_index cell) {
  const pools *own = pools_of(t, cell);
  relaxation r[MAX_MECHANISMS];
  relaxations_of(t, cell, &t->domain->problem->materials[cell], t->domain->split_share, r);
  for (int m = 0; m < count_of(t); m++) {
    array_put(own->relaxation, rate_record(t, cell, m), (double[]){r[m].loss, r[m].gain, r[m].survival});
    if (!is_fluid(t, cell)) array_put(own->trace_gain, rate_record(t, cell, m), &r[m].trace_gain);
  }
}

static int stress_size(const active_term *t, local_index cell) { return STRESSES * domain_rows(t->domain, cell); }
static int record_size(const active_term *t) {
  return count_of(t) * STRESSES * rows_at_order(t->domain->problem->order);
}

/* As [mechanism][STRESSES][rows]. A cell without a Q has zeros. */
static void get_memory(const active_term *t, int64_t record, double *stress) {
  const local_index cell = (local_index)record;
  const array *memory = pools_of(t, cell)->memory;
  const int rows = domain_rows(t->domain, cell);
  memset(stress, 0, (size_t)record_size(t) * sizeof *stress);
  for (int m = 0; m < count_of(t) && term_is_in(t, cell); m++, stress += stress_size(t, cell)) {
    if (is_fluid(t, cell)) { /* Its one column stands for all three normal stresses. */
      for (int c = SXX; c <= SZZ; c++) array_get(memory, memory_record(t, cell, m, 0), stress + c * rows);
    } else {
      for (int half = 0; half < HALVES; half++)
        array_get(memory, memory_record(t, cell, m, half), stress + half * HALF * rows);
    }
  }
}

static void put_memory(active_term *t, int64_t record, const double *stress) {
  const local_index cell = (local_index)record;
  const int rows = domain_rows(t->domain, cell);
  for (int m = 0; m < count_of(t) && term_is_in(t, cell); m++, stress += stress_size(t, cell)) {
    for (int half = 0; half < (is_fluid(t, cell) ? 1 : HALVES); half++)
      array_put(pools_of(t, cell)->memory, memory_record(t, cell, m, half), stress + half * HALF * rows);
  }
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  out[0] = (state_part){.name = MEMORY_PART,
                        .size = record_size(t),
                        .count = t->domain->problem->mesh->cell_count,
                        .get = get_memory,
                        .put = put_memory};
  return 1;
}

/* As relax_reading in kernels/attenuation.tg. */
static void relax_reading(const active_term *t, local_index cell, double share, double *q) {
  const int rows = domain_rows(t->domain, cell);
  const int size = stress_size(t, cell);
  relaxation r[MAX_MECHANISMS], all = {0};
  relaxations_of(t, cell, &t->domain->problem->materials[cell], share, r);
  double whole[STRESSES * MAX_ROWS], memory[MAX_MECHANISMS * STRESSES * MAX_ROWS];
  memcpy(whole, q, (size_t)size * sizeof *q);
  get_memory(t, cell, memory);
  for (int m = 0; m < count_of(t); m++) {
    for (int n = 0; n < size; n++) {
      whole[n] += memory[m * size + n];
      q[n] += r[m].loss * memory[m * size + n];
    }
    all.gain += r[m].gain;
    all.trace_gain += r[m].trace_gain;
  }
  for (int n = 0; n < size; n++) {
    const int row = n % rows;
    const double trace = n < HALF * rows ? whole[row] + whole[rows + row] + whole[2 * rows + row] : 0;
    q[n] -= all.gain * whole[n] + all.trace_gain * trace;
  }
}

/* Only `trace_gain` depends on the wave speeds. */
double attenuation_weigh(const domain *d, local_index cell, const material *m) {
  const active_term *t = terms_find(d, &attenuation_term);
  if (t == NULL || !term_is_in(t, cell) || is_fluid(t, cell)) return 0;
  const array *weights = store_adjoint_of(&d->store, pools_of(t, cell)->trace_gain);
  relaxation r[MAX_MECHANISMS];
  relaxations_of(t, cell, m, 1, r);
  double sum = 0, weight = 0;
  for (int n = 0; n < count_of(t); n++) {
    array_get(weights, rate_record(t, cell, n), &weight);
    sum += weight * r[n].trace_gain;
  }
  return sum;
}

const term attenuation_term = {
    .name = "attenuation",
    .list = "mechanisms",
    .entries_of_material = entries_of_material,
    .cost = cost,
    .work_bytes = sizeof(mechanisms),
    .plan = plan,
    .release = release,
    .state_parts = state_parts,
    .fill = fill,
    .is_split = true,
    .complete_reading = relax_reading,
};
