/* Writes small netCDF files, with the library alone. */
#pragma once

typedef struct made_axis {
  const char *name, *units, *positive;
  int count;
  double first, step;
} made_axis;

typedef struct made_variable {
  const char *name, *units;
  double (*value)(const double at[3]); /* Of the coordinates, in the file's order. NaN is written as the fill value. */
  double scale, offset;                /* With a scale, the values are packed into shorts. */
} made_variable;

/* Both lists end at a NULL name. The slowest axis is first. The file is classic, or netCDF-4 if it has no variables
 * yet. */
void make_netcdf(const char *path, const made_axis *axes, const made_variable *variables);

/* Sets an attribute of a variable to a text. */
void set_attribute(const char *path, const char *variable, const char *name, const char *text);

/* The same for numbers of one of the library's types. */
void set_numbers(const char *path, const char *variable, const char *name, int type, int count, const double *numbers);

/* Adds a variable with no dimensions, as a grid mapping is. */
void add_scalar(const char *path, const char *variable);

/* Adds `z` to a file of two axes and no variables, with `stored` at the first `written` nodes of each row. `type` is
 * the library's. */
void add_heights(const char *path, int type, double stored, int written);

/* An HDF5 file whose group "cells" has `rows` equal values under each name. The names end at NULL. */
void make_cell_file(const char *path, int rows, const char *const *names, const double *values);

/* Adds ASAGI's `data`, with three members, to a file of 2 x 2 x 2 nodes: one set of values for each level. */
void add_compound(const char *path, const char *const members[3], const float first[3], const float second[3]);
