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

/* Adds ASAGI's `data`, with three members, to a file of 2 x 2 x 2 nodes: one set of values for each level. */
void add_compound(const char *path, const char *const members[3], const float first[3], const float second[3]);
