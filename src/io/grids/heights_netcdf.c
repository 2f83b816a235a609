/* Heights from netCDF: a variable over two dimensions, or the one long row of GMT 3. */
#include "grids/heights.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "grids/netcdf_file.h"
#include "grids/version1.h"

#include <math.h>
#include <netcdf.h>
#include <stdlib.h>

static status choose_array(const netcdf_file *f, const grid_request *r, const netcdf_array **out, error *err) {
  const node *name = r->given.variable;
  if (name != NULL) return netcdf_named_array(f, name, out, err);
  int found = 0;
  *out = &f->arrays[0];
  for (int i = 0; i < f->array_count; i++) {
    const label l = f->as_version1 ? version1_label(f->arrays[i].name.text) : label_read(f->arrays[i].name.text);
    if ((l.means != MEANS_Z && l.means != MEANS_HEIGHT) || !l.plain || (f->as_version1 && unit_is_given(l.unit)))
      continue;
    *out = &f->arrays[i];
    found++;
  }
  if (found == 1 || f->array_count == 1) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0, "has several grids (%s); choose one, as {file: ..., variable: %s}",
                 netcdf_array_names(f).text, f->arrays[0].name.text);
}

static status read_array(const netcdf_file *f, const grid_request *r, heights *out, error *err) {
  netcdf_axes axes = {0};
  const netcdf_array *array = NULL;
  grid_part part = {.frame = &out->frame, .nodes = &out->nodes, .components = 1};
  TRY(choose_array(f, r, &array, err));
  const char *unit =
      array->unit.text[0] != '\0' || f->as_version1 ? array->unit.text : label_read(array->name.text).unit;
  status st = heights_set_unit(r, array->name.text, unit, array->down, out, err);
  if (st == OK) st = netcdf_read_axes(f, array, &axes, err);
  if (st == OK) st = netcdf_read_grid(f, &array, &axes, r, &part, err);
  netcdf_axes_free(&axes);
  return st;
}

/* A variable of one dimension, of this length. */
static status find_row(const netcdf_file *f, const char *name, double length, int *variable, error *err) {
  int rank = 0, dimension = 0;
  size_t found = 0;
  if (nc_inq_varid(f->id, name, variable) == NC_NOERR && nc_inq_varndims(f->id, *variable, &rank) == NC_NOERR &&
      rank == 1 && nc_inq_vardimid(f->id, *variable, &dimension) == NC_NOERR) {
    nc_inq_dimlen(f->id, dimension, &found);
  }
  if (found > 0 && (double)found == length) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0,
                 "is like a grid of GMT 3, but has no '%s' of %g values; write it again with `gmt grdconvert`", name,
                 length);
}

static status read_pair(const netcdf_file *f, const char *name, int *variable, double out[2], error *err) {
  TRY(find_row(f, name, 2, variable, err));
  return netcdf_check(f, nc_get_var_double(f->id, *variable, out), err);
}

/* Rows run from the north. With a node_offset of 1 the ranges end at the edges of pixels, and else at nodes. */
static status read_gmt_header(const netcdf_file *f, raster *g, grid_system *system, int *z, error *err) {
  double ranges[2][2], counts[2] = {0}, offset = 0, units[2];
  int variable = 0;
  TRY(read_pair(f, "dimension", &variable, counts, err));
  TRY(find_row(f, "z", counts[0] * counts[1], z, err));
  if (!netcdf_number(f, *z, "node_offset", &offset)) netcdf_number(f, NC_GLOBAL, "node_offset", &offset);
  for (int d = 0; d < 2; d++) {
    TRY(read_pair(f, d == 0 ? "x_range" : "y_range", &variable, ranges[d], err));
    const double from = ranges[d][d];
    const double to = ranges[d][1 - d];
    g->counts[d] = (int64_t)clamp_real(counts[d], 0, INT32_MAX);
    g->steps[d] = (to - from) / (offset == 1 ? counts[d] : counts[d] - 1);
    g->first[d] = offset == 1 ? from + g->steps[d] / 2 : from;
    units[d] = frame_unit_of(MEANS_X, netcdf_unit(f, variable).text);
  }
  system->unit = frame_common_unit(units[0], units[1]);
  return OK;
}

static status read_flat_gmt(const netcdf_file *f, const grid_request *r, heights *out, error *err) {
  raster g = {0};
  grid_system system = {0};
  int z = 0, range = 0;
  TRY(read_gmt_header(f, &g, &system, &z, err));
  const bool has_range = nc_inq_varid(f->id, "z_range", &range) == NC_NOERR;
  TRY(heights_set_unit(r, "z", netcdf_unit(f, has_range ? range : z).text, false, out, err));
  TRY(raster_open(r, &system, &g, out, err));
  double *row = alloc_array(g.counts[0], sizeof *row);
  if (row == NULL) return fail_memory(err);
  const int64_t columns = out->nodes.axes[0].count;
  status st = OK;
  for (int64_t j = 0; j < out->nodes.axes[1].count && st == OK; j++) {
    const size_t start = (size_t)(raster_index(&g, 1, j) * g.counts[0]);
    const size_t count = (size_t)g.counts[0];
    st = netcdf_read_values(f, z, &start, &count, g.counts[0], row, err);
    for (int64_t i = 0; i < columns; i++) out->nodes.values[j * columns + i] = row[raster_index(&g, 0, i)];
  }
  free(row);
  return st;
}

status heights_read_netcdf(const grid_request *r, heights *out, error *err) {
  netcdf_file f;
  status st = netcdf_open(r->path, 2, &f, err);
  if (st == OK && r->as_version1) version1_adopt(&f);
  if (st == OK) st = netcdf_is_flat_gmt(&f) ? read_flat_gmt(&f, r, out, err) : read_array(&f, r, out, err);
  netcdf_close(&f);
  return st;
}
