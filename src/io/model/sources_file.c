/* Sources from a CMTSOLUTION or an SRF file. */
#include "model/sources_list.h"

#include "solver/anisotropy.h"
#include "solver/attenuation.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* SPECFEM's exp(-(1.628 t / h)^2) mimics a triangle of half duration h. */
static const double SIGMA_PER_HALF_DURATION = 1 / (1.628 * M_SQRT2);

/* A step becomes a pulse whose half duration is this many periods of the frequency that the mesh resolves, where a
 * Gaussian's spectrum is then 2.4% of its peak. Before a low-pass it is so short that the filter alone shapes it. */
static const double STEP_PERIODS = 1, FILTERED_STEP_PERIODS = 1e-4;

static status add_place(source_list *l, const source_item *item, double longitude, double latitude, double depth) {
  const node *datum = node_find(item->keys, "depth_below");
  const bool below_ground = datum == NULL || datum->choice;
  return sources_add_point(l, item,
                           (given_place){{longitude, latitude, below_ground ? depth : 0 - depth}, true, below_ground});
}

static void settle_coordinates(source_list *l, const source_item *item) {
  const node *key = node_find(item->keys, "coordinates");
  const coordinate_kind asked = key != NULL ? (coordinate_kind)key->choice : COORDINATES_AUTO;
  bool degrees = asked != COORDINATES_METRES;
  for (int64_t i = item->first_point; i < l->point_count && asked == COORDINATES_AUTO; i++)
    degrees &= !beyond_degrees(l->points[i].given.at[0], l->points[i].given.at[1]);
  for (int64_t i = item->first_point; i < l->point_count; i++) l->points[i].given.in_degrees = degrees;
}

/* A name is tried before a number, since names may be all digits. */
static status choose_event(const node *key, source_item *item, error *err) {
  cmt *list = &item->events;
  int64_t chosen = 0;
  double number = 0;
  while (chosen < list->count && strcasecmp(list->events[chosen].name, key->text) != 0) chosen++;
  if (chosen == list->count && text_number(key->text, &number) && number >= 1 && number <= (double)list->count &&
      number == floor(number))
    chosen = (int64_t)number - 1;
  if (chosen == list->count) {
    return refuse(err, key, "the file has no such event; give a name, as '%s', or a number from 1 to %" PRId64,
                  list->events[0].name, list->count);
  }
  list->events[0] = list->events[chosen];
  list->count = 1;
  return OK;
}

static status read_events(source_list *l, source_item *item) {
  status st = cmt_read(item->path, &item->events, &l->m->warnings, l->err);
  if (st == OK && node_find(item->keys, "event") != NULL)
    st = choose_event(node_find(item->keys, "event"), item, l->err);
  for (int64_t i = 0; i < item->events.count && st == OK; i++) {
    const cmt_event *e = &item->events.events[i];
    item->origin_time = fmin(item->origin_time, e->origin_time);
    st = add_place(l, item, e->longitude, e->latitude, e->depth);
  }
  settle_coordinates(l, item);
  return st;
}

static time_function pulse_of_event(source_list *l, const source_item *item, const cmt_event *e, bool *warned) {
  const node *least = node_find(item->keys, "least_half_duration"), *shape = node_find(item->keys, "shape");
  double half = fmax(e->half_duration, least != NULL ? least->number : 0);
  if (half == 0 && item->filter.frequency > 0) half = FILTERED_STEP_PERIODS / item->filter.frequency;
  if (half == 0) {
    half = STEP_PERIODS / item->resolved;
    if (!*warned) {
      warn_with(
          &l->m->warnings, error_set, item->path, e->line,
          "a half duration of 0 is a step, which no mesh resolves; it is taken as %.4g s, for the cells there. To "
          "choose, give the source a 'least_half_duration' or a 'low_pass'",
          half);
    }
    *warned = true;
  }
  const bool triangle = shape != NULL && shape->choice == TIME_TRIANGLE;
  const double later = isnan(e->origin_time) ? 0 : round(1e6 * (e->origin_time - item->origin_time)) / 1e6;
  return (time_function){.kind = triangle ? TIME_TRIANGLE : TIME_GAUSSIAN,
                         .center = later + e->shift,
                         .sigma = half * (triangle ? 1 : SIGMA_PER_HALF_DURATION)};
}

static status make_events(source_list *l, source_item *item) {
  status st = OK;
  bool warned = false;
  for (int64_t i = 0; i < item->events.count && st == OK; i++) {
    const cmt_event *e = &item->events.events[i];
    const model_point *point = &l->points[item->first_point + i];
    if (sources_check_point(l, point, e->moment) != OK) {
      const bool catalogue = item->events.count > 1 && l->m->materials.projection != NULL;
      return fail_at(l->err, BAD_INPUT, item->path, e->line, "event '%s': %s%s", e->name, l->err->message,
                     catalogue ? "; to take one event of a catalogue, name it with 'event'" : "");
    }
    point_source source = {.time_function = pulse_of_event(l, item, e, &warned)};
    memcpy(source.moment, e->moment, sizeof source.moment);
    if (point->is_own) sources_turn(l, point, &source);
    l->starts[item->first_point + i] = source.time_function.center;
    st = sources_add(l, item, point, source, NULL, scalar_moment(e->moment));
  }
  return st;
}

const source_kind source_in_cmt = {read_events, make_events};

static bool slips(const srf_point *p) {
  return p->area > 0 && (p->slips[0].slip != 0 || p->slips[1].slip != 0 || p->slips[2].slip != 0);
}

/* Subfaults that do not slip are dropped, so they may lie outside the mesh. */
static status read_subfaults(source_list *l, source_item *item) {
  srf *fault = &item->fault;
  status st = srf_read(item->path, fault, &l->m->warnings, l->err);
  int64_t kept = 0;
  for (int64_t i = 0; i < fault->count && st == OK; i++) {
    const srf_point p = fault->points[i];
    if (!slips(&p)) continue;
    fault->points[kept++] = p;
    st = add_place(l, item, p.longitude, p.latitude, p.depth);
  }
  fault->count = kept;
  settle_coordinates(l, item);
  return st == OK && kept == 0 ? fail_at(l->err, BAD_INPUT, item->path, 0, "no point has both an AREA and a SLIP") : st;
}

/* Hooke's law for a symmetric tensor: with the file's rigidity if it has one, and else with the cell's constants at
 * the reference frequency. */
static void apply_stiffness(const model *m, local_index cell, double mu, double tensor[STRESSES]) {
  const material *rock = &m->materials.of_cell[cell];
  const double relaxing = rock->qs > 0 ? 1 / attenuation_stiffening(&m->problem.attenuation, rock->qs) : 1;
  const double p_relaxing = rock->qp > 0 ? 1 / attenuation_stiffening(&m->problem.attenuation, rock->qp) : 1;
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
static void weigh_slips(const source_list *l, const srf_point *p, const model_point *point, point_source *sources,
                        double *weights) {
  double sum[STRESSES] = {0}, squares = 0;
  for (int k = 0; k < SLIP_DIRECTIONS; k++) {
    if (p->slips[k].slip == 0) continue;
    double *moment = sources[k].moment;
    fault_tensor(p->strike, p->dip, p->rake, (slip_direction)k, moment);
    for (int n = 0; n < STRESSES; n++) moment[n] *= p->area * p->slips[k].slip / 2;
    sources_turn(l, point, &sources[k]);
    apply_stiffness(l->m, point->place.cell, p->mu, moment);
    if (p->slips[k].comes_back) continue;
    for (int n = 0; n < STRESSES; n++) sum[n] += moment[n];
    squares += weights[k] = pow(scalar_moment(moment), 2);
  }
  for (int k = 0; k < SLIP_DIRECTIONS && squares > 0; k++) weights[k] *= scalar_moment(sum) / squares;
}

static status make_subfault(source_list *l, source_item *item, const srf_point *p, const model_point *point) {
  point_source sources[SLIP_DIRECTIONS] = {0};
  double weights[SLIP_DIRECTIONS] = {0};
  if (point->is_own) weigh_slips(l, p, point, sources, weights);
  status st = OK;
  for (int k = 0; k < SLIP_DIRECTIONS && st == OK; k++) {
    if (p->slips[k].slip == 0) continue;
    time_table *table = NULL;
    if (point->is_own) st = srf_read_rate(&item->fault, p, (slip_direction)k, &table, l->err);
    sources[k].time_function = (time_function){.kind = TIME_TABLE, .center = p->start, .table = table};
    if (st == OK) st = sources_add(l, item, point, sources[k], table, weights[k]);
  }
  return st;
}

static status make_subfaults(source_list *l, source_item *item) {
  const model_point *points = l->points + item->first_point;
  const srf *fault = &item->fault;
  int64_t lost = 0, first = 0;
  for (int64_t i = 0; i < fault->count; i++)
    if ((points[i].fault != POINT_FOUND || points[i].in_fluid) && lost++ == 0) first = i;
  if (lost > 0) {
    if (model_check_inside(l->m, &points[first], l->err) == OK)
      error_set(l->err, NULL, 0, "it is in a fluid (group %d), which cannot slip", points[first].group);
    return fail_at(l->err, BAD_INPUT, item->path, fault->points[first].line,
                   "%" PRId64 " of the %" PRId64 " slipping points cannot be placed, and this is the first: %s", lost,
                   fault->count, l->err->message);
  }
  status st = OK;
  for (int64_t i = 0; i < fault->count && st == OK; i++) {
    l->starts[item->first_point + i] = fault->points[i].start;
    st = make_subfault(l, item, &fault->points[i], &points[i]);
  }
  return st;
}

const source_kind source_in_srf = {read_subfaults, make_subfaults};
