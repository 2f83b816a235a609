#include "solver/domain/coefficients.h"

#include "base/numbers.h"

/* As kernels/waves.tg has them. */
static void find_openings(const domain *d, local_index cell, double opens[CELL_FACES]) {
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index side = d->problem->mesh->neighbour_side[cell][face];
    const int32_t across = side != NO_SIDE ? lts_start(&d->clusters, side / CELL_FACES) : 0;
    opens[face] = max_int(lts_start(&d->clusters, cell), across);
  }
}

static void fill_set(const domain *d, const element_set *set) {
  const store *s = &d->store;
  const array *steps = store_find(s, set, "step", 0);
  const array *gradients = store_find(s, set, "gradient", 0);
  const array *normals = store_find(s, set, "normal", 0);
  const array *openings = store_find(s, set, "opens", 0);
  const coefficient_array *named = set->equation->coefficients;
  const array *arrays[MAX_COEFFICIENT_ARRAYS];
  for (int i = 0; named[i].name != NULL; i++) arrays[i] = store_find(s, set, named[i].name, 0);

#pragma omp parallel for schedule(static)
  for (int64_t element = 0; element < set->elements; element++) {
    const local_index cell = set->cell[element];
    if (cell == IDLE_LANE) continue;
    const surroundings around = surroundings_of(d->problem, cell);
    array_put(steps, element, &(double){domain_step(d, cell)});
    array_put(gradients, element, around.geometry.gradient[1]);
    array_put(normals, element, around.geometry.normal[0]);
    double opens[CELL_FACES], values[MAX_CELL_COEFFICIENTS] = {0};
    find_openings(d, cell, opens);
    array_put(openings, element, opens);
    set->equation->fill(&around, values);
    for (int i = 0; named[i].name != NULL; i++)
      array_put(arrays[i], element, values + named[i].offset / sizeof(double));
  }
}

void coefficients_fill(const domain *d) { FOR_EACH_SET(set, &d->sets) fill_set(d, set); }

status coefficients_fetch_adjoints(const domain *d, coefficient_adjoints *out, error *err) {
  FOR_EACH_SET(set, &d->sets) {
    const coefficient_array *named = set->equation->coefficients;
    for (int i = 0; named[i].name != NULL; i++)
      out->of[set->number][i] = store_adjoint_of(&d->store, store_find(&d->store, set, named[i].name, 0));
  }
  for (const array *a = d->store.first; a != NULL; a = a->next) {
    const array *bar = store_adjoint_of(&d->store, a);
    if (bar != NULL && !sets_write(&d->sets, a->shape->name)) TRY(store_fetch(&d->store, bar, err));
  }
  return OK;
}

void coefficients_read_adjoints(const domain *d, const coefficient_adjoints *all, local_index cell, double *adjoints) {
  const element_set *set = domain_set(d, cell);
  const coefficient_array *named = set->equation->coefficients;
  for (int i = 0; named[i].name != NULL; i++) {
    const array *bar = all->of[set->number][i];
    if (bar != NULL) array_get(bar, d->layout.element[cell], adjoints + named[i].offset / sizeof(double));
  }
}
