/* The sum is that of comm/total.c, with the device in the place of its loops: each energy becomes a fixed-point number,
 * in units of the largest of all ranks, and the digits are summed exactly. */
#include "solver/domain/energy.h"

#include "base/numbers.h"

enum { DIGITS = 3, MATERIALS = 2 };

/* A real holds the sum of 256 digits exactly, and an int64_t that of 2^37. */
enum { DOUBLE_RADIX = 1 << 26, SINGLE_RADIX = 1 << 16 };

static const char *const root_names[ENERGY_FORMS] = {"root_kinetic", "root_strain"};

static const tg_argument *argument(const domain *d, const char *name) {
  return backend_argument(&d->backend, CELL_ELASTIC, name);
}

/* Of the kernels that reduce a kind's roots. */
static int64_t reducing_elements(const domain *d, cell_kind kind) {
  const tg_program *waves = d->backend.waves;
  return divide_up(tg_blocks(waves, d->layout.kind[kind].elements), argument(d, "roots")->size) * waves->lanes;
}

static size_t result_bytes(const domain *d, cell_kind kind, const char *result) {
  return tg_bytes(d->backend.waves, argument(d, result), reducing_elements(d, kind));
}

status energy_create(domain *d, error *err) {
  status st = OK;
  size_t bytes = 0;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const int64_t padded = reducing_elements(d, kind) * argument(d, "roots")->size;
    for (energy_form form = 0; form < ENERGY_FORMS && st == OK; form++)
      st = store_add_elements(&d->store, kind, root_names[form], EVERY_PHASE, padded, NULL, err);
    bytes += ENERGY_FORMS * result_bytes(d, kind, "digits");
  }
  reader_reserve(d, bytes);
  return st;
}

static const array *roots_of(const domain *d, cell_kind kind, energy_form form) {
  return store_find(&d->store, kind, root_names[form], 0);
}

static reader_launch reduction(const domain *d, cell_kind kind, energy_form form, kernel_role role,
                               const char *result) {
  return (reader_launch){.kind = kind,
                         .role = role,
                         .blocks = reducing_elements(d, kind) / d->backend.waves->lanes,
                         .given = {{"roots", .resident = roots_of(d, kind, form)->resident}},
                         .result = result,
                         .bytes = result_bytes(d, kind, result)};
}

static status measure(reader *r, double loss_power, double largest[MATERIALS][ENERGY_FORMS], error *err) {
  const domain *d = r->domain;
  const void *results[CELL_KINDS][ENERGY_FORMS] = {{0}};
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const int64_t blocks = tg_blocks(d->backend.waves, d->layout.kind[kind].elements);
    if (blocks == 0) continue;
    reader_add(r, &(reader_launch){kind, KERNEL_MEASURE, .blocks = blocks, .given = {{"loss_power", loss_power}}});
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      const reader_launch wanted = reduction(d, kind, form, KERNEL_LARGEST, "most");
      results[kind][form] = reader_add(r, &wanted);
    }
  }
  const status st = reader_run(r, err);
  const tg_argument *shape = argument(d, "most");
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    for (int64_t n = 0; n < ENERGY_FORMS * reducing_elements(d, kind); n++) {
      double root = 0, *most = &largest[kind_of_material(kind)][n % ENERGY_FORMS];
      tg_unpack(d->backend.waves, shape, results[kind][n % ENERGY_FORMS], n / ENERGY_FORMS, 1, &root);
      *most = isnan(root) ? INFINITY : fmax(*most, root);
    }
  }
  return st;
}

status energy_measure(reader *r, double loss_power, double largest[ENERGY_FORMS], error *err) {
  double of[MATERIALS][ENERGY_FORMS] = {{0}};
  const status st = measure(r, loss_power, of, err);
  for (energy_form form = 0; form < ENERGY_FORMS; form++)
    largest[form] = fmax(of[CELL_ELASTIC][form], of[CELL_ACOUSTIC][form]);
  return st;
}

static double radix_of(const domain *d) {
  return d->backend.waves->real_bytes == sizeof(double) ? DOUBLE_RADIX : SINGLE_RADIX;
}

static void add_digits(const domain *d, cell_kind kind, const void *result, int64_t sums[DIGITS]) {
  const tg_argument *shape = argument(d, "digits");
  for (int64_t element = 0; element < reducing_elements(d, kind); element++) {
    double digits[DIGITS];
    tg_unpack(d->backend.waves, shape, result, element, 1, digits);
    for (int place = 0; place < DIGITS; place++) sums[place] += (int64_t)digits[place];
  }
}

static bool can_be_unit(double root) { return root > 0 && isfinite(root); }

static status sum_digits(reader *r, double units[MATERIALS][ENERGY_FORMS],
                         int64_t sums[MATERIALS][ENERGY_FORMS][DIGITS], error *err) {
  const domain *d = r->domain;
  const void *results[CELL_KINDS][ENERGY_FORMS] = {{0}};
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      reader_launch wanted = reduction(d, kind, form, KERNEL_DIGITS, "digits");
      wanted.given[1] = (given_argument){.name = "unit", .number = units[kind_of_material(kind)][form]};
      wanted.given[2] = (given_argument){.name = "radix", .number = radix_of(d)};
      if (wanted.blocks > 0 && can_be_unit(wanted.given[1].number)) results[kind][form] = reader_add(r, &wanted);
    }
  }
  const status st = reader_run(r, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      if (results[kind][form] != NULL) add_digits(d, kind, results[kind][form], sums[kind_of_material(kind)][form]);
    }
  }
  return st;
}

status energy_total(reader *r, double loss_power, double totals[2][ENERGY_FORMS], error *err) {
  const comm *ranks = r->domain->problem->ranks;
  double units[MATERIALS][ENERGY_FORMS] = {{0}};
  int64_t sums[MATERIALS][ENERGY_FORMS][DIGITS] = {{{0}}};
  status st = comm_agree(ranks, measure(r, loss_power, units, err), err);
  if (st != OK) return st;
  comm_reduce_reals(ranks, COMM_MAX, (double *)units, sizeof units / sizeof(double));
  st = comm_agree(ranks, sum_digits(r, units, sums, err), err);
  if (st != OK) return st;
  comm_reduce_integers(ranks, COMM_SUM, (int64_t *)sums, sizeof sums / sizeof(int64_t));
  for (int m = 0; m < MATERIALS; m++) {
    for (energy_form form = 0; form < ENERGY_FORMS; form++) {
      const double unit = units[m][form];
      double share = 0;
      for (int place = DIGITS - 1; place >= 0; place--)
        share = (share + (double)sums[m][form][place]) / radix_of(r->domain);
      totals[m][form] = can_be_unit(unit) ? share * unit * unit : unit;
    }
  }
  return OK;
}

status energy_roots(const domain *d, energy_form form, double *roots, error *err) {
  status st = OK;
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    const kind_layout *own = &d->layout.kind[kind];
    const array *a = roots_of(d, kind, form);
    st = store_fetch(&d->store, a, 0, own->elements, err);
    for (int64_t element = 0; element < own->elements && st == OK; element++) {
      if (own->cell[element] != IDLE_LANE) store_get(&d->store, a, element, &roots[own->cell[element]]);
    }
  }
  return st;
}
