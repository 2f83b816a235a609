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

/* Both lists end at a NULL name. The slowest axis is first. */
void make_netcdf(const char *path, const made_axis *axes, const made_variable *variables);
