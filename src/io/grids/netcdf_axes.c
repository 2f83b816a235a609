/* Which dimension of a netCDF array is which, and where its nodes are. */
#include "grids/netcdf_file.h"

#include "base/alloc.h"
#include "grids/version1.h"
#include "text/text.h"

#include <ctype.h>
#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The variable of the dimension's name, or else the first that has this dimension alone. */
static status find_coordinates(const netcdf_file *f, int dimension, int *out, error *err) {
  netcdf_words name = {""}, other = {""};
  int variables = 0, dimensions[3];
  status st = netcdf_check(f, nc_inq_dimname(f->id, dimension, name.text), err);
  if (st == OK) st = netcdf_check(f, nc_inq_nvars(f->id, &variables), err);
  *out = -1;
  for (int v = 0; v < variables && st == OK; v++) {
    if (netcdf_long_dimensions(f, v, dimensions) != 1 || dimensions[0] != dimension) continue;
    st = netcdf_check(f, nc_inq_varname(f->id, v, other.text), err);
    if (*out < 0 || strcmp(other.text, name.text) == 0) *out = v;
  }
  if (st != OK || *out >= 0) return st;
  return fail_at(err, BAD_INPUT, f->path, 0, "has no variable with the coordinates along its dimension '%s'; add one",
                 name.text);
}

/* By its standard name, or else by its name. */
static meaning meaning_of(const netcdf_file *f, int variable, const struct netcdf_axis *a) {
  const netcdf_words standard = netcdf_text(f, variable, "standard_name");
  if (strcmp(standard.text, "projection_x_coordinate") == 0) return MEANS_X;
  if (strcmp(standard.text, "projection_y_coordinate") == 0) return MEANS_Y;
  const meaning m = label_read(standard.text).named_after;
  return m != MEANS_NOTHING ? m : label_read(a->name.text).named_after;
}

/* Which of x, y and z a coordinate variable says that it is. */
static int role_of(const netcdf_file *f, int variable, const struct netcdf_axis *a) {
  const int letter = toupper((unsigned char)netcdf_text(f, variable, "axis").text[0]);
  if (letter >= 'X' && letter <= 'Z') return letter - 'X';
  if (strcasestr(a->unit.text, "east") != NULL) return 0;
  if (strcasestr(a->unit.text, "north") != NULL) return 1;
  const char *bearing = unit_is_degrees(a->unit.text) ? strpbrk(a->unit.text + 1, "EN") : NULL; /* As in degrees_E. */
  if (bearing != NULL && bearing[1] == '\0') return *bearing == 'E' ? 0 : 1;
  if (netcdf_text(f, variable, "positive").text[0] != '\0' && meaning_of(f, variable, a) == MEANS_NOTHING) return 2;
  return meaning_axis(meaning_of(f, variable, a));
}

static status load_nodes(const netcdf_file *f, int variable, struct netcdf_axis *a, error *err) {
  size_t length = 0;
  TRY(netcdf_check(f, nc_inq_dimlen(f->id, a->dimension, &length), err));
  if (length > MAX_AXIS_NODES)
    return fail_at(err, BAD_INPUT, f->path, 0, "'%s' has over the limit of %d nodes", a->name.text, MAX_AXIS_NODES);
  a->nodes = (grid_axis){(int64_t)length, alloc_array((int64_t)length, sizeof(double))};
  if (a->nodes.at == NULL) return fail_memory(err);
  return netcdf_check(f, nc_get_var_double(f->id, variable, a->nodes.at), err);
}

/* Multiplies the nodes by `sign`, and makes them rise. Longitudes that jump at a seam are continued across it. */
static status read_nodes(const netcdf_file *f, int variable, double sign, bool circular, struct netcdf_axis *a,
                         error *err) {
  netcdf_packing packing;
  TRY(netcdf_read_packing(f, variable, &packing, err));
  TRY(load_nodes(f, variable, a, err));
  const int64_t count = a->nodes.count;
  double *at = a->nodes.at;
  for (int64_t i = 0; i < count; i++) {
    at[i] = sign * netcdf_unpack(&packing, at[i]);
    if (circular && i > 0 && count > 2 && fabs(at[i] - at[i - 1]) > 270) at[i] -= copysign(360, at[i] - at[i - 1]);
  }
  a->reversed = at[1] < at[0];
  for (int64_t i = 0; i < count / 2 && a->reversed; i++) {
    const double kept = at[i];
    at[i] = at[count - 1 - i];
    at[count - 1 - i] = kept;
  }
  for (int64_t i = 1; i < count; i++) {
    if (at[i] > at[i - 1] && fabs(at[i]) < 1e12 && fabs(at[i - 1]) < 1e12) continue;
    return fail_at(err, BAD_INPUT, f->path, 0, "the coordinates '%s' neither rise nor fall throughout: see %g and %g",
                   a->name.text, sign * at[i - 1], sign * at[i]);
  }
  return OK;
}

static double horizontal_unit(const netcdf_file *f, int variable, const struct netcdf_axis *a) {
  return frame_unit_of(meaning_of(f, variable, a), a->unit.text);
}

static void read_direction(const netcdf_file *f, int variable, netcdf_axes *axes) {
  const struct netcdf_axis *a = &axes->of[2];
  axes->depth = netcdf_runs_down(f, variable, a->name.text);
  axes->has_direction = netcdf_text(f, variable, "positive").text[0] != '\0';
  axes->from_sea = label_speaks_of_sea_level(netcdf_text(f, variable, "long_name").text) ||
                   label_speaks_of_sea_level(netcdf_text(f, variable, "standard_name").text) ||
                   label_speaks_of_sea_level(a->name.text) || label_speaks_of_sea_level(a->unit.text);
}

static int last_free_axis(const bool taken[3]) {
  int axis = 2;
  while (axis > 0 && taken[axis]) axis--;
  return axis;
}

/* Dimensions that say nothing of themselves take the roles that are left, in the usual order z, y, x. */
static status assign_roles(const netcdf_file *f, const netcdf_array *array, netcdf_axes *out, int variables[3],
                           error *err) {
  int dimensions[3] = {0}, found[3] = {0}, roles[3] = {0};
  struct netcdf_axis axes[3] = {0};
  bool taken[3] = {false, false, f->rank == 2};
  netcdf_long_dimensions(f, array->variable, dimensions);
  for (int d = 0; d < f->rank && d < 3; d++) {
    TRY(find_coordinates(f, dimensions[d], &found[d], err));
    TRY(netcdf_check(f, nc_inq_varname(f->id, found[d], axes[d].name.text), err));
    axes[d].dimension = dimensions[d];
    axes[d].unit = netcdf_unit(f, found[d]);
    if (axes[d].unit.text[0] == '\0')
      text_append(axes[d].unit.text, sizeof axes[d].unit.text, "%s", label_read(axes[d].name.text).unit);
    roles[d] = f->as_version1 ? version1_role_of(f, found[d], &axes[d]) : role_of(f, found[d], &axes[d]);
    if (strcasecmp(axes[d].name.text, "time") == 0 || (roles[d] != NO_AXIS && taken[roles[d]])) {
      return fail_at(err, BAD_INPUT, f->path, 0, "'%s' runs along '%s'; give a grid over x and y%s", array->name.text,
                     axes[d].name.text, f->rank == 3 ? " and depth or z" : "");
    }
    if (roles[d] != NO_AXIS) taken[roles[d]] = true;
  }
  for (int d = 0; d < f->rank && d < 3; d++) {
    if (roles[d] == NO_AXIS) roles[d] = last_free_axis(taken);
    taken[roles[d]] = true;
    out->of[roles[d]] = axes[d];
    variables[roles[d]] = found[d];
  }
  return OK;
}

status netcdf_read_axes(const netcdf_file *f, const netcdf_array *array, netcdf_axes *out, error *err) {
  int variables[3] = {0};
  *out = (netcdf_axes){0};
  TRY(assign_roles(f, array, out, variables, err));
  out->unit =
      frame_common_unit(horizontal_unit(f, variables[0], &out->of[0]), horizontal_unit(f, variables[1], &out->of[1]));
  if (f->rank == 3) read_direction(f, variables[2], out);
  if (f->as_version1) version1_describe_axes(f, variables[2], out);
  for (int d = 0; d < f->rank && d < 3; d++) {
    TRY(read_nodes(f, variables[d], d == 2 && !out->depth ? -1 : 1, d == 0 && out->unit == UNIT_DEGREES, &out->of[d],
                   err));
  }
  return OK;
}

status netcdf_read_plain_axes(const netcdf_file *f, const netcdf_array *array, netcdf_axes *out, error *err) {
  int dimensions[3] = {0};
  *out = (netcdf_axes){0};
  netcdf_long_dimensions(f, array->variable, dimensions);
  for (int d = 0; d < f->rank && d < 3; d++) {
    struct netcdf_axis *a = &out->of[d];
    int variable = 0;
    a->dimension = dimensions[f->rank - 1 - d];
    TRY(find_coordinates(f, a->dimension, &variable, err));
    TRY(netcdf_check(f, nc_inq_varname(f->id, variable, a->name.text), err));
    TRY(read_nodes(f, variable, 1, false, a, err));
  }
  return OK;
}

void netcdf_axes_turn_upright(netcdf_axes *axes) {
  const struct netcdf_axis north = axes->of[0];
  axes->of[0] = axes->of[1];
  axes->of[1] = north;
  axes->from_sea = axes->has_direction = true;
  if (axes->depth) return;
  grid_axis *z = &axes->of[2].nodes;
  for (int64_t i = 0, j = z->count - 1; i <= j; i++, j--) {
    const double kept = z->at[i];
    z->at[i] = -z->at[j];
    z->at[j] = -kept;
  }
  axes->of[2].reversed = !axes->of[2].reversed;
  axes->depth = true;
}

void netcdf_axes_free(netcdf_axes *axes) {
  for (int d = 0; d < 3; d++) free(axes->of[d].nodes.at);
  *axes = (netcdf_axes){0};
}
