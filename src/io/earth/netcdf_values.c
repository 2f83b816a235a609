/* Reads the window of a netCDF grid that a model needs. */
#include "earth/netcdf_file.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 2 }; /* Nodes that are read beyond the model on each side. */
enum { MOST_MISSING_VALUES = 8 };

/* Nodes of one axis. On an axis that goes round the globe they may run past either end. */
typedef struct window {
  int64_t first, count;
  int64_t period; /* The nodes in 360 degrees, or 0. */
} window;

static int64_t turns_of(const window *w, int64_t i) {
  return w->period > 0 ? (int64_t)floor((double)(w->first + i) / (double)w->period) : 0;
}

static int64_t node_of(const window *w, int64_t i) { return w->first + i - turns_of(w, i) * w->period; }

/* A global grid may repeat its first meridian at the end, or stop one step short of it. */
static int64_t period_of(const grid_axis *a) {
  const double step = a->at[1] - a->at[0], gap = a->at[0] + 360 - a->at[a->count - 1];
  return fabs(gap) < 0.1 * step ? a->count - 1 : fabs(gap - step) < 0.1 * step ? a->count : 0;
}

static window choose_window(const grid_axis *a, bool circular, double low, double high) {
  const int64_t period = circular && low <= high ? period_of(a) : 0;
  int64_t ends[2];
  for (int k = 0; k < 2; k++) {
    const double x = k == 0 ? low : high, turns = period > 0 ? floor((x - a->at[0]) / 360) : 0;
    ends[k] = axis_node_before(a, x - 360 * turns) + (int64_t)turns * period + (k == 0 ? -MARGIN : MARGIN + 1);
    if (period == 0) ends[k] = clamp_int64(ends[k], 0, a->count - 1);
  }
  return ends[0] < ends[1] ? (window){ends[0], ends[1] - ends[0] + 1, period} : (window){0, 2, 0};
}

/* A block of a variable as the library gives it, and where each node of the windows lies in it. */
typedef struct block {
  size_t start[NC_MAX_VAR_DIMS], count[NC_MAX_VAR_DIMS];
  int64_t size, stride[3], origin[3];
} block;

static int64_t file_index(const struct netcdf_axis *a, const window *w, int64_t i) {
  return a->reversed ? a->nodes.count - 1 - node_of(w, i) : node_of(w, i);
}

static status plan_block(const netcdf_file *f, const netcdf_field *field, const netcdf_axes *axes,
                         const window windows[3], block *b, error *err) {
  int ids[NC_MAX_VAR_DIMS], count = 0, matched = 0;
  const status st = netcdf_check(f, nc_inq_var(f->id, field->variable, NULL, NULL, &count, ids, NULL), err);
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
                 field->name.text);
}

static status read_member(const netcdf_file *f, const netcdf_field *field, const block *b, double *out, error *err) {
  nc_type type = NC_NAT, inner = NC_NAT;
  size_t size = 0, offset = 0;
  status st = netcdf_check(f, nc_inq_vartype(f->id, field->variable, &type), err);
  if (st == OK) st = netcdf_check(f, nc_inq_compound_size(f->id, type, &size), err);
  if (st == OK) {
    st = netcdf_check(f, nc_inq_compound_field(f->id, type, field->member, NULL, &offset, &inner, NULL, NULL), err);
  }
  if (st != OK) return st;
  char *raw = alloc_array(b->size, size);
  if (raw == NULL) return fail_memory(err);
  st = netcdf_check(f, nc_get_vara(f->id, field->variable, b->start, b->count, raw), err);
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
  size_t count = 0;
  const bool listed = nc_inq_attlen(f->id, variable, "missing_value", &count) == NC_NOERR &&
                      count <= MOST_MISSING_VALUES &&
                      nc_get_att_double(f->id, variable, "missing_value", out + 1) == NC_NOERR;
  if (!listed) count = netcdf_number(f, variable, "missing_value", &out[1]) ? 1 : 0;
  for (size_t i = 1; i <= count && type == NC_FLOAT; i++) out[i] = (float)out[i];
  return 1 + (int)count;
}

static status read_plain(const netcdf_file *f, int variable, const block *b, double *out, error *err) {
  double no_data[1 + MOST_MISSING_VALUES];
  const int no_data_count = list_no_data(f, variable, no_data);
  netcdf_packing packing;
  status st = netcdf_read_packing(f, variable, &packing, err);
  if (st == OK) st = netcdf_check(f, nc_get_vara_double(f->id, variable, b->start, b->count, out), err);
  for (int64_t i = 0; i < b->size && st == OK; i++) {
    for (int k = 0; k < no_data_count; k++) out[i] = out[i] == no_data[k] ? NAN : out[i];
    out[i] = netcdf_unpack(&packing, out[i]);
  }
  return st;
}

static status read_component(const netcdf_file *f, const netcdf_request *r, const window windows[3], int component,
                             grid *g, error *err) {
  const netcdf_field *field = r->fields[component];
  block b;
  status st = plan_block(f, field, r->axes, windows, &b, err);
  if (st != OK) return st;
  double *values = alloc_array(b.size, sizeof *values);
  if (values == NULL) return fail_memory(err);
  st = field->member >= 0 ? read_member(f, field, &b, values, err) : read_plain(f, field->variable, &b, values, err);
  for (int64_t n = 0; n < grid_node_count(g) && st == OK; n++) {
    int64_t from = 0, rest = n;
    for (int d = 0; d < f->rank && d < 3; d++) {
      from += (file_index(&r->axes->of[d], &windows[d], rest % windows[d].count) - b.origin[d]) * b.stride[d];
      rest /= windows[d].count;
    }
    g->values[n * g->components + component] = values[from];
  }
  free(values);
  return st;
}

status netcdf_read_grid(const netcdf_file *f, const netcdf_request *request, frame *frame_out, grid *out, error *err) {
  const netcdf_axes *axes = request->axes;
  const rectangle extent = netcdf_extent(axes);
  status st =
      frame_create(f->path, request->settings, request->map, axes->unit, &extent, &request->box, frame_out, err);
  if (st != OK) return st;
  const rectangle span = frame_span(frame_out, &request->box);
  window windows[3] = {[2] = {.count = f->rank == 3 ? axis_nodes_to(&axes->of[2].nodes, request->deepest) : 1}};
  for (int d = 0; d < 2; d++)
    windows[d] =
        choose_window(&axes->of[d].nodes, d == 0 && frame_out->unit == UNIT_DEGREES, span.low[d], span.high[d]);
  const int64_t counts[3] = {windows[0].count, windows[1].count, windows[2].count};
  st = grid_create(f->path, counts, request->count, out, err);
  for (int d = 0; d < f->rank && d < 3 && st == OK; d++) {
    for (int64_t i = 0; i < windows[d].count; i++)
      out->axes[d].at[i] = axes->of[d].nodes.at[node_of(&windows[d], i)] + 360 * (double)turns_of(&windows[d], i);
  }
  for (int c = 0; c < request->count && st == OK; c++) st = read_component(f, request, windows, c, out, err);
  return st;
}
