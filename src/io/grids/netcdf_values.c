/* Reads the window of a netCDF grid that a model needs. */
#include "grids/netcdf_file.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MISSING_VALUES = 8 };

/* A block of a variable as the library gives it, and where each node of the windows lies in it. */
typedef struct block {
  size_t start[NC_MAX_VAR_DIMS], count[NC_MAX_VAR_DIMS];
  int64_t size, stride[3], origin[3];
} block;

static int64_t file_index(const struct netcdf_axis *a, const window *w, int64_t i) {
  return a->reversed ? a->nodes.count - 1 - window_node(w, i) : window_node(w, i);
}

static status plan_block(const netcdf_file *f, const netcdf_array *array, const netcdf_axes *axes,
                         const window windows[3], block *b, error *err) {
  int ids[NC_MAX_VAR_DIMS], count = 0, matched = 0;
  const status st = netcdf_check(f, nc_inq_var(f->id, array->variable, NULL, NULL, &count, ids, NULL), err);
  *b = (block){.size = 1};
  for (int k = count - 1; k >= 0 && st == OK; k--) {
    int d = 0;
    while (d < f->rank && axes->of[d].dimension != ids[k]) d++;
    b->count[k] = 1;
    if (d == f->rank || b->stride[d] > 0) continue;
    int64_t low = INT64_MAX, high = 0;
    for (int64_t i = 0; i < windows[d].count; i++) {
      const int64_t index = file_index(&axes->of[d], &windows[d], i);
      low = min_int64(low, index);
      high = max_int64(high, index);
    }
    b->origin[d] = low;
    b->start[k] = (size_t)low;
    b->count[k] = (size_t)(high - low + 1);
    b->stride[d] = b->size;
    b->size *= high - low + 1;
    matched++;
  }
  if (st != OK || matched == f->rank) return st;
  return fail_at(err, BAD_INPUT, f->path, 0, "'%s' is on another grid than the other variables; resample it",
                 array->name.text);
}

static status read_member(const netcdf_file *f, const netcdf_array *array, const block *b, double *out, error *err) {
  nc_type type = NC_NAT, inner = NC_NAT;
  size_t size = 0, offset = 0;
  TRY(netcdf_check(f, nc_inq_vartype(f->id, array->variable, &type), err));
  TRY(netcdf_check(f, nc_inq_compound_size(f->id, type, &size), err));
  TRY(netcdf_check(f, nc_inq_compound_field(f->id, type, array->member, NULL, &offset, &inner, NULL, NULL), err));
  char *raw = alloc_array(b->size, size);
  if (raw == NULL) return fail_memory(err);
  const status st = netcdf_check(f, nc_get_vara(f->id, array->variable, b->start, b->count, raw), err);
  for (int64_t i = 0; i < b->size && st == OK; i++) {
    const char *at = raw + (size_t)i * size + offset;
    if (inner == NC_FLOAT) {
      float narrow = 0;
      memcpy(&narrow, at, sizeof narrow);
      out[i] = narrow;
    } else {
      memcpy(&out[i], at, sizeof *out);
    }
  }
  free(raw);
  return st;
}

/* What the library gives where nothing was written. Bytes have no value to spare for that. */
static double default_fill(nc_type type) {
  switch (type) {
  case NC_SHORT: return NC_FILL_SHORT;
  case NC_USHORT: return NC_FILL_USHORT;
  case NC_INT: return NC_FILL_INT;
  case NC_UINT: return NC_FILL_UINT;
  case NC_INT64: return (double)NC_FILL_INT64;
  case NC_UINT64: return (double)NC_FILL_UINT64;
  default: return NC_FILL_DOUBLE;
  }
}

/* The stored numbers that stand for no data: the fill value, and then the missing values. Returns their count. */
static int list_no_data(const netcdf_file *f, int variable, double out[1 + MOST_MISSING_VALUES]) {
  nc_type type = NC_NAT;
  nc_inq_vartype(f->id, variable, &type);
  if (!netcdf_number(f, variable, "_FillValue", &out[0])) out[0] = default_fill(type);
  const int count = netcdf_numbers(f, variable, "missing_value", MOST_MISSING_VALUES, out + 1);
  for (int i = 1; i <= count && type == NC_FLOAT; i++) out[i] = (float)out[i];
  return 1 + count;
}

/* One end of the valid range, unpacked, or NaN. The attribute is packed like the values, unless those are integers and
 * it has the type of their scale_factor or add_offset, a float or a double. */
static double valid_end(const netcdf_file *f, int variable, const netcdf_packing *packing, int end) {
  if (f->as_version1) return NAN;
  const char *name = "valid_range";
  double range[2] = {NAN, NAN};
  if (netcdf_numbers(f, variable, name, 2, range) != 2) {
    name = end == 0 ? "valid_min" : "valid_max";
    if (!netcdf_number(f, variable, name, &range[end])) return NAN;
  }
  nc_type stored = NC_NAT, given = NC_NAT, scale = NC_NAT, offset = NC_NAT;
  nc_inq_vartype(f->id, variable, &stored);
  nc_inq_atttype(f->id, variable, name, &given);
  nc_inq_atttype(f->id, variable, "scale_factor", &scale);
  nc_inq_atttype(f->id, variable, "add_offset", &offset);
  if (stored == NC_FLOAT) return netcdf_unpack(packing, (float)range[end]);
  const bool is_unpacked =
      stored != NC_DOUBLE && (given == NC_FLOAT || given == NC_DOUBLE) && (given == scale || given == offset);
  if (!is_unpacked) return netcdf_unpack(packing, range[end]);
  return range[end] + (end == 0 ? -0.5 : 0.5) * fabs(packing->scale); /* Packing rounds to the nearest step. */
}

status netcdf_read_values(const netcdf_file *f, int variable, const size_t *start, const size_t *count, int64_t size,
                          double *out, error *err) {
  double no_data[1 + MOST_MISSING_VALUES];
  const int no_data_count = list_no_data(f, variable, no_data);
  netcdf_packing packing;
  TRY(netcdf_read_packing(f, variable, &packing, err));
  TRY(netcdf_check(f, nc_get_vara_double(f->id, variable, start, count, out), err));
  const double ends[2] = {valid_end(f, variable, &packing, 0), valid_end(f, variable, &packing, 1)};
  const bool swapped = ends[0] > ends[1] || (packing.scale < 0 && !(ends[0] < ends[1]));
  for (int64_t i = 0; i < size; i++) {
    for (int k = 0; k < no_data_count; k++) out[i] = out[i] == no_data[k] ? NAN : out[i];
    out[i] = netcdf_unpack(&packing, out[i]);
    if (out[i] < ends[swapped] || out[i] > ends[!swapped]) out[i] = NAN;
  }
  return OK;
}

/* Where a window's node `i` lies in a block, counted along that axis alone. An axis that the file lacks has stride 0.
 */
static int64_t offset_in(const block *b, const netcdf_axes *axes, const window windows[3], int d, int64_t i) {
  return (file_index(&axes->of[d], &windows[d], i) - b->origin[d]) * b->stride[d];
}

static void copy_block(const block *b, const double *values, const netcdf_axes *axes, const grid_part *part,
                       int component) {
  const window *windows = part->along;
  const grid *g = part->nodes;
  int64_t to = component;
  for (int64_t k = 0; k < windows[2].count; k++) {
    for (int64_t j = 0; j < windows[1].count; j++) {
      const double *row = values + offset_in(b, axes, windows, 2, k) + offset_in(b, axes, windows, 1, j);
      for (int64_t i = 0; i < windows[0].count; i++, to += g->components)
        g->values[to] = row[offset_in(b, axes, windows, 0, i)];
    }
  }
}

static status read_component(const netcdf_file *f, const netcdf_array *array, const netcdf_axes *axes,
                             const grid_part *part, int component, error *err) {
  block b;
  TRY(plan_block(f, array, axes, part->along, &b, err));
  double *values = alloc_array(b.size, sizeof *values);
  if (values == NULL) return fail_memory(err);
  const status st = array->member >= 0 ? read_member(f, array, &b, values, err)
                                       : netcdf_read_values(f, array->variable, b.start, b.count, b.size, values, err);
  if (st == OK) copy_block(&b, values, axes, part, component);
  free(values);
  return st;
}

status netcdf_read_grid(const netcdf_file *f, const netcdf_array *const *arrays, const netcdf_axes *axes,
                        const grid_request *r, grid_part *part, error *err) {
  grid_system system = {.unit = axes->unit};
  if (!f->as_version1) netcdf_read_mapping(f, arrays, part->components, axes->of[0].name.text, &system);
  const grid_axis nodes[3] = {axes->of[0].nodes, axes->of[1].nodes, axes->of[2].nodes};
  if (!f->as_version1) TRY(netcdf_read_landmarks(f, axes, &system, err));
  TRY(window_open(r, &system, nodes, part, err));
  for (int c = 0; c < part->components; c++) TRY(read_component(f, arrays[c], axes, part, c, err));
  return OK;
}

static status read_members(const netcdf_file *f, const netcdf_array *first, const netcdf_axes *axes, grid *out,
                           error *err) {
  grid_part part = {.nodes = out, .components = 1};
  while (first + part.components < f->arrays + f->array_count && first[part.components].variable == first->variable)
    part.components++;
  int64_t counts[3];
  for (int d = 0; d < 3; d++) counts[d] = part.along[d].count = max_int64(axes->of[d].nodes.count, 1);
  TRY(grid_create(f->path, counts, part.components, out, err));
  for (int d = 0; d < 3; d++) {
    for (int64_t i = 0; i < axes->of[d].nodes.count; i++) out->axes[d].at[i] = axes->of[d].nodes.at[i];
  }
  for (int c = 0; c < part.components; c++) TRY(read_component(f, first + c, axes, &part, c, err));
  return OK;
}

status netcdf_read_whole(const netcdf_file *f, const char *variable, grid *out, error *err) {
  int id = -1;
  nc_inq_varid(f->id, variable, &id);
  const netcdf_array *first = f->arrays;
  while (first < f->arrays + f->array_count && first->variable != id) first++;
  if (first == f->arrays + f->array_count)
    return fail_at(err, BAD_INPUT, f->path, 0, "has no variable '%.60s' over %d dimensions", variable, f->rank);
  netcdf_axes axes = {0};
  status st = netcdf_read_plain_axes(f, first, &axes, err);
  if (st == OK) st = read_members(f, first, &axes, out, err);
  netcdf_axes_free(&axes);
  return st;
}
