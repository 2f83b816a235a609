#include "physics/viscosity.h"

#include "solver/domain/terms.h"

#include <math.h>

static void fill(const active_term *t, local_index cell) {
  const double *rates = t->data;
  const problem *p = t->domain->problem;
  const double share = viscosity_roughness(problem_order_of(p, cell)) / viscosity_roughness(p->order);
  const double loss = -expm1(-share * share * rates[cell] * term_split_time(t, cell));
  term_put(t, "viscous_loss", cell, &loss);
}

const term viscosity_term = {
    .name = "viscosity",
    .list = "viscosity",
    .count_entries = term_count_positive,
    .fill = fill,
    .is_split = true,
};
