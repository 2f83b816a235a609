/* The group &SourceType. The samples go into the config itself, which is why the sources come last. */
#include "import/importer.h"

#include "base/numbers.h"
#include "config/config.h"
#include "mesh/locate.h"
#include "mesh/upright.h"
#include "seissol/point_sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NO_SOURCE = 0, NRF_SOURCE = 42, FSRM_SOURCE = 50, SAMPLES_IN_A_LINE = 7 };

/* What a source takes of a config's limits: values, and bytes for each. */
enum {
  VALUES_BESIDES_SAMPLES = 48,
  BYTES_OF_A_VALUE = 20,
  MOST_VALUES = (CONFIG_MAX_MIB << 20) / BYTES_OF_A_VALUE - 50000
};

/* What is this far below the largest component is the rounding of a sine. */
static const double ROUNDING = 1e-14;

static status find_moduli(importer *im, const locator *cells, const node *file, const double *at, double *lambda,
                          double *mu) {
  mesh_point place = {0};
  const bool is_placed = cells != NULL && locator_find(cells, at, &place);
  easi_layer layer = {0};
  status st = OK;
  if (im->easi.tree.root != NULL && (is_placed || im->easi.group_count == 0)) {
    const int32_t group = is_placed ? im->mesh.group[place.cell] : EASI_OTHER_GROUPS;
    st = easi_layer_below(&im->easi, group, at[2], &layer, im->err);
  }
  const easi_value *first = easi_find(&layer.values, "lambda");
  const easi_value *shear = easi_find(&layer.values, "mu");
  if (st == FAILED) return st;
  if (st != OK || !layer.is_covered || first == NULL || shear == NULL || first->is_lateral || shear->is_lateral) {
    return refuse(im->err, file,
                  "the slip at " POINT_FORMAT " needs the moduli there, from a mesh that can be read and an imported "
                  "layer; or give the SRF file that it was made from under sources",
                  POINT_VALUES(at));
  }
  *lambda = first->offset + first->slope * at[2];
  if (*mu == 0) *mu = shear->offset + shear->slope * at[2];
  return OK;
}

/* Hooke's law turns each potency into a moment. */
static status make_moments(importer *im, const node *file, sampled_sources *sources) {
  locator *cells = NULL;
  status st = im->mesh.cell_count > 0 ? locator_create(&im->mesh, NULL, &cells, im->err) : OK;
  for (sampled_source *s = sources->list; s < sources->list + sources->count && st == OK; s++) {
    double *m = s->moment, lambda = 0, size = 0;
    for (int c = 0; c < 6; c++) size = fmax(size, fabs(m[c]));
    const double opening = m[0] + m[1] + m[2];
    if (s->mu == 0 || fabs(opening) > 1e-6 * size) st = find_moduli(im, cells, file, s->position, &lambda, &s->mu);
    for (int c = 0; c < 6; c++) m[c] = 2 * s->mu * m[c] + (c < 3 ? lambda * opening : 0);
  }
  locator_destroy(cells);
  return st;
}

static void turn_upright(sampled_source *s) {
  double moment[6];
  for (int c = 0; c < 6; c++) moment[c] = UPRIGHT_SIGN[c] * s->moment[UPRIGHT_COMPONENT[c]];
  memcpy(s->moment, moment, sizeof moment);
  upright_vector(s->position);
  upright_vector(s->force);
}

/* Keeps one zero at either end. A source that is all zeros is left with no samples. */
static void trim(sampled_source *s, const double *samples) {
  const double *g = samples + s->first;
  int64_t first = 0, end = s->count;
  while (first < end && g[first] == 0) first++;
  while (first < end && g[end - 1] == 0) end--;
  if (first < end) {
    first = max_int64(first - 1, 0);
    end = min_int64(end + 1, s->count);
  }
  s->start += (double)first * s->interval;
  s->first += first;
  s->count = end - first < 2 ? 0 : end - first;
}

/* The area under the samples, unless they swing about 0: then 1. */
static double area_of(const sampled_source *s, const double *g) {
  double area = 0, size = 0;
  for (int64_t i = 1; i < s->count; i++) {
    area += (g[i - 1] + g[i]) / 2;
    size += fabs(g[i]);
  }
  return fabs(area) > 0.1 * size ? area * s->interval : 1;
}

static double largest_of(const double *values, int64_t count) {
  double largest = 0;
  for (int64_t i = 0; i < count; i++) largest = isfinite(values[i]) ? fmax(largest, fabs(values[i])) : INFINITY;
  return largest;
}

/* Writes the moment or else the force, unless it is 0. */
static void write_source(FILE *out, const sampled_source *s, const double *g, bool is_moment) {
  static const char *const names[] = {"xx: ", "yy: ", "zz: ", "xy: ", "yz: ", "xz: "};
  const double *strength = is_moment ? s->moment : s->force;
  const double area = area_of(s, g);
  const int count = is_moment ? 6 : 3;
  const double largest = largest_of(strength, count);
  if (largest == 0 || s->count == 0) return;
  fprintf(out, "  - position: [%.15g, %.15g, %.15g]\n    %s", POINT_VALUES(s->position),
          is_moment ? "moment_tensor: {" : "force: [");
  for (int c = 0; c < count; c++) {
    fprintf(out, "%s%s%.10g", c == 0 ? "" : ", ", is_moment ? names[c] : "",
            fabs(strength[c]) > ROUNDING * largest ? area * strength[c] : 0);
  }
  fprintf(out, "%s\n    time_function:\n      sampled: {start: %.15g, interval: %.15g, normalize: false, values: [",
          is_moment ? "}" : "]", s->start, s->interval);
  for (int64_t i = 0; i < s->count; i++) {
    fprintf(out, "%s%s%.9g", i == 0 ? "" : ",", i % SAMPLES_IN_A_LINE == 0 ? "\n        " : " ", g[i] / area);
  }
  fputs("]}\n", out);
}

static status write_sources(importer *im, const node *file, sampled_sources *sources) {
  int64_t values = 0;
  for (sampled_source *s = sources->list; s < sources->list + sources->count; s++) {
    trim(s, sources->samples);
    const double moment = largest_of(s->moment, 6);
    const double force = largest_of(s->force, 3);
    if (!isfinite(moment + force + s->start + s->interval + largest_of(s->position, 3) +
                  largest_of(sources->samples + s->first, s->count))) {
      return refuse(im->err, file, "the file has numbers that are not finite");
    }
    if (s->count > 0) values += (s->count + VALUES_BESIDES_SAMPLES) * ((moment > 0) + (force > 0));
  }
  if (values > MOST_VALUES) {
    return refuse(im->err, file, "the samples are too many for a config; give the fault as an SRF file under sources");
  }
  if (values == 0) return refuse(im->err, file, "all its sources are 0");
  fputs("sources:\n", im->config);
  for (const sampled_source *s = sources->list; s < sources->list + sources->count; s++) {
    write_source(im->config, s, sources->samples + s->first, true);
    write_source(im->config, s, sources->samples + s->first, false);
  }
  return OK;
}

static status convert_sources(importer *im, const node *file, bool is_nrf, sampled_sources *sources) {
  if (is_nrf) TRY(make_moments(im, file, sources));
  for (int64_t i = 0; i < sources->count && im->turns; i++) turn_upright(&sources->list[i]);
  TRY(write_sources(im, file, sources));
  if (!is_nrf) import_note(im->remarks, file, "the tensor's sign is changed to the usual one, for the same waves");
  return OK;
}

static status import_file(importer *im, const node *file, bool is_nrf) {
  char *path = import_path(file, "");
  if (path == NULL) return fail_memory(im->err);
  sampled_sources sources = {0};
  status st = (is_nrf ? nrf_read : fsrm_read)(path, &sources, im->err);
  if (st == OK) st = convert_sources(im, file, is_nrf, &sources);
  sampled_sources_free(&sources);
  free(path);
  return st;
}

status import_sources(importer *im) {
  double type = NO_SOURCE;
  TRY(import_number(im, "SourceType", "Type", &type));
  if (type == NO_SOURCE) return OK;
  const node *file = import_take(im, "SourceType", "FileName");
  const node *place = import_take(im, "SourceType", "Type");
  status st = OK;
  if (type != NRF_SOURCE && type != FSRM_SOURCE) {
    st = refuse(im->err, place, "only the types %d and %d are read", NRF_SOURCE, FSRM_SOURCE);
  } else {
    st = file == NULL ? refuse(im->err, place, "there is no FileName") : import_file(im, file, type == NRF_SOURCE);
  }
  return import_tolerate(im, st, "The config has no sources");
}
