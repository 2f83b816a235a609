/* The group &SourceType. Each source goes into the config itself, which is why they come last. */
#include "import/importer.h"

#include "base/numbers.h"
#include "base/stress.h"
#include "config/config.h"
#include "mesh/locate.h"
#include "mesh/upright.h"
#include "seissol/point_sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NO_SOURCE = 0, NRF_SOURCE = 42, FSRM_SOURCE = 50, SAMPLES_IN_A_LINE = 7 };

/* Up to so many samples are copied. The config refers to a file that has more. */
enum { MOST_COPIED_SAMPLES = 200 };

/* What a source takes of a config's limits, besides its samples and its file's path. */
enum { BYTES_OF_A_SOURCE = 330, MOST_BYTES = (CONFIG_MAX_MIB - 4) << 20 };

/* What is this far below the largest component is the rounding of a sine. */
static const double ROUNDING = 1e-14;

static status find_rock(importer *im, const locator *cells, const node *file, const double *at, easi_material *out) {
  mesh_point place = {0};
  const bool is_placed = cells != NULL && locator_find(cells, at, &place);
  status st = BAD_INPUT;
  if (is_placed || im->materials.file.group_count == 0)
    st = import_material_at(im, is_placed ? im->mesh.group[place.cell] : NO_GROUP, at, out);
  if (st != BAD_INPUT) return st;
  return refuse(im->err, file,
                "the slip at " POINT_FORMAT
                " needs the moduli there, from a mesh and a material that can be read; or give "
                "the SRF file that it was made from under sources",
                POINT_VALUES(at));
}

static void apply_stiffness(const easi_material *rock, double m[STRESSES]) {
  static const int voigt[STRESSES] = {0, 1, 2, 5, 3, 4};
  double strain[STRESSES];
  for (int c = 0; c < STRESSES; c++) strain[c] = c < NORMAL_STRESSES ? m[c] : 2 * m[c];
  for (int c = 0; c < STRESSES; c++) {
    m[c] = 0;
    for (int k = 0; k < STRESSES; k++) m[c] += easi_material_constant(rock, voigt[c], voigt[k]) * strain[k];
  }
}

/* Hooke's law turns a potency into a moment. */
static status make_moment(importer *im, const locator *cells, const node *file, sampled_source *s) {
  double *m = s->moment;
  const double opening = m[0] + m[1] + m[2];
  easi_material rock = {0};
  if (s->mu == 0 || fabs(opening) > 1e-6 * largest_size(m, STRESSES))
    TRY(find_rock(im, cells, file, s->position, &rock));
  if (rock.is_anisotropic) {
    apply_stiffness(&rock, m);
    return OK;
  }
  const double mu = s->mu != 0 ? s->mu : rock.values[EASI_MU];
  for (int c = 0; c < STRESSES; c++)
    m[c] = 2 * mu * m[c] + (c < NORMAL_STRESSES ? rock.values[EASI_LAMBDA] * opening : 0);
  return OK;
}

static status make_moments(importer *im, const node *file, sampled_sources *sources) {
  locator *cells = NULL;
  status st = im->mesh.cell_count > 0 ? locator_create(&im->mesh, NULL, &cells, im->err) : OK;
  for (int64_t i = 0; i < sources->count && st == OK; i++) st = make_moment(im, cells, file, &sources->list[i]);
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

/* The area under the samples, unless they swing about 0 or lie below it: then 0. */
static double area_of(const sampled_source *s, const double *g) {
  double area = 0, size = 0;
  for (int64_t i = 1; i < s->count; i++) {
    area += (g[i - 1] + g[i]) / 2;
    size += fabs(g[i]);
  }
  return area > 0.1 * size ? area * s->interval : 0;
}

static double largest_of(const double *values, int64_t count) {
  double largest = 0;
  for (int64_t i = 0; i < count; i++) largest = isfinite(values[i]) ? fmax(largest, fabs(values[i])) : INFINITY;
  return largest;
}

/* The sources of a file, on their way into the config. */
typedef struct source_file {
  const node *name;
  char *path;
  bool is_nrf, is_copied;
  sampled_sources all;
} source_file;

static status write_samples(importer *im, const source_file *f, const sampled_source *s, double area) {
  fprintf(im->config, "    time_function: {sampled: {start: %.15g, ", s->start);
  if (area == 0) fputs("normalize: false, ", im->config);
  if (!f->is_copied) {
    fprintf(im->config, "seissol_source: %td, file: ", s - f->all.list + 1);
    TRY(import_write_path(im, f->path));
  } else {
    fprintf(im->config, "interval: %.15g, values: [", s->interval);
    for (int64_t i = 0; i < s->count; i++)
      fprintf(im->config, "%s%s%.9g", i == 0 ? "" : ",", i % SAMPLES_IN_A_LINE == 0 ? "\n      " : " ",
              f->all.samples[s->first + i]);
    fputc(']', im->config);
  }
  fputs("}}\n", im->config);
  return OK;
}

/* Writes the moment or else the force, unless it is 0. */
static status write_source(importer *im, const source_file *f, const sampled_source *s, bool is_moment) {
  const double *strength = is_moment ? s->moment : s->force;
  const double area = area_of(s, f->all.samples + s->first);
  const int count = is_moment ? 6 : 3;
  const double largest = largest_of(strength, count);
  if (largest == 0 || s->count == 0) return OK;
  fprintf(im->config, "  - position: [%.15g, %.15g, %.15g]\n    %s", POINT_VALUES(s->position),
          is_moment ? "moment_tensor: {" : "force: [");
  for (int c = 0; c < count; c++) {
    fprintf(im->config, "%s%s%s%.10g", c == 0 ? "" : ", ", is_moment ? stress_names[c] : "", is_moment ? ": " : "",
            fabs(strength[c]) > ROUNDING * largest ? (area > 0 ? area : 1) * strength[c] : 0);
  }
  fputs(is_moment ? "}\n" : "]\n", im->config);
  return write_samples(im, f, s, area);
}

static status write_sources(importer *im, source_file *f) {
  const sampled_sources *all = &f->all;
  int64_t count = 0, samples = 0;
  for (sampled_source *s = all->list; s < all->list + all->count; s++) {
    sampled_source_trim(s, all->samples);
    const double moment = largest_of(s->moment, 6);
    const double force = largest_of(s->force, 3);
    if (!isfinite(moment + force + s->start + s->interval + largest_of(s->position, 3) +
                  largest_of(all->samples + s->first, s->count))) {
      return refuse(im->err, f->name, "the file has numbers that are not finite");
    }
    if (s->count > 0) count += (moment > 0) + (force > 0);
    samples += s->count;
  }
  if (count * (BYTES_OF_A_SOURCE + (int64_t)strlen(f->path)) > MOST_BYTES)
    return refuse(im->err, f->name,
                  "the sources are too many for a config; give the fault as an SRF file under sources");
  if (count == 0) return refuse(im->err, f->name, "all its sources are 0");
  f->is_copied = samples <= MOST_COPIED_SAMPLES;
  fputs("sources:\n", im->config);
  for (const sampled_source *s = all->list; s < all->list + all->count; s++) {
    TRY(write_source(im, f, s, true));
    TRY(write_source(im, f, s, false));
  }
  return OK;
}

static status convert_sources(importer *im, source_file *f) {
  TRY((f->is_nrf ? nrf_read : fsrm_read)(f->path, &f->all, im->err));
  if (f->is_nrf) TRY(make_moments(im, f->name, &f->all));
  for (int64_t i = 0; i < f->all.count && im->turns; i++) turn_upright(&f->all.list[i]);
  TRY(write_sources(im, f));
  if (!f->is_nrf)
    import_note(im->remarks, f->name, "the tensor's sign is changed to the usual one, for the same waves");
  return OK;
}

static status import_file(importer *im, const node *file, bool is_nrf) {
  source_file f = {.name = file, .path = import_path(file, ""), .is_nrf = is_nrf};
  const status st = f.path != NULL ? convert_sources(im, &f) : fail_memory(im->err);
  sampled_sources_free(&f.all);
  free(f.path);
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
  return import_insist(im, st, "source");
}
