/* The datasets and attributes of h5_file.h. */
#include "hdf5/h5_private.h"

#include <errno.h>
#include <string.h>

hid_t h5_native(h5_type type) {
  const hid_t types[] = {
      [H5_UINT8] = H5T_NATIVE_UINT8,   [H5_INT32] = H5T_NATIVE_INT32, [H5_INT64] = H5T_NATIVE_INT64,
      [H5_UINT64] = H5T_NATIVE_UINT64, [H5_FLOAT] = H5T_NATIVE_FLOAT, [H5_DOUBLE] = H5T_NATIVE_DOUBLE};
  return types[type];
}

static hid_t text_type(size_t width) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, width > 0 ? width : 1);
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

static hid_t space_of(h5_shape shape) {
  hsize_t size[H5_MAX_AXES];
  for (int a = 0; a < shape.axes; a++) size[a] = (hsize_t)shape.size[a];
  return shape.axes == 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(shape.axes, size, NULL);
}

size_t h5_row_bytes(h5_shape shape) {
  size_t bytes = H5Tget_size(h5_native(shape.type));
  for (int a = 1; a < shape.axes; a++) bytes *= (size_t)shape.size[a];
  return bytes;
}

/* Makes the groups that a path names before each of its slashes. */
static void add_groups(h5_file *f, const char *name) {
  const hid_t creation = H5Pcreate(H5P_GROUP_CREATE);
  H5Pset_obj_track_times(creation, false);
  const size_t length = strlen(name);
  for (size_t end = 1; end < length; end++) {
    if (name[end] != '/') continue;
    char group[256];
    snprintf(group, sizeof group, "%.*s", (int)end, name);
    if (H5Lexists(f->id, group, H5P_DEFAULT) > 0) continue;
    h5_expect_written(f, H5Gclose(H5Gcreate2(f->id, group, H5P_DEFAULT, creation, H5P_DEFAULT)) >= 0);
  }
  H5Pclose(creation);
}

static void add_dataset(h5_file *f, const char *name, hid_t type, h5_shape shape, hid_t given, const void *values) {
  add_groups(f, name);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  const hid_t space = space_of(shape);
  H5Pset_obj_track_times(creation, false);
  H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  const hid_t set = H5Dcreate2(f->id, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  h5_expect_written(f,
                    set >= 0 && (values == NULL || H5Dwrite(set, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0));
  H5Dclose(set);
  H5Sclose(space);
  H5Pclose(creation);
}

void h5_add_dataset(h5_file *f, const char *name, h5_shape shape, const void *values) {
  h5_add_converted(f, name, shape, shape.type, values);
}

void h5_add_converted(h5_file *f, const char *name, h5_shape shape, h5_type given, const void *values) {
  if (f->id >= 0) add_dataset(f, name, h5_native(shape.type), shape, h5_native(given), values);
}

void h5_add_texts(h5_file *f, const char *name, int64_t count, size_t width, const char *texts) {
  if (f->id < 0) return;
  const hid_t type = text_type(width);
  add_dataset(f, name, type, (h5_shape){.axes = 1, .size = {count}}, type, texts);
  H5Tclose(type);
}

static void set_attribute(h5_file *f, const char *object, const char *name, hid_t type, h5_shape shape,
                          const void *values) {
  const hid_t space = space_of(shape);
  const hid_t owner = H5Oopen(f->id, object, H5P_DEFAULT);
  const hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  h5_expect_written(f, H5Awrite(attribute, type, values) >= 0);
  H5Aclose(attribute);
  H5Oclose(owner);
  H5Sclose(space);
}

void h5_set(h5_file *f, const char *object, const char *name, h5_shape shape, const void *values) {
  if (f->id >= 0) set_attribute(f, object, name, h5_native(shape.type), shape, values);
}

void h5_set_integer(h5_file *f, const char *object, const char *name, int64_t value) {
  h5_set(f, object, name, (h5_shape){.type = H5_INT64}, &value);
}

void h5_set_number(h5_file *f, const char *object, const char *name, double value) {
  h5_set(f, object, name, (h5_shape){.type = H5_DOUBLE}, &value);
}

void h5_set_text(h5_file *f, const char *object, const char *name, const char *text) {
  if (f->id < 0) return;
  const hid_t type = text_type(strlen(text));
  set_attribute(f, object, name, type, (h5_shape){0}, text);
  H5Tclose(type);
}

void h5_set_variable_text(h5_file *f, const char *object, const char *name, const char *text) {
  if (f->id < 0) return;
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  set_attribute(f, object, name, type, (h5_shape){0}, (const void *)&text);
  H5Tclose(type);
}

status h5_update_integer(h5_file *f, const char *object, const char *name, int64_t value, error *err) {
  const hid_t owner = H5Oopen(f->id, object, H5P_DEFAULT);
  const hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
  errno = 0;
  h5_expect_written(f, H5Awrite(attribute, H5T_NATIVE_INT64, &value) >= 0);
  H5Aclose(attribute);
  H5Oclose(owner);
  h5_expect_written(f, H5Fflush(f->id, H5F_SCOPE_LOCAL) >= 0);
  return h5_check(f, err);
}

bool h5_has_attribute(h5_file *f, const char *object, const char *name) {
  const htri_t exists = H5Aexists_by_name(f->id, object, name, H5P_DEFAULT);
  h5_expect_read(f, exists >= 0, name);
  return exists > 0;
}

void h5_get(h5_file *f, const char *object, const char *name, h5_shape shape, void *values) {
  const hid_t attribute = H5Aopen_by_name(f->id, object, name, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t found = H5Aget_space(attribute);
  const hid_t wanted = space_of(shape);
  const bool fits = H5Sget_simple_extent_npoints(found) == H5Sget_simple_extent_npoints(wanted);
  h5_expect_read(f, fits && H5Aread(attribute, h5_native(shape.type), values) >= 0, name);
  H5Sclose(wanted);
  H5Sclose(found);
  H5Aclose(attribute);
}

int64_t h5_get_integer(h5_file *f, const char *object, const char *name) {
  int64_t value = 0;
  h5_get(f, object, name, (h5_shape){.type = H5_INT64}, &value);
  return value;
}

double h5_get_number(h5_file *f, const char *object, const char *name) {
  double value = 0;
  h5_get(f, object, name, (h5_shape){.type = H5_DOUBLE}, &value);
  return value;
}

/* The nearest of our types to a dataset's own. */
static h5_type type_of(const h5_dataset *d) {
  if (d->kind == H5_REAL) return d->bytes == sizeof(float) ? H5_FLOAT : H5_DOUBLE;
  if (d->kind == H5_OTHER || d->bytes == 1) return H5_UINT8;
  return d->bytes == sizeof(int32_t) ? H5_INT32 : H5_INT64;
}

static h5_shape shape_of_set(hid_t set) {
  const h5_dataset d = h5_describe_set(set);
  h5_shape shape = {.type = type_of(&d), .axes = -1};
  if (d.kind == H5_OTHER || d.axes > H5_MAX_AXES) return shape;
  shape.axes = d.axes;
  for (int a = 0; a < d.axes; a++) shape.size[a] = d.size[a];
  return shape;
}

h5_shape h5_shape_of(h5_file *f, const char *name) {
  const hid_t set = H5Dopen2(f->id, name, H5P_DEFAULT);
  const h5_shape shape = shape_of_set(set);
  H5Dclose(set);
  return shape;
}

/* The transfer is independent, so a rank that has failed, or has nothing to move, keeps no other waiting. */
bool h5_transfer(hid_t set, hid_t type, int axes, const int64_t *start, const int64_t *count, const void *from,
                 void *to) {
  const h5_dataset d = h5_describe_set(set);
  if (d.axes < axes || d.axes > H5_MAX_AXES) return false;
  h5_shape box = {.axes = d.axes};
  hsize_t first[H5_MAX_AXES] = {0}, size[H5_MAX_AXES] = {0};
  for (int a = 0; a < box.axes; a++) {
    box.size[a] = a < axes ? count[a] : d.size[a];
    first[a] = a < axes ? (hsize_t)start[a] : 0;
    size[a] = (hsize_t)box.size[a];
  }
  const hid_t in_file = H5Dget_space(set);
  const hid_t in_memory = space_of(box);
  bool done = box.axes == 0 || H5Sselect_hyperslab(in_file, H5S_SELECT_SET, first, NULL, size, NULL) >= 0;
  errno = 0;
  if (done && H5Sget_simple_extent_npoints(in_memory) > 0) {
    done = (to != NULL ? H5Dread(set, type, in_memory, in_file, H5P_DEFAULT, to)
                       : H5Dwrite(set, type, in_memory, in_file, H5P_DEFAULT, from)) >= 0;
  }
  H5Sclose(in_memory);
  H5Sclose(in_file);
  return done;
}

/* In the dataset's own type. */
static bool transfer(h5_file *f, const char *name, int axes, const int64_t *start, const int64_t *count,
                     const void *from, void *to) {
  const hid_t set = H5Dopen2(f->id, name, H5P_DEFAULT);
  const h5_shape shape = shape_of_set(set);
  const bool done = shape.axes >= 0 && h5_transfer(set, h5_native(shape.type), axes, start, count, from, to);
  H5Dclose(set);
  return done;
}

void h5_write(h5_file *f, const char *name, int axes, const int64_t *start, const int64_t *count, const void *values) {
  h5_expect_written(f, transfer(f, name, axes, start, count, values, NULL));
}

void h5_read(h5_file *f, const char *name, int axes, const int64_t *start, const int64_t *count, void *values) {
  h5_expect_read(f, transfer(f, name, axes, start, count, NULL, values), name);
}
