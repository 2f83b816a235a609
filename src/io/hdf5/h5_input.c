#include "hdf5/h5_input.h"

#include "hdf5/h5_private.h"

#include <math.h>
#include <string.h>

enum { LONGEST_MEMBER = 64 };

/* Every call of HDF5 fails harmlessly on an id that is not valid. */
static hid_t id_of(const h5_file *f) { return f != NULL ? f->id : H5I_INVALID_HID; }

static hid_t open_set(const h5_file *f, const char *name) { return H5Dopen2(id_of(f), name, H5P_DEFAULT); }

bool h5_is_hdf5(const char *path) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  return H5Fis_hdf5(path) > 0;
}

h5_file *h5_open_input(const comm *ranks, const char *path) {
  h5_file *f = h5_allocate(ranks, path);
  error unused;
  if (comm_agree(ranks, f != NULL ? OK : fail_memory(&unused), &unused) == OK) {
    const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    h5_share_access(options, ranks);
    f->id = H5Fopen(path, H5F_ACC_RDONLY, options);
    H5Pclose(options);
  }
  if (id_of(f) >= 0) return f;
  h5_close(f);
  return NULL;
}

int64_t h5_file_bytes(const h5_file *f) {
  hsize_t bytes = 0;
  H5Fget_filesize(id_of(f), &bytes);
  return (int64_t)bytes;
}

bool h5_has(const h5_file *f, const char *name) { return H5Lexists(id_of(f), name, H5P_DEFAULT) > 0; }

static h5_kind kind_of(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_FLOAT) return H5_REAL;
  if (kind != H5T_INTEGER) return H5_OTHER;
  return H5Tget_sign(type) == H5T_SGN_NONE ? H5_UNSIGNED : H5_SIGNED;
}

h5_dataset h5_describe_set(hid_t set) {
  const hid_t space = H5Dget_space(set);
  const hid_t type = H5Dget_type(set);
  hsize_t size[H5S_MAX_RANK] = {0};
  h5_dataset d = {.axes = H5Sget_simple_extent_dims(space, size, NULL),
                  .count = H5Sget_simple_extent_npoints(space),
                  .kind = kind_of(type),
                  .bytes = H5Tget_size(type)};
  for (int a = 0; a < H5_MAX_AXES; a++) {
    const hsize_t along = a < d.axes ? size[a] : 1;
    d.size[a] = along < INT64_MAX ? (int64_t)along : INT64_MAX;
  }
  H5Tclose(type);
  H5Sclose(space);
  return d;
}

h5_dataset h5_describe(const h5_file *f, const char *name) {
  const hid_t set = open_set(f, name);
  const h5_dataset d = h5_describe_set(set);
  H5Dclose(set);
  return d;
}

bool h5_read_rows(const h5_file *f, const char *name, int64_t first, int64_t count, h5_type type, void *values) {
  if (count == 0) return true;
  const hid_t set = open_set(f, name);
  const bool is_read = h5_transfer(set, h5_native(type), 1, &first, &count, NULL, values);
  H5Dclose(set);
  return is_read;
}

static bool read_all_as(const h5_file *f, const char *name, hid_t type, void *values) {
  const hid_t set = open_set(f, name);
  const bool is_read =
      h5_describe_set(set).count == 0 || H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
  H5Dclose(set);
  return is_read;
}

bool h5_read_all(const h5_file *f, const char *name, h5_type type, void *values) {
  return read_all_as(f, name, h5_native(type), values);
}

/* Copies the outermost name of a member, and returns the rest, or NULL if that was all. */
static const char *split_member(const char *member, char outer[LONGEST_MEMBER]) {
  const size_t length = strcspn(member, ".");
  snprintf(outer, LONGEST_MEMBER, "%.*s", (int)length, member);
  return member[length] == '.' ? member + length + 1 : NULL;
}

/* Takes over the type. */
static bool type_has_member(hid_t type, const char *member) {
  char outer[LONGEST_MEMBER];
  const char *inner = split_member(member, outer);
  const int index = H5Tget_member_index(type, outer);
  const bool found = index >= 0 && (inner == NULL || type_has_member(H5Tget_member_type(type, (unsigned)index), inner));
  H5Tclose(type);
  return found;
}

bool h5_has_member(const h5_file *f, const char *name, const char *member) {
  const hid_t set = open_set(f, name);
  const bool found = type_has_member(H5Dget_type(set), member);
  H5Dclose(set);
  return found;
}

/* A record with nothing but that member, which HDF5 finds by its name. */
static hid_t type_of_member(const char *member) {
  char outer[LONGEST_MEMBER];
  const char *inner = split_member(member, outer);
  const hid_t part = inner != NULL ? type_of_member(inner) : H5Tcopy(H5T_NATIVE_DOUBLE);
  const hid_t record = H5Tcreate(H5T_COMPOUND, sizeof(double));
  H5Tinsert(record, outer, 0, part);
  H5Tclose(part);
  return record;
}

bool h5_read_member(const h5_file *f, const char *name, const char *member, double *values) {
  if (!h5_has_member(f, name, member)) return false; /* HDF5 would pass over it, and report no failure. */
  const hid_t type = type_of_member(member);
  const bool is_read = read_all_as(f, name, type, values);
  H5Tclose(type);
  return is_read;
}

static bool is_single(hid_t attribute) {
  const hid_t space = H5Aget_space(attribute);
  const bool single = H5Sget_simple_extent_npoints(space) == 1;
  H5Sclose(space);
  return single;
}

double h5_find_number(const h5_file *f, const char *name) {
  const hid_t attribute = H5Aopen(id_of(f), name, H5P_DEFAULT);
  double value = NAN;
  const bool is_read = is_single(attribute) && H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0;
  H5Aclose(attribute);
  return is_read ? value : NAN;
}

static void read_word(hid_t attribute, hid_t type, h5_word *out) {
  if (H5Tis_variable_str(type) > 0) {
    char *text = NULL;
    if (H5Aread(attribute, type, (void *)&text) >= 0 && text != NULL) snprintf(out->text, sizeof out->text, "%s", text);
    H5free_memory(text);
  } else if (H5Tget_size(type) < sizeof out->text) {
    H5Aread(attribute, type, out->text);
  }
  out->text[strcspn(out->text, " ")] = '\0';
}

h5_word h5_find_word(const h5_file *f, const char *name) {
  if (f == NULL || H5Aexists(f->id, name) == 0) return (h5_word){""};
  h5_word word = {"?"};
  const hid_t attribute = H5Aopen(f->id, name, H5P_DEFAULT);
  const hid_t type = H5Aget_type(attribute);
  if (H5Tget_class(type) == H5T_STRING && is_single(attribute)) read_word(attribute, type, &word);
  H5Tclose(type);
  H5Aclose(attribute);
  return word;
}
