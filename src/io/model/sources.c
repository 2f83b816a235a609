/* The key `sources`. */
#include "model/model.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

enum { STRESSES = VX };

/* The share of a pulse that may lie before t = 0, and of a tensor that may be shear in a fluid, without a word. */
static const double NOTABLE_LOSS = 1e-3, NOTABLE_SHEAR = 1e-6;

/* Aki and Richards' double couple, M0 (u n' + n u'), in east, north and up. */
static void double_couple(double strike, double dip, double rake, double moment, double out[STRESSES]) {
  const double s = strike * M_PI / 180, d = dip * M_PI / 180, r = rake * M_PI / 180;
  const double along[3] = {sin(s), cos(s), 0}, up_dip[3] = {-cos(d) * cos(s), cos(d) * sin(s), sin(d)};
  const double normal[3] = {sin(d) * cos(s), -sin(d) * sin(s), cos(d)};
  static const int axes[STRESSES][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};
  double slip[3];
  for (int i = 0; i < 3; i++) slip[i] = along[i] * cos(r) + up_dip[i] * sin(r);
  for (int k = 0; k < STRESSES; k++) {
    const int i = axes[k][0], j = axes[k][1];
    out[k] = moment * (slip[i] * normal[j] + normal[i] * slip[j]);
  }
}

static status read_fault(const node *keys, point_source *out, error *err) {
  static const char *const angles[] = {"strike", "dip", "rake"};
  for (int i = 0; i < 3; i++) {
    if (node_find(keys, angles[i]) != NULL) continue;
    return refuse(err, keys, "'%s' is missing; a fault takes strike, dip, rake, and magnitude or moment", angles[i]);
  }
  const node *magnitude = node_find(keys, "magnitude"), *moment = node_find(keys, "moment");
  if ((magnitude == NULL) == (moment == NULL))
    return refuse(err, keys, "give either 'magnitude' (Mw) or 'moment' (N m)");
  double_couple(config_number(keys, "strike"), config_number(keys, "dip"), config_number(keys, "rake"),
                moment != NULL ? moment->number : pow(10, 1.5 * magnitude->number + 9.1), out->moment);
  return OK;
}

static status read_mechanism(const node *keys, point_source *out, error *err) {
  const node *tensor = node_find(keys, "moment_tensor"), *force = node_find(keys, "force");
  const bool fault = node_find(keys, "strike") || node_find(keys, "dip") || node_find(keys, "rake") ||
                     node_find(keys, "magnitude") || node_find(keys, "moment");
  if ((tensor != NULL) + (force != NULL) + fault != 1) {
    return refuse(err, keys, "give just one of: moment_tensor; strike, dip and rake with magnitude or moment; force");
  }
  if (fault) return read_fault(keys, out, err);
  if (force != NULL) config_numbers(force, out->force);
  static const char *const components[STRESSES] = {"xx", "yy", "zz", "xy", "yz", "xz"};
  for (int k = 0; k < STRESSES && tensor != NULL; k++) out->moment[k] = config_number(tensor, components[k]);
  return OK;
}

static bool has_shear(const double moment[STRESSES]) {
  const double mean = (moment[SXX] + moment[SYY] + moment[SZZ]) / 3;
  bool shear = false;
  for (int k = 0; k < STRESSES; k++) shear |= fabs(moment[k] - (k <= SZZ ? mean : 0)) > NOTABLE_SHEAR * fabs(mean);
  return shear;
}

static bool is_silent(const point_source *s) {
  bool silent = true;
  for (int k = 0; k < STRESSES; k++) silent &= s->moment[k] == 0 && s->force[k % 3] == 0;
  return silent;
}

static time_function read_time_function(const node *keys, model *m) {
  const node *gaussian = node_find(node_find(keys, "time_function"), "gaussian"),
             *center = node_find(gaussian, "center");
  const time_function f = {.kind = TIME_GAUSSIAN, .center = center->number, .sigma = config_number(gaussian, "sigma")};
  const double early = time_function_released(&f, 0);
  if (early > NOTABLE_LOSS) {
    warn_with(&m->warnings, node_error, center,
              "%.3g%% of the pulse lies before t = 0 and is lost; make it %g or later", 100 * early, 5 * f.sigma);
  } else if (f.center > m->problem.end_time) {
    warn_with(&m->warnings, node_error, center, "the pulse peaks after end_time, %g s", m->problem.end_time);
  }
  return f;
}

static status read_source(const node *keys, const model_point *point, model *m, point_source *out, error *err) {
  const status st = read_mechanism(keys, out, err);
  if (st != OK) return st;
  const node *place = node_find(keys, "position");
  if (model_check_inside(m, point, err) != OK) return refuse(err, place, "%s", err->message);
  out->place = point->place;
  if (point->in_fluid && has_shear(out->moment)) {
    return refuse(err, place,
                  "is in a fluid (group %d), which takes no shear; move the source into a solid, or give it equal xx, "
                  "yy and zz and nothing else",
                  point->group);
  }
  if (point->is_tied) {
    warn_with(&m->warnings, node_error, place,
              "is on a face, edge or vertex between cells, and goes wholly to one of them (group %d); that is the "
              "least accurate place, so move it well into a cell",
              point->group);
  }
  if (is_silent(out)) warn_with(&m->warnings, node_error, keys, "all its components are 0");
  out->time_function = read_time_function(keys, m);
  return OK;
}

status model_load_sources(const node *config, const locator *cells, model *m, error *err) {
  const node *list = node_find(config, "sources");
  m->whole.sources = list->count;
  m->points.event =
      (model_event){.magnitude = NAN, .origin_time = NAN, .longitude = NAN, .latitude = NAN, .depth = NAN};
  if (list->count == 0) warn_with(&m->warnings, node_error, list, "there are none, so nothing will move");
  m->problem.sources = m->points.sources = alloc_array(list->count, sizeof *m->points.sources);
  m->points.indices = alloc_array(list->count, sizeof(int64_t));
  m->points.weights = alloc_array(list->count, sizeof(double));
  m->points.terms = alloc_array(2 * list->count, sizeof(double));
  model_point *points = alloc_array(list->count, sizeof *points), *point = points;
  status st = comm_agree(m->problem.ranks, m->points.sources && points ? OK : fail_memory(err), err);
  for (const node *keys = list->first; keys != NULL && st == OK; keys = keys->next, point++) {
    config_numbers(node_find(keys, "position"), point->position);
    point->prefers_fluid = node_find(keys, "side")->choice;
  }
  if (st == OK) st = model_locate(m, cells, points, list->count, err);
  point = points;
  for (const node *keys = list->first; keys != NULL && st == OK; keys = keys->next, point++) {
    point_source source = {0};
    st = read_source(keys, point, m, &source, err);
    if (point->is_own) m->points.indices[m->problem.source_count] = point - points;
    if (point->is_own) m->points.sources[m->problem.source_count++] = source;
  }
  free(points);
  return st;
}
