/* Sources from a finite fault: an SRF, FSP or .param file. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "physics/anisotropy.h"
#include "physics/attenuation.h"
#include "points/srf.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool slips(const subfault *p) {
  return p->area > 0 && (p->slips[0].slip != 0 || p->slips[1].slip != 0 || p->slips[2].slip != 0);
}

static slip_direction largest_slip(const subfault *p) {
  int largest = 0;
  for (int k = 1; k < SLIP_DIRECTIONS; k++)
    if (fabs(p->slips[k].slip) > fabs(p->slips[largest].slip)) largest = k;
  return (slip_direction)largest;
}

static double strength_of(const subfault *p) {
  return (p->mu > 0 ? p->mu : USUAL_RIGIDITY) * p->area * fabs(p->slips[largest_slip(p)].slip);
}

/* Ji and others (2003). Either part may have no length. */
static time_table *table_of_cosines(double rise, double fall) {
  enum { STEPS = 32 };
  double times[2 * STEPS + 1], rates[2 * STEPS + 1];
  int count = 0;
  for (int i = rise > 0 ? -STEPS : 0; i <= (fall > 0 ? STEPS : 0); i++, count++) {
    times[count] = rise + (i < 0 ? rise : fall) * i / STEPS;
    rates[count] = 1 + cos(M_PI * i / STEPS);
  }
  const bool is_even = rise == fall; /* Its spectrum then costs less. */
  return time_table_of_samples(rates, is_even ? NULL : times, count, rise / STEPS, 1 / (rise + fall));
}

/* Linear between the file's samples, and 0 one step before and after them. A slip without samples gets a triangle two
 * steps long. Times count from the subfault's start. */
static status table_of_samples(finite_fault *fault, const subfault *p, const subfault_slip *slip, time_table **out,
                               error *err) {
  if (slip->scale == 0) {
    *out = time_table_of_samples((double[]){0, 1, 0}, NULL, 3, p->step, 1 / p->step);
    return OK;
  }
  double *samples = alloc_array(slip->count + 2, sizeof *samples);
  if (samples == NULL) return fail_memory(err);
  const status st = srf_read_samples(fault, slip, samples + 1, err);
  *out = st == OK ? time_table_of_samples(samples, NULL, slip->count + 2, p->step, slip->scale) : NULL;
  if (*out != NULL) (*out)->first = -p->step;
  free(samples);
  return st;
}

/* The rate of one slip, which that slip multiplies. If it needs a table, the caller frees that. */
static status fault_rate(finite_fault *fault, const subfault *p, slip_direction direction, time_function *out,
                         time_table **table, error *err) {
  const double duration = p->rise + p->fall;
  switch (fault->shape) {
  case RATE_TRIANGLE:
    *out = (time_function){.kind = TIME_TRIANGLE, .center = p->start + duration / 2, .sigma = duration / 2};
    return OK;
  case RATE_SAMPLED: TRY(table_of_samples(fault, p, &p->slips[direction], table, err)); break;
  case RATE_BOXCAR: *table = time_table_of_samples((double[]){1, 1}, NULL, 2, duration, 1 / duration); break;
  case RATE_COSINES: *table = table_of_cosines(p->rise, p->fall); break;
  }
  *out = (time_function){.kind = TIME_TABLE, .center = p->start, .table = *table};
  return *table != NULL ? OK : fail_memory(err);
}

static status pulse_of_subfault(source_list *l, source_item *item, int64_t point, time_function *out,
                                time_table **table) {
  const subfault *p = &item->fault.points[point];
  return fault_rate(&item->fault, p, largest_slip(p), out, table, l->err);
}

static status read_fault(source_list *l, source_item *item) {
  const fault_timing timing = {config_number_or(item->keys, "rupture_speed", 0),
                               config_number_or(item->keys, "rise_time", 0)};
  if (item->format == FORMAT_FSP) return fsp_read(item->path, timing, &item->fault, &l->m->warnings, l->err);
  if (item->format == FORMAT_PARAM) return param_read(item->path, timing, &item->fault, l->err);
  return srf_read(item->path, &item->fault, &l->m->warnings, l->err);
}

/* Subfaults that do not slip are dropped, so they may lie outside the mesh. */
static status read_subfaults(source_list *l, source_item *item) {
  finite_fault *fault = &item->fault;
  TRY(read_fault(l, item));
  sources_set_datum(l, item, DATUM_MEAN_GROUND);
  int64_t kept = 0;
  for (int64_t i = 0; i < fault->count; i++) {
    const subfault p = fault->points[i];
    if (!slips(&p)) continue;
    fault->points[kept++] = p;
    TRY(sources_add_file_point(l, item, p.longitude, p.latitude, p.depth, strength_of(&p)));
  }
  fault->count = kept;
  sources_settle_coordinates(l, item);
  return kept == 0 ? fail_at(l->err, BAD_INPUT, item->path, 0, "no point has both an AREA and a SLIP") : OK;
}

/* Hooke's law for a symmetric tensor: with the file's rigidity if it has one, and else with the cell's constants at
 * the reference frequency. */
static void apply_stiffness(const model *m, const material *rock, double mu, double tensor[STRESSES]) {
  const double relaxing = rock->qs > 0 ? 1 / attenuation_stiffening(&m->attenuation, rock->qs) : 1;
  const double p_relaxing = rock->qp > 0 ? 1 / attenuation_stiffening(&m->attenuation, rock->qp) : 1;
  material at_source = {
      .rho = rock->rho, .mu = mu > 0 ? mu : relaxing * rock->mu, .stiffness = mu > 0 ? NULL : rock->stiffness};
  at_source.lambda = p_relaxing * (rock->lambda + 2 * rock->mu) - 2 * relaxing * rock->mu;
  double stiffness[STIFFNESS_SIZE], strain[STRESSES];
  material_stiffness(&at_source, stiffness);
  for (int k = 0; k < STRESSES; k++)
    strain[k] = tensor[k] * (k <= SZZ ? 1 : 2) * (at_source.stiffness != NULL ? relaxing : 1);
  for (int i = 0; i < STRESSES; i++) {
    tensor[i] = 0;
    for (int k = 0; k < STRESSES; k++) tensor[i] += stiffness[STRESSES * i + k] * strain[k];
  }
}

/* The subfault's scalar moment is shared among its slips by their squares. */
static void weigh_slips(const source_list *l, const subfault *p, const model_point *point, point_source *sources,
                        double *weights) {
  double sum[STRESSES] = {0}, squares = 0;
  for (int k = 0; k < SLIP_DIRECTIONS; k++) {
    if (p->slips[k].slip == 0) continue;
    double *moment = sources[k].moment;
    fault_tensor(p->strike, p->dip, p->rake, (slip_direction)k, moment);
    for (int n = 0; n < STRESSES; n++) moment[n] *= p->area * p->slips[k].slip / 2;
    sources_turn(l, point, &sources[k]);
    apply_stiffness(l->m, sources_rock_of(l, point), p->mu, moment);
    if (p->slips[k].comes_back) continue;
    for (int n = 0; n < STRESSES; n++) sum[n] += moment[n];
    weights[k] = pow(scalar_moment(moment), 2);
    squares += weights[k];
  }
  for (int k = 0; k < SLIP_DIRECTIONS && squares > 0; k++) weights[k] *= scalar_moment(sum) / squares;
  weights[SLIP_ALONG] *= cos(p->askew * DEGREE);
}

static status make_subfault(source_list *l, source_item *item, const subfault *p, const model_point *point) {
  point_source sources[SLIP_DIRECTIONS] = {0};
  double weights[SLIP_DIRECTIONS] = {0};
  const bool is_needed = sources_rock_of(l, point) != NULL;
  if (is_needed) weigh_slips(l, p, point, sources, weights);
  for (int k = 0; k < SLIP_DIRECTIONS; k++) {
    if (p->slips[k].slip == 0) continue;
    time_table *table = NULL;
    if (is_needed) TRY(fault_rate(&item->fault, p, (slip_direction)k, &sources[k].time_function, &table, l->err));
    TRY(sources_add(l, item, point, sources[k], table, weights[k]));
  }
  return OK;
}

static status make_subfaults(source_list *l, source_item *item) {
  const model_point *points = l->points + item->first_point;
  const finite_fault *fault = &item->fault;
  int64_t lost = 0, first = 0;
  for (int64_t i = 0; i < fault->count; i++)
    if ((points[i].outcome != POINT_FOUND || points[i].in_fluid) && lost++ == 0) first = i;
  if (lost > 0) {
    if (model_check_inside(l->m, &points[first], l->err) == OK)
      error_set(l->err, NULL, 0, "it is in a fluid (group %d), which cannot slip", points[first].group);
    return fail_at(l->err, BAD_INPUT, item->path, fault->points[first].line,
                   "%" PRId64 " of the %" PRId64 " slipping points cannot be placed, and this is the first: %s", lost,
                   fault->count, l->err->message);
  }
  for (int64_t i = 0; i < fault->count; i++) {
    l->starts[item->first_point + i] = fault->points[i].start;
    TRY(make_subfault(l, item, &fault->points[i], &points[i]));
  }
  return OK;
}

const source_kind source_in_fault = {read_subfaults, pulse_of_subfault, make_subfaults};
