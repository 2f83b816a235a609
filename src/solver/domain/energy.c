/* The sum is that of comm/total.c, with the device in the place of its loops: each energy becomes a fixed-point number,
 * in units of the largest of all ranks, and the digits are summed exactly. */
#include "solver/domain/energy.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

enum { DIGITS = 3 };

/* A real holds the sum of 256 digits exactly, and an int64_t that of 2^37. */
enum { DOUBLE_RADIX = 1 << 26, SINGLE_RADIX = 1 << 16 };

static const char *const root_names[ENERGY_FORMS] = {"root_kinetic", "root_strain"};

/* A position among physics_media. */
static int medium_of(const domain *d, const element_set *set) {
  const char *media[MAX_EQUATIONS];
  physics_media(d->problem->physics, media);
  int position = 0;
  while (strcmp(media[position], set->equation->medium) != 0) position++;
  return position;
}

/* Of the kernels that reduce a set's roots. */
static int64_t reducing_elements(const element_set *set) {
  return divide_up(set_blocks(set), set_argument(set, "roots")->size) * set->program->lanes;
}

static size_t result_bytes(const element_set *set, const char *result) {
  return tg_bytes(set->program, set_argument(set, result), reducing_elements(set));
}

status energy_create(domain *d, error *err) {
  size_t bytes = 0;
  FOR_EACH_SET(set, &d->sets) {
    const int64_t padded = reducing_elements(set) * set_argument(set, "roots")->size;
    for (energy_form form = 0; form < ENERGY_FORMS; form++)
      TRY(store_add_elements(&d->store, set, root_names[form], EVERY_PHASE, padded, NULL, err));
    bytes += ENERGY_FORMS * result_bytes(set, "digits");
  }
  reader_reserve(d, bytes);
  return OK;
}

static const array *roots_of(const domain *d, const element_set *set, energy_form form) {
  return store_find(&d->store, set, root_names[form], 0);
}

static reader_launch reduction(const domain *d, const element_set *set, energy_form form, kernel_role role,
                               const char *result) {
  return (reader_launch){.set = set,
                         .role = role,
                         .blocks = reducing_elements(set) / set->program->lanes,
                         .given = {{"roots", .resident = roots_of(d, set, form)->resident}},
                         .result = result,
                         .bytes = result_bytes(set, result)};
}

static void keep_largest(const element_set *set, const void *result, double *largest) {
  const tg_argument *shape = set_argument(set, "most");
  for (int64_t element = 0; element < reducing_elements(set); element++) {
    double root = 0;
    tg_unpack(set->program, shape, result, element, 1, &root);
    *largest = isnan(root) ? INFINITY : fmax(*largest, root);
  }
}

static status measure(reader *r, double split_power, double largest[MAX_EQUATIONS][ENERGY_FORMS], error *err) {
  const domain *d = r->domain;
  const void *results[MAX_SETS][ENERGY_FORMS] = {{0}};
  FOR_EACH_SET(set, &d->sets) {
    if (set->elements == 0) continue;
    reader_add(
        r, &(reader_launch){set, KERNEL_MEASURE, .blocks = set_blocks(set), .given = {{"split_power", split_power}}});
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      const reader_launch wanted = reduction(d, set, form, KERNEL_LARGEST, "most");
      results[set->number][form] = reader_add(r, &wanted);
    }
  }
  TRY(reader_run(r, err));
  FOR_EACH_SET(set, &d->sets) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++)
      keep_largest(set, results[set->number][form], &largest[medium_of(d, set)][form]);
  }
  return OK;
}

status energy_measure(reader *r, double split_power, double largest[ENERGY_FORMS], error *err) {
  double of[MAX_EQUATIONS][ENERGY_FORMS] = {{0}};
  const status st = measure(r, split_power, of, err);
  for (energy_form form = 0; form < ENERGY_FORMS; form++) {
    largest[form] = 0;
    for (int medium = 0; medium < MAX_EQUATIONS; medium++) largest[form] = fmax(largest[form], of[medium][form]);
  }
  return st;
}

static double radix_of(const domain *d) {
  return d->problem->precision == PRECISION_DOUBLE ? DOUBLE_RADIX : SINGLE_RADIX;
}

static void add_digits(const element_set *set, const void *result, int64_t sums[DIGITS]) {
  const tg_argument *shape = set_argument(set, "digits");
  for (int64_t element = 0; element < reducing_elements(set); element++) {
    double digits[DIGITS];
    tg_unpack(set->program, shape, result, element, 1, digits);
    for (int place = 0; place < DIGITS; place++) sums[place] += (int64_t)digits[place];
  }
}

static bool can_be_unit(double root) { return root > 0 && isfinite(root); }

static status sum_digits(reader *r, double units[MAX_EQUATIONS][ENERGY_FORMS],
                         int64_t sums[MAX_EQUATIONS][ENERGY_FORMS][DIGITS], error *err) {
  const domain *d = r->domain;
  const void *results[MAX_SETS][ENERGY_FORMS] = {{0}};
  FOR_EACH_SET(set, &d->sets) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      const double unit = units[medium_of(d, set)][form];
      if (set->elements == 0 || !can_be_unit(unit)) continue;
      reader_launch wanted = reduction(d, set, form, KERNEL_DIGITS, "digits");
      wanted.given[1] = (given_argument){.name = "unit", .number = unit};
      wanted.given[2] = (given_argument){.name = "radix", .number = radix_of(d)};
      results[set->number][form] = reader_add(r, &wanted);
    }
  }
  TRY(reader_run(r, err));
  FOR_EACH_SET(set, &d->sets) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      if (results[set->number][form] != NULL)
        add_digits(set, results[set->number][form], sums[medium_of(d, set)][form]);
    }
  }
  return OK;
}

status energy_total(reader *r, double split_power, double totals[MAX_EQUATIONS][ENERGY_FORMS], error *err) {
  const comm *ranks = r->domain->problem->ranks;
  double units[MAX_EQUATIONS][ENERGY_FORMS] = {{0}};
  int64_t sums[MAX_EQUATIONS][ENERGY_FORMS][DIGITS] = {{{0}}};
  TRY(comm_agree(ranks, measure(r, split_power, units, err), err));
  comm_reduce_reals(ranks, COMM_MAX, (double *)units, sizeof units / sizeof(double));
  TRY(comm_agree(ranks, sum_digits(r, units, sums, err), err));
  comm_reduce_integers(ranks, COMM_SUM, (int64_t *)sums, sizeof sums / sizeof(int64_t));
  for (int medium = 0; medium < MAX_EQUATIONS; medium++) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      const double unit = units[medium][form];
      double share = 0;
      for (int place = DIGITS - 1; place >= 0; place--)
        share = (share + (double)sums[medium][form][place]) / radix_of(r->domain);
      totals[medium][form] = can_be_unit(unit) ? share * unit * unit : unit;
    }
  }
  return OK;
}

status energy_roots(const domain *d, energy_form form, double *roots, error *err) {
  FOR_EACH_SET(set, &d->sets) {
    const array *a = roots_of(d, set, form);
    TRY(store_fetch_first(&d->store, a, set->elements, err));
    for (int64_t element = 0; element < set->elements; element++) {
      if (set->cell[element] != IDLE_LANE) array_get(a, element, &roots[set->cell[element]]);
    }
  }
  return OK;
}
