/* SeisSol's sources of type 42. A netCDF-4 file, and so an HDF5 one: each subfault has a centre, two tangents and a
 * normal, and a run of slip rates along each of the three. */
#include "seissol/point_sources.h"

#include "base/alloc.h"
#include "base/stress.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

enum { DIRECTIONS = 3, NORMAL = 2 };

typedef struct subfault {
  double start, interval, mu, area, axes[DIRECTIONS][3];
} subfault;

typedef struct contents {
  int64_t count, samples[DIRECTIONS];
  double (*centres)[3];
  subfault *subfaults;
  int64_t (*offsets)[DIRECTIONS];
} contents;

static const char *const rate_names[DIRECTIONS] = {"sliprates1", "sliprates2", "sliprates3"};

/* The number of values in a variable, or -1. */
static int64_t length_of(hid_t file, const char *name) {
  const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(set);
  const int64_t length = H5Sget_simple_extent_npoints(space);
  H5Sclose(space);
  H5Dclose(set);
  return length;
}

/* HDF5 would pass over a member that the file lacks, and leave it 0. Only for mu is that right. */
static bool has_members(hid_t stored, hid_t wanted) {
  if (H5Tget_class(wanted) != H5T_COMPOUND) return true;
  bool has_all = true;
  for (unsigned i = 0; has_all && i < (unsigned)H5Tget_nmembers(wanted); i++) {
    char *name = H5Tget_member_name(wanted, i);
    const int index = name != NULL ? H5Tget_member_index(stored, name) : -1;
    has_all = index >= 0 || (name != NULL && strcmp(name, "mu") == 0);
    H5free_memory(name);
    if (index < 0) continue;
    const hid_t stored_member = H5Tget_member_type(stored, (unsigned)index), member = H5Tget_member_type(wanted, i);
    has_all = has_members(stored_member, member);
    H5Tclose(member);
    H5Tclose(stored_member);
  }
  return has_all;
}

static bool read_all(hid_t file, const char *name, hid_t type, int64_t length, void *values) {
  if (length_of(file, name) != length) return false;
  const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), stored = H5Dget_type(set);
  const bool read =
      has_members(stored, type) && (length == 0 || H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
  H5Tclose(stored);
  H5Dclose(set);
  return read;
}

/* Of members that all have one type. HDF5 finds them by name. */
static hid_t add_members(hid_t compound, const char *const *names, size_t offset, hid_t type) {
  for (; *names != NULL; names++, offset += H5Tget_size(type)) H5Tinsert(compound, *names, offset, type);
  return compound;
}

static bool read_subfaults(hid_t file, contents *c) {
  const hid_t vector = add_members(H5Tcreate(H5T_COMPOUND, sizeof *c->centres), (const char *[]){"x", "y", "z", NULL},
                                   0, H5T_NATIVE_DOUBLE);
  const hid_t record = add_members(H5Tcreate(H5T_COMPOUND, sizeof(subfault)),
                                   (const char *[]){"tinit", "timestep", "mu", "area", NULL}, 0, H5T_NATIVE_DOUBLE);
  add_members(record, (const char *[]){"tan1", "tan2", "normal", NULL}, offsetof(subfault, axes), vector);
  const bool read = read_all(file, "centres", vector, c->count, c->centres) &&
                    read_all(file, "subfaults", record, c->count, c->subfaults) &&
                    read_all(file, "sroffsets", H5T_NATIVE_INT64, (c->count + 1) * DIRECTIONS, c->offsets);
  H5Tclose(record);
  H5Tclose(vector);
  return read;
}

static status read_contents(hid_t file, contents *c, sampled_sources *out, error *err) {
  c->count = length_of(file, "centres");
  bool is_valid = c->count > 0;
  double total = 0;
  for (int d = 0; d < DIRECTIONS; d++) {
    c->samples[d] = length_of(file, rate_names[d]);
    is_valid = is_valid && c->samples[d] >= 0;
    total += (double)c->samples[d];
  }
  if (!is_valid) return fail(err, BAD_INPUT, "is not an NRF file, with centres and slip rates");
  if (c->count > SOURCES_MAX_POINTS || total > SOURCES_MAX_SAMPLES) {
    return fail(err, BAD_INPUT, "is over the limit of %d subfaults or %d samples", SOURCES_MAX_POINTS,
                SOURCES_MAX_SAMPLES);
  }
  c->centres = alloc_array(c->count, sizeof *c->centres);
  c->subfaults = alloc_array(c->count, sizeof *c->subfaults);
  c->offsets = alloc_array(c->count + 1, sizeof *c->offsets);
  out->list = alloc_array(DIRECTIONS * c->count, sizeof *out->list);
  double *rates = out->samples = alloc_array((int64_t)total, sizeof *out->samples);
  if (!c->centres || !c->subfaults || !c->offsets || !out->list || !rates) return fail_memory(err);
  is_valid = read_subfaults(file, c);
  for (int d = 0; d < DIRECTIONS; rates += c->samples[d++]) {
    is_valid = is_valid && read_all(file, rate_names[d], H5T_NATIVE_DOUBLE, c->samples[d], rates);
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
      const int64_t first = c->offsets[i][d], end = c->offsets[i + 1][d];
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
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  if (file < 0) return fail_at(err, BAD_INPUT, path, 0, "cannot be opened as a netCDF-4 file");
  contents c = {0};
  status st = read_contents(file, &c, out, err);
  H5Fclose(file);
  if (st == OK) st = list_sources(&c, out, err);
  if (st == BAD_INPUT) error_set(err, path, 0, "%s", err->message);
  free(c.centres);
  free(c.subfaults);
  free(c.offsets);
  return st;
}
