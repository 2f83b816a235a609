#include "grids/netcdf_write.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/path.h"

#include <errno.h>
#include <math.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAPPING "crs"

/* CF's names for some of EPSG's methods and their parameters. Any other projection has only its WKT. */
typedef struct cf_parameter {
  const char *name;
  int codes[2];
} cf_parameter;

enum { CF_PARAMETERS = 5 };

static const cf_parameter of_mercator[CF_PARAMETERS] = {{"latitude_of_projection_origin", {8801}},
                                                        {"longitude_of_central_meridian", {8802}},
                                                        {"scale_factor_at_central_meridian", {8805}},
                                                        {"false_easting", {8806}},
                                                        {"false_northing", {8807}}};
static const cf_parameter of_cone[CF_PARAMETERS] = {{"latitude_of_projection_origin", {8821}},
                                                    {"longitude_of_central_meridian", {8822}},
                                                    {"standard_parallel", {8823, 8824}},
                                                    {"false_easting", {8826}},
                                                    {"false_northing", {8827}}};
static const cf_parameter of_plane[CF_PARAMETERS] = {{"latitude_of_projection_origin", {8801}},
                                                     {"longitude_of_projection_origin", {8802}},
                                                     {"false_easting", {8806}},
                                                     {"false_northing", {8807}}};

static const struct {
  int method;
  const char *name;
  const cf_parameter *parameters;
} cf_methods[] = {{9807, "transverse_mercator", of_mercator},
                  {9802, "lambert_conformal_conic", of_cone},
                  {9822, "albers_conical_equal_area", of_cone},
                  {9820, "lambert_azimuthal_equal_area", of_plane}};

/* It keeps the library's first complaint. */
typedef struct writer {
  const even_grid *grid;
  projection_facts facts;
  int file, axes[2], first_layer, complaint;
} writer;

static void note(writer *w, int outcome) {
  if (w->complaint == NC_NOERR) w->complaint = outcome;
}

static void put_text(writer *w, int variable, const char *name, const char *text) {
  note(w, nc_put_att_text(w->file, variable, name, strlen(text), text));
}

static void put_numbers(writer *w, int variable, const char *name, int count, const double *values) {
  note(w, nc_put_att_double(w->file, variable, name, NC_DOUBLE, (size_t)count, values));
}

static void define_mapping(writer *w) {
  const projection_facts *f = &w->facts;
  int id = 0;
  note(w, nc_def_var(w->file, MAPPING, NC_INT, 0, NULL, &id));
  for (int n = 0; n < COUNT_OF(cf_methods); n++) {
    if (cf_methods[n].method != f->method) continue;
    put_text(w, id, "grid_mapping_name", cf_methods[n].name);
    const cf_parameter *all = cf_methods[n].parameters;
    for (const cf_parameter *p = all; p < all + CF_PARAMETERS && p->name != NULL; p++) {
      const double values[] = {projection_parameter(f, p->codes[0]), projection_parameter(f, p->codes[1])};
      put_numbers(w, id, p->name, p->codes[1] != 0 ? 2 : 1, values);
    }
    put_numbers(w, id, "semi_major_axis", 1, &f->semi_axes[0]);
    put_numbers(w, id, "semi_minor_axis", 1, &f->semi_axes[1]);
    put_numbers(w, id, "longitude_of_prime_meridian", 1, &f->prime_meridian);
  }
  put_text(w, id, "crs_wkt", f->wkt);
  put_text(w, id, "spatial_ref", f->wkt); /* For GDAL before 3.1. */
}

static void define_axis(writer *w, int axis, int dimension) {
  static const char *const names[2][3] = {{"x", "X", "projection_x_coordinate"}, {"y", "Y", "projection_y_coordinate"}};
  char unit[40] = "m";
  if (w->facts.metres != 1) snprintf(unit, sizeof unit, "%.15g m", w->facts.metres);
  note(w, nc_def_var(w->file, names[axis][0], NC_DOUBLE, 1, &dimension, &w->axes[axis]));
  put_text(w, w->axes[axis], "axis", names[axis][1]);
  put_text(w, w->axes[axis], "standard_name", names[axis][2]);
  put_text(w, w->axes[axis], "units", unit);
}

static void define(writer *w) {
  const even_grid *g = w->grid;
  int dimensions[2] = {0}, unused = 0;
  note(w, nc_set_fill(w->file, NC_NOFILL, &unused));
  put_text(w, NC_GLOBAL, "Conventions", "CF-1.8");
  put_text(w, NC_GLOBAL, "title", g->title);
  note(w, nc_def_dim(w->file, "y", (size_t)g->rows, &dimensions[0]));
  note(w, nc_def_dim(w->file, "x", (size_t)g->columns, &dimensions[1]));
  for (int axis = 0; axis < 2; axis++) define_axis(w, axis, dimensions[1 - axis]);
  for (int l = 0; l < g->layer_count; l++) {
    int id = 0;
    note(w, nc_def_var(w->file, g->layers[l].name, NC_FLOAT, 2, dimensions, &id));
    if (l == 0) w->first_layer = id;
    note(w, nc_put_att_float(w->file, id, "_FillValue", NC_FLOAT, 1, &(float){NAN}));
    put_text(w, id, "long_name", g->layers[l].name);
    put_text(w, id, "units", g->layers[l].unit);
    if (g->map != NULL) put_text(w, id, "grid_mapping", MAPPING);
  }
  if (g->map != NULL) define_mapping(w);
  note(w, nc_enddef(w->file));
}

/* The file's rows go from south to north, as most readers of netCDF expect. */
static status write_values(writer *w, float *pixels, error *err) {
  const even_grid *g = w->grid;
  const double south_west[] = {g->north_west[0], g->north_west[1] - g->rows * g->spacing};
  for (int axis = 0; axis < 2; axis++) {
    for (size_t i = 0; i < (size_t)(axis == 0 ? g->columns : g->rows); i++) {
      const double metres = south_west[axis] + ((double)i + 0.5) * g->spacing + w->facts.origin[axis];
      note(w, nc_put_var1_double(w->file, w->axes[axis], &i, &(double){metres / w->facts.metres}));
    }
  }
  for (int l = 0; l < g->layer_count && w->complaint == NC_NOERR; l++) {
    TRY(g->fill(g->context, l, pixels, err));
    for (int row = 0; row < g->rows; row++) {
      note(w, nc_put_vara_float(w->file, w->first_layer + l, (size_t[]){(size_t)row, 0},
                                (size_t[]){1, (size_t)g->columns}, pixels + (int64_t)(g->rows - 1 - row) * g->columns));
    }
  }
  if (g->map != NULL) note(w, nc_put_var_int(w->file, w->first_layer + g->layer_count, &(int){0}));
  return OK;
}

static status write_draft(writer *w, const char *draft, float *pixels, error *err) {
  remove(draft);
  note(w, nc_create(draft, NC_NOCLOBBER | NC_64BIT_OFFSET, &w->file));
  if (w->complaint != NC_NOERR) return OK;
  define(w);
  const status st = write_values(w, pixels, err);
  note(w, nc_close(w->file));
  return st;
}

status netcdf_write_grid(const char *path, const even_grid *g, error *err) {
  writer w = {.grid = g, .facts = {.metres = 1}};
  char *draft = path_draft_of(path);
  float *pixels = alloc_array((int64_t)g->rows * g->columns, sizeof *pixels);
  status st = draft != NULL && pixels != NULL ? OK : fail_memory(err);
  if (st == OK && g->map != NULL) st = projection_describe(g->map, &w.facts, err);
  if (st == OK) st = write_draft(&w, draft, pixels, err);
  if (st == OK && w.complaint == NC_NOERR && rename(draft, path) != 0) note(&w, errno);
  if (st == OK && w.complaint != NC_NOERR)
    st = fail_at(err, FAILED, path, 0, "cannot write: %s", nc_strerror(w.complaint));
  if (st != OK && draft != NULL) remove(draft);
  free(draft);
  free(pixels);
  return st;
}
