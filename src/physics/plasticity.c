#include "physics/plasticity.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "physics/anisotropy.h"
#include "physics/compensation.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
#include <string.h>

#define COMPENSATED_LIST "plastic_compensated"

/* As the pool `strength` has it. */
typedef struct strength {
  double deviator[STRESSES], limit, sine, share;
} strength;

typedef struct plastic_cells {
  array *strength[MAX_SETS], *yielded[MAX_SETS];
  int64_t first_record[MAX_SETS]; /* A set has a record for each element. */
  int64_t count;
  local_index *cells; /* Rising. */
} plastic_cells;

static const plastic_rock *rock_of(const active_term *t, local_index cell) {
  return (const plastic_rock *)t->data + cell;
}

static strength strength_of(const plastic_rock *rock, double step) {
  const double secant = hypot(1, rock->friction);
  const double mean = (rock->prestress[SXX] + rock->prestress[SYY] + rock->prestress[SZZ]) / 3;
  strength s = {.sine = rock->friction / secant, .share = -expm1(-rock->rate * step)};
  s.limit = rock->cohesion / secant - s.sine * mean;
  for (int c = 0; c < STRESSES; c++) s.deviator[c] = rock->prestress[c] - (c <= SZZ ? mean : 0);
  return s;
}

static double second_invariant(const double deviator[STRESSES]) {
  double sum = 0;
  for (int c = 0; c < STRESSES; c++) sum += deviator[c] * deviator[c] / (c <= SZZ ? 2 : 1);
  return sum;
}

bool plastic_rock_yields_at_rest(const plastic_rock *rock) {
  const strength s = strength_of(rock, 0);
  return rock->rate > 0 && sqrt(second_invariant(s.deviator)) > fmax(s.limit, 0);
}

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const plastic_rock *rocks = data;
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) entries[cell] = rocks[cell].rate > 0;
}

static int64_t record_of(const active_term *t, local_index cell) {
  const plastic_cells *own = t->work;
  return own->first_record[t->domain->layout.set_of[cell]] + t->domain->layout.element[cell];
}

/* The pools are fastest in whole blocks, so if one lane can yield, all are listed. The others' strength stays 0. */
static status add_block(active_term *t, const element_set *set, int64_t block, list_draft *compensated, error *err) {
  const plastic_cells *own = t->work;
  const active_term *compensation = terms_find(t->domain, &compensation_term);
  const bool has_bulks = compensation != NULL && term_is_in_block(compensation, set, block);
  const int lanes = set->program->lanes;
  for (int64_t element = block * lanes; element < (block + 1) * lanes; element++) {
    int32_t entry[1 + HALVES] = {(int32_t)(own->first_record[set->number] + element)};
    for (int half = 0; half < HALVES && has_bulks; half++)
      entry[1 + half] = compensation_bulk_of_cell(compensation, set->cell[element], half);
    TRY(has_bulks ? list_draft_add(compensated, element, entry, 1 + HALVES, err)
                  : term_add_element_entry(t, set, element, entry, err));
  }
  return OK;
}

static status add_set(active_term *t, const element_set *set, error *err) {
  plastic_cells *own = t->work;
  store *s = &t->domain->store;
  TRY(store_add_records_of(s, set, "strength", set->elements, &own->strength[set->number], err));
  TRY(store_add_records_of(s, set, "yielded", set->elements, &own->yielded[set->number], err));
  own->first_record[set->number] = own->yielded[set->number]->count - set->elements;
  list_draft compensated = {0};
  status st = OK;
  for (int64_t block = 0; block < set_blocks(set) && st == OK; block++) {
    if (term_is_in_block(t, set, block)) st = add_block(t, set, block, &compensated, err);
  }
  if (st == OK) st = store_add_list(s, set, COMPENSATED_LIST, EVERY_PHASE, &compensated, err);
  list_draft_free(&compensated);
  return st;
}

static status plan(active_term *t, error *err) {
  plastic_cells *own = t->work;
  const local_index cells = t->domain->problem->mesh->cell_count;
  own->cells = alloc_array(cells, sizeof *own->cells);
  if (own->cells == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < cells; cell++) {
    if (term_is_in(t, cell)) own->cells[own->count++] = cell;
  }
  FOR_EACH_SET(set, &t->domain->sets) {
    if (set_argument(set, t->term->list) != NULL) TRY(add_set(t, set, err));
  }
  return OK;
}

static void release(active_term *t) { free(((plastic_cells *)t->work)->cells); }

static void fill(const active_term *t, local_index cell) {
  const plastic_cells *own = t->work;
  const strength s = strength_of(rock_of(t, cell), domain_step(t->domain, cell));
  double numbers[sizeof s / sizeof(double)];
  memcpy(numbers, &s, sizeof s);
  array_put(own->strength[t->domain->layout.set_of[cell]], record_of(t, cell), numbers);
}

static local_index cell_at(const active_term *t, int64_t place) {
  return ((const plastic_cells *)t->work)->cells[place];
}

static global_id key(const active_term *t, int64_t place) {
  return mesh_cell_id(t->domain->problem->mesh, cell_at(t, place));
}

static const array *yielded_of(const active_term *t, local_index cell) {
  return ((const plastic_cells *)t->work)->yielded[t->domain->layout.set_of[cell]];
}

static void get(const active_term *t, int64_t place, double *lost) {
  array_get(yielded_of(t, cell_at(t, place)), record_of(t, cell_at(t, place)), lost);
}

static void put(active_term *t, int64_t place, const double *lost) {
  array_put(yielded_of(t, cell_at(t, place)), record_of(t, cell_at(t, place)), lost);
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  const plastic_cells *own = t->work;
  out[0] =
      (state_part){.name = t->term->name, .count = own->count, .size = STRESSES, .key = key, .get = get, .put = put};
  return 1;
}

/* Yielding can give the waves the energy of the prestress's deviator, even where that holds at first. */
static double energy_input(const active_term *t) {
  const problem *p = t->domain->problem;
  const plastic_cells *own = t->work;
  double energy = 0;
  for (const local_index *cell = own->cells; cell < own->cells + own->count; cell++) {
    const strength s = strength_of(rock_of(t, *cell), 0);
    energy += mesh_cell_geometry(p->mesh, *cell).volume * second_invariant(s.deviator) / (2 * p->materials[*cell].mu);
  }
  return sqrt(comm_reduce_real(p->ranks, COMM_SUM, energy));
}

status plasticity_read_strain(solver *s, double (*strain)[STRESSES], error *err) {
  const domain *d = solver_domain(s);
  const active_term *t = terms_find(d, &plasticity_term);
  memset(strain, 0, (size_t)d->problem->mesh->cell_count * sizeof *strain);
  if (t == NULL) return OK;
  TRY(solver_save(s, &(double){0}, err));
  const plastic_cells *own = t->work;
#pragma omp parallel for schedule(static)
  for (int64_t place = 0; place < own->count; place++) {
    double lost[STRESSES], compliance[STIFFNESS_SIZE];
    get(t, place, lost);
    material_compliance(&d->problem->materials[own->cells[place]], compliance);
    compliance_apply(compliance, lost, strain[own->cells[place]]);
  }
  return OK;
}

const term plasticity_term = {
    .name = "plasticity",
    .list = "plastic",
    .count_entries = count_entries,
    .work_bytes = sizeof(plastic_cells),
    .plan = plan,
    .release = release,
    .state_parts = state_parts,
    .fill = fill,
    .energy_input = energy_input,
    .forbids_adjoint = true,
};
