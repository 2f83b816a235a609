#include "netcdf_maker.h"

#include <criterion/criterion.h>
#include <math.h>
#include <netcdf.h>
#include <string.h>

static const double FILL = -31000;

static void must(int result) { cr_assert_eq(result, NC_NOERR, "%s", nc_strerror(result)); }

static void put_text(int file, int variable, const char *name, const char *text) {
  if (text != NULL) must(nc_put_att_text(file, variable, name, strlen(text), text));
}

static void put_values(int file, int variable, const made_axis *axes, int rank, const made_variable *v) {
  int total = 1;
  for (int d = 0; d < rank; d++) total *= axes[d].count;
  double *values = calloc((size_t)total, sizeof *values);
  cr_assert_not_null(values);
  for (int n = 0; n < total; n++) {
    double at[3] = {0};
    for (int d = rank - 1, rest = n; d >= 0; rest /= axes[d--].count)
      at[d] = axes[d].first + rest % axes[d].count * axes[d].step;
    const double value = v->value(at);
    values[n] = isnan(value) ? FILL : v->scale != 0 ? round((value - v->offset) / v->scale) : value;
  }
  must(nc_put_var_double(file, variable, values));
  free(values);
}

void make_netcdf(const char *path, const made_axis *axes, const made_variable *variables) {
  int file = 0, dimensions[3] = {0}, coordinates[3] = {0}, ids[8] = {0}, rank = 0;
  must(nc_create(path, variables[0].name != NULL ? NC_CLOBBER : NC_NETCDF4, &file));
  for (; axes[rank].name != NULL; rank++) {
    must(nc_def_dim(file, axes[rank].name, (size_t)axes[rank].count, &dimensions[rank]));
    must(nc_def_var(file, axes[rank].name, NC_DOUBLE, 1, &dimensions[rank], &coordinates[rank]));
    put_text(file, coordinates[rank], "units", axes[rank].units);
    put_text(file, coordinates[rank], "positive", axes[rank].positive);
  }
  for (int i = 0; variables[i].name != NULL; i++) {
    const made_variable *v = &variables[i];
    const nc_type type = v->scale != 0 ? NC_SHORT : NC_DOUBLE;
    must(nc_def_var(file, v->name, type, rank, dimensions, &ids[i]));
    put_text(file, ids[i], "units", v->units);
    must(nc_put_att_double(file, ids[i], v->scale != 0 ? "_FillValue" : "missing_value", type, 1, &FILL));
    if (v->scale != 0) must(nc_put_att_double(file, ids[i], "scale_factor", NC_DOUBLE, 1, &v->scale));
    if (v->scale != 0) must(nc_put_att_double(file, ids[i], "add_offset", NC_DOUBLE, 1, &v->offset));
  }
  must(nc_enddef(file));
  for (int d = 0; d < rank; d++) {
    for (size_t i = 0; i < (size_t)axes[d].count; i++)
      must(nc_put_var1_double(file, coordinates[d], &i, &(double){axes[d].first + (double)i * axes[d].step}));
  }
  for (int i = 0; variables[i].name != NULL; i++) put_values(file, ids[i], axes, rank, &variables[i]);
  must(nc_close(file));
}

/* Returns the file, ready for new attributes. */
static int open_variable(const char *path, const char *variable, int *id) {
  int file = 0;
  must(nc_open(path, NC_WRITE, &file));
  must(nc_inq_varid(file, variable, id));
  must(nc_redef(file));
  return file;
}

void set_attribute(const char *path, const char *variable, const char *name, const char *text) {
  int id = 0;
  const int file = open_variable(path, variable, &id);
  put_text(file, id, name, text);
  must(nc_close(file));
}

void set_numbers(const char *path, const char *variable, const char *name, int type, int count, const double *numbers) {
  int id = 0;
  const int file = open_variable(path, variable, &id);
  must(nc_put_att_double(file, id, name, type, (size_t)count, numbers));
  must(nc_close(file));
}

void add_scalar(const char *path, const char *variable) {
  int file = 0;
  must(nc_open(path, NC_WRITE, &file));
  must(nc_redef(file));
  must(nc_def_var(file, variable, NC_INT, 0, NULL, &(int){0}));
  must(nc_close(file));
}

void add_heights(const char *path, int type, double stored, int written) {
  int file = 0, variable = 0;
  size_t rows = 0;
  must(nc_open(path, NC_WRITE, &file));
  must(nc_inq_dimlen(file, 0, &rows));
  must(nc_def_var(file, "z", type, 2, (const int[]){0, 1}, &variable));
  for (size_t row = 0; row < rows; row++) {
    for (size_t column = 0; column < (size_t)written; column++)
      must(nc_put_var1_double(file, variable, (const size_t[]){row, column}, &stored));
  }
  must(nc_close(file));
}

void make_cell_file(const char *path, int rows, const char *const *names, const double *values) {
  int file = 0, group = 0, dimension = 0, variable = 0;
  must(nc_create(path, NC_NETCDF4, &file));
  must(nc_def_grp(file, "cells", &group));
  must(nc_def_dim(file, "cell", (size_t)rows, &dimension));
  for (int i = 0; names[i] != NULL; i++) {
    must(nc_def_var(group, names[i], NC_DOUBLE, 1, &dimension, &variable));
    for (size_t row = 0; row < (size_t)rows; row++) must(nc_put_var1_double(group, variable, &row, &values[i]));
  }
  must(nc_close(file));
}

void add_compound(const char *path, const char *const members[3], const float first[3], const float second[3]) {
  int file = 0, type = 0, variable = 0;
  float values[8][3];
  for (int n = 0; n < 8; n++) memcpy(values[n], n < 4 ? first : second, sizeof *values);
  must(nc_open(path, NC_WRITE, &file));
  must(nc_def_compound(file, sizeof *values, "material", &type));
  for (size_t i = 0; i < 3; i++) must(nc_insert_compound(file, type, members[i], i * sizeof(float), NC_FLOAT));
  must(nc_def_var(file, "data", type, 3, (const int[]){0, 1, 2}, &variable));
  must(nc_put_var(file, variable, values));
  must(nc_close(file));
}
