#include "grids/netcdf_file.h"

#include "base/numbers.h"
#include "grids/labels.h"
#include "grids/netcdf_header.h"
#include "text/text.h"

#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

status netcdf_check(const netcdf_file *f, int result, error *err) {
  if (result == NC_NOERR) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0, "cannot be read as netCDF (%s); is it damaged?", nc_strerror(result));
}

void netcdf_long_text(const netcdf_file *f, int variable, const char *attribute, char *out, size_t size) {
  nc_type type = NC_NAT;
  size_t length = 0;
  char *text = NULL;
  out[0] = '\0';
  if (nc_inq_att(f->id, variable, attribute, &type, &length) != NC_NOERR) return;
  if (type == NC_STRING && length == 1 && nc_get_att_string(f->id, variable, attribute, &text) == NC_NOERR) {
    if (text != NULL) text_append(out, size, "%s", text);
    nc_free_string(1, &text);
  } else if (type == NC_CHAR) {
    text = calloc(length + 1, 1);
    if (text != NULL && nc_get_att_text(f->id, variable, attribute, text) == NC_NOERR)
      text_append(out, size, "%s", text);
    free(text);
  }
}

netcdf_words netcdf_text(const netcdf_file *f, int variable, const char *attribute) {
  netcdf_words words;
  netcdf_long_text(f, variable, attribute, words.text, sizeof words.text);
  return words;
}

/* GMT writes a variable's title there, as "Longitude [degrees_east]" or "z". */
netcdf_words netcdf_unit(const netcdf_file *f, int variable) {
  static const char *const none[] = {"1", "none", "unknown", "unitless", "user_x_unit", "user_y_unit", "user_z_unit"};
  const netcdf_words given = netcdf_text(f, variable, "units");
  netcdf_words unit = {""};
  for (int i = 0; i < COUNT_OF(none); i++) {
    if (strcasecmp(given.text, none[i]) == 0) return unit;
  }
  const label title = label_read(given.text);
  if (meaning_axis(title.means) == NO_AXIS) return given;
  text_append(unit.text, sizeof unit.text, "%s", meaning_is_angle(title.means) ? "degrees" : title.unit);
  return unit;
}

bool netcdf_runs_down(const netcdf_file *f, int variable, const char *name) {
  const netcdf_words positive = netcdf_text(f, variable, "positive");
  if (strcasestr(positive.text, "down") != NULL) return true;
  if (strcasestr(positive.text, "up") != NULL) return false;
  const netcdf_words standard = netcdf_text(f, variable, "standard_name");
  const netcdf_words about = netcdf_text(f, variable, "long_name");
  const char *const texts[] = {standard.text, name, about.text};
  for (int i = 0; i < COUNT_OF(texts); i++) {
    if (label_read(texts[i]).named_after == MEANS_HEIGHT) return false;
    if (label_read(texts[i]).named_after == MEANS_DEPTH) return true;
    if (texts[i] != about.text && strcasestr(texts[i], "depth") != NULL) return true;
  }
  return false;
}

int netcdf_numbers(const netcdf_file *f, int variable, const char *attribute, int most, double *out) {
  size_t length = 0;
  const bool fits = nc_inq_attlen(f->id, variable, attribute, &length) == NC_NOERR && length <= (size_t)most;
  if (fits && nc_get_att_double(f->id, variable, attribute, out) == NC_NOERR) return (int)length;
  return text_number(netcdf_text(f, variable, attribute).text, out) ? 1 : 0;
}

bool netcdf_number(const netcdf_file *f, int variable, const char *attribute, double *out) {
  return netcdf_numbers(f, variable, attribute, 1, out) == 1;
}

/* Leaves *out as it is if the variable has no such attribute. */
static status read_packing_number(const netcdf_file *f, int variable, const char *attribute, double *out, error *err) {
  if (nc_inq_attid(f->id, variable, attribute, NULL) != NC_NOERR || netcdf_number(f, variable, attribute, out))
    return OK;
  netcdf_words name = {""};
  nc_inq_varname(f->id, variable, name.text);
  return fail_at(err, BAD_INPUT, f->path, 0, "the %s of '%s' is not one number; make it one", attribute, name.text);
}

static double unsigned_range(nc_type type) {
  switch (type) {
  case NC_BYTE: return 0x1p8;
  case NC_SHORT: return 0x1p16;
  case NC_INT: return 0x1p32;
  default: return 0;
  }
}

status netcdf_read_packing(const netcdf_file *f, int variable, netcdf_packing *out, error *err) {
  *out = (netcdf_packing){.scale = 1};
  nc_type type = NC_NAT;
  status st = netcdf_check(f, nc_inq_vartype(f->id, variable, &type), err);
  if (strcasecmp(netcdf_text(f, variable, "_Unsigned").text, "true") == 0) out->wrap = unsigned_range(type);
  if (st == OK) st = read_packing_number(f, variable, "scale_factor", &out->scale, err);
  return st == OK ? read_packing_number(f, variable, "add_offset", &out->offset, err) : st;
}

/* Gives a variable's dimensions, and returns how many there are: 0 if it is empty. */
static int read_shape(const netcdf_file *f, int variable, int ids[NC_MAX_VAR_DIMS], size_t lengths[NC_MAX_VAR_DIMS]) {
  int count = 0;
  if (nc_inq_varndims(f->id, variable, &count) != NC_NOERR || count > NC_MAX_VAR_DIMS) return 0;
  if (nc_inq_vardimid(f->id, variable, ids) != NC_NOERR) return 0;
  for (int d = 0; d < count; d++) {
    if (nc_inq_dimlen(f->id, ids[d], &lengths[d]) != NC_NOERR || lengths[d] == 0) return 0;
  }
  return count;
}

int netcdf_long_dimensions(const netcdf_file *f, int variable, int dimensions[3]) {
  int ids[NC_MAX_VAR_DIMS], found = 0;
  size_t lengths[NC_MAX_VAR_DIMS];
  const int count = read_shape(f, variable, ids, lengths);
  for (int d = 0; d < count; d++) {
    if (lengths[d] > 1 && found < 3) dimensions[found] = ids[d];
    found += lengths[d] > 1;
  }
  return found;
}

/* The library reads zeros past the end of a classic file. */
static status refuse_truncated(const netcdf_file *f, int variables, double size, error *err) {
  int format = 0, ids[NC_MAX_VAR_DIMS];
  size_t lengths[NC_MAX_VAR_DIMS];
  if (nc_inq_format(f->id, &format) != NC_NOERR) return OK;
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return OK;
  double total = 0;
  for (int v = 0; v < variables; v++) {
    nc_type type = NC_NAT;
    size_t each = 0;
    if (nc_inq_vartype(f->id, v, &type) != NC_NOERR || nc_inq_type(f->id, type, NULL, &each) != NC_NOERR) continue;
    const int count = read_shape(f, v, ids, lengths);
    double bytes = count > 0 ? (double)each : 0;
    for (int d = 0; d < count; d++) bytes *= (double)lengths[d];
    total += bytes;
  }
  if (total <= size) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0, "has %.0f bytes, and its values alone need %.0f; it is cut off", size,
                 total);
}

static void add_array(netcdf_file *f, int variable, int member, const netcdf_words *name) {
  if (f->array_count == NETCDF_MAX_ARRAYS) return;
  f->arrays[f->array_count++] = (netcdf_array){.name = *name,
                                               .unit = member < 0 ? netcdf_unit(f, variable) : (netcdf_words){""},
                                               .variable = variable,
                                               .member = member,
                                               .down = netcdf_runs_down(f, variable, name->text)};
}

static void list_arrays(netcdf_file *f, int variable) {
  netcdf_words name = {""};
  nc_type type = NC_NAT;
  int dimensions[3], kind = 0;
  size_t members = 0;
  if (netcdf_long_dimensions(f, variable, dimensions) != f->rank) return;
  if (nc_inq_var(f->id, variable, name.text, &type, NULL, NULL, NULL) != NC_NOERR) return;
  if (type < NC_STRING && type != NC_CHAR) add_array(f, variable, -1, &name);
  if (type <= NC_STRING || nc_inq_user_type(f->id, type, NULL, NULL, NULL, &members, &kind) != NC_NOERR) return;
  for (int m = 0; kind == NC_COMPOUND && m < (int)members; m++) {
    nc_type inner = NC_NAT;
    int rank = 0;
    if (nc_inq_compound_field(f->id, type, m, name.text, NULL, &inner, &rank, NULL) != NC_NOERR) continue;
    if (rank == 0 && (inner == NC_FLOAT || inner == NC_DOUBLE)) add_array(f, variable, m, &name);
  }
}

/* `local` is the file's real path, or NULL. */
static status open_local(const char *local, netcdf_file *f, double *bytes, error *err) {
  struct stat facts;
  if (local == NULL || stat(local, &facts) != 0 || !S_ISREG(facts.st_mode))
    return fail_at(err, BAD_INPUT, f->path, 0, "is not a file on this machine; download it first");
  if (netcdf_header_is_damaged(local, facts.st_size))
    return fail_at(err, BAD_INPUT, f->path, 0,
                   "its netCDF header is damaged or cut off; fetch or write the file again");
  *bytes = (double)facts.st_size;
  return netcdf_check(f, nc_open(local, NC_NOWRITE, &f->id), err);
}

status netcdf_open(const char *path, int rank, netcdf_file *out, error *err) {
  *out = (netcdf_file){.path = path, .rank = rank};
  /* The library takes a name with a scheme for a URL. It gets none: this one starts with / and has no //. */
  char *local = realpath(path, NULL);
  double bytes = 0;
  const status st = open_local(local, out, &bytes, err);
  free(local);
  if (st != OK) return st;
  out->open = true;
  int variables = 0;
  TRY(netcdf_check(out, nc_inq_nvars(out->id, &variables), err));
  TRY(refuse_truncated(out, variables, bytes, err));
  for (int v = 0; v < variables; v++) list_arrays(out, v);
  if (out->array_count > 0 || (rank == 2 && netcdf_is_flat_gmt(out))) return OK;
  if (rank == 1) return fail_at(err, BAD_INPUT, path, 0, "has no variable over one dimension");
  return fail_at(err, BAD_INPUT, path, 0, "has no variable over %s, which %s needs",
                 rank == 2 ? "two dimensions" : "three dimensions", rank == 2 ? "an elevation grid" : "a material");
}

bool netcdf_is_flat_gmt(const netcdf_file *f) {
  int variable = 0;
  return f->array_count == 0 && nc_inq_varid(f->id, "x_range", &variable) == NC_NOERR;
}

void netcdf_close(netcdf_file *f) {
  if (f->open) nc_close(f->id);
  f->open = false;
}

netcdf_words netcdf_array_names(const netcdf_file *f) {
  netcdf_words names = {""};
  for (int i = 0; i < f->array_count; i++)
    text_append(names.text, sizeof names.text, "%s%s", i > 0 ? ", " : "", f->arrays[i].name.text);
  return names;
}

status netcdf_named_array(const netcdf_file *f, const node *name, const netcdf_array **out, error *err) {
  for (int i = 0; i < f->array_count; i++) {
    *out = &f->arrays[i];
    if (strcmp((*out)->name.text, name->text) == 0) return OK;
  }
  return refuse(err, name, "%.300s has no '%.60s' over %d dimensions; it has: %s", f->path, name->text, f->rank,
                netcdf_array_names(f).text);
}
