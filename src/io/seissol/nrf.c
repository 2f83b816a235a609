/* SeisSol's sources of type 42. A netCDF-4 file, and so an HDF5 one: each subfault has a centre, two tangents and a
 * normal, and a run of slip rates along each of the three. */
#include "seissol/point_sources.h"

#include "base/alloc.h"
#include "base/stress.h"
#include "hdf5/h5_input.h"

#include <stdlib.h>
#include <string.h>

enum { DIRECTIONS = 3, NORMAL = 2 };

typedef struct subfault {
  double start, interval, mu, area, axes[DIRECTIONS][3];
} subfault;

typedef struct contents {
  int64_t count, samples[DIRECTIONS];
  double *column; /* Room for one member of all records. */
  double (*centres)[3];
  subfault *subfaults;
  int64_t (*offsets)[DIRECTIONS];
} contents;

static const char *const rate_names[DIRECTIONS] = {"sliprates1", "sliprates2", "sliprates3"};

/* One member of each record goes to a place in an array of structures, of which each has `stride` bytes. */
static bool read_member(const h5_file *file, const contents *c, const char *name, const char *member, double *first,
                        size_t stride) {
  if (h5_describe(file, name).count != c->count || !h5_read_member(file, name, member, c->column)) return false;
  for (int64_t i = 0; i < c->count; i++) memcpy((char *)first + (size_t)i * stride, &c->column[i], sizeof(double));
  return true;
}

static bool read_subfaults(const h5_file *file, contents *c) {
  static const char *const vectors[DIRECTIONS] = {"tan1", "tan2", "normal"}, *const axes[3] = {"x", "y", "z"};
  subfault *s = c->subfaults;
  bool is_read = read_member(file, c, "subfaults", "tinit", &s->start, sizeof *s) &&
                 read_member(file, c, "subfaults", "timestep", &s->interval, sizeof *s) &&
                 read_member(file, c, "subfaults", "area", &s->area, sizeof *s);
  if (h5_has_member(file, "subfaults", "mu")) is_read &= read_member(file, c, "subfaults", "mu", &s->mu, sizeof *s);
  for (int k = 0; k < 3 && is_read; k++) {
    is_read = read_member(file, c, "centres", axes[k], &c->centres[0][k], sizeof *c->centres);
    for (int d = 0; d < DIRECTIONS && is_read; d++) {
      char member[16];
      snprintf(member, sizeof member, "%s.%s", vectors[d], axes[k]);
      is_read = read_member(file, c, "subfaults", member, &s->axes[d][k], sizeof *s);
    }
  }
  return is_read && h5_describe(file, "sroffsets").count == (c->count + 1) * DIRECTIONS &&
         h5_read_all(file, "sroffsets", H5_INT64, c->offsets);
}

static status read_contents(const h5_file *file, contents *c, sampled_sources *out, error *err) {
  c->count = h5_describe(file, "centres").count;
  bool is_valid = c->count > 0;
  double total = 0;
  for (int d = 0; d < DIRECTIONS; d++) {
    c->samples[d] = h5_describe(file, rate_names[d]).count;
    is_valid = is_valid && c->samples[d] >= 0;
    total += (double)c->samples[d];
  }
  if (!is_valid) return fail(err, BAD_INPUT, "is not an NRF file, with centres and slip rates");
  if (c->count > SOURCES_MAX_POINTS || total > SOURCES_MAX_SAMPLES) {
    return fail(err, BAD_INPUT, "is over the limit of %d subfaults or %d samples", SOURCES_MAX_POINTS,
                SOURCES_MAX_SAMPLES);
  }
  c->column = alloc_array(c->count, sizeof *c->column);
  c->centres = alloc_array(c->count, sizeof *c->centres);
  c->subfaults = alloc_array(c->count, sizeof *c->subfaults);
  c->offsets = alloc_array(c->count + 1, sizeof *c->offsets);
  out->list = alloc_array(DIRECTIONS * c->count, sizeof *out->list);
  double *rates = alloc_array((int64_t)total, sizeof *out->samples);
  out->samples = rates;
  if (!c->column || !c->centres || !c->subfaults || !c->offsets || !out->list || !rates) return fail_memory(err);
  is_valid = read_subfaults(file, c);
  for (int d = 0; d < DIRECTIONS && is_valid; d++) {
    is_valid = h5_read_all(file, rate_names[d], H5_DOUBLE, rates);
    rates += c->samples[d];
  }
  return is_valid ? OK : fail(err, BAD_INPUT, "is damaged, or its variables lack members or do not fit together");
}

/* One source for each direction in which a subfault slips. */
static status list_sources(const contents *c, sampled_sources *out, error *err) {
  for (int64_t i = 0; i < c->count; i++) {
    const subfault *f = &c->subfaults[i];
    if (f->mu < 0) return fail(err, BAD_INPUT, "subfault %lld has a negative mu", (long long)i + 1);
    int64_t before = 0;
    for (int d = 0; d < DIRECTIONS; before += c->samples[d++]) {
      const int64_t first = c->offsets[i][d];
      const int64_t end = c->offsets[i + 1][d];
      if (first < 0 || end < first || end > c->samples[d] || (end > first && !(f->interval > 0 && f->area > 0))) {
        return fail(err, BAD_INPUT, "subfault %lld has no area, time step or place among the slip rates",
                    (long long)i + 1);
      }
      if (end == first) continue;
      sampled_source *s = &out->list[out->count++];
      *s = (sampled_source){.position = {c->centres[i][0], c->centres[i][1], c->centres[i][2]},
                            .mu = f->mu,
                            .start = f->start,
                            .interval = f->interval,
                            .first = before + first,
                            .count = end - first};
      for (int k = 0; k < 6; k++) {
        const int a = axes_of_stress[k][0], b = axes_of_stress[k][1];
        s->moment[k] = f->area * (f->axes[d][a] * f->axes[NORMAL][b] + f->axes[d][b] * f->axes[NORMAL][a]) / 2;
      }
    }
  }
  return OK;
}

status nrf_read(const char *path, sampled_sources *out, error *err) {
  *out = (sampled_sources){0};
  h5_file *file = h5_open_input(NULL, path);
  if (file == NULL) return fail_at(err, BAD_INPUT, path, 0, "cannot be opened as a netCDF-4 file");
  contents c = {0};
  status st = read_contents(file, &c, out, err);
  h5_close(file);
  if (st == OK) st = list_sources(&c, out, err);
  if (st == BAD_INPUT) error_set(err, path, 0, "%s", err->message);
  free(c.column);
  free(c.centres);
  free(c.subfaults);
  free(c.offsets);
  return st;
}
