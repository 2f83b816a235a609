/* How the release of format version 1 read files of materials and terrain, where that differs from today. Only a
 * restart of its runs comes here. Never mend these rules: tests/results/version1 pins them.
 *
 * The readers also leave out for it what that release did not know: grids as rows, the headers of GeoCSV and SPECFEM,
 * a depth from sea level in a table, a second cellsize, the seam of longitudes, and CF's grid mapping and valid range.
 */
#pragma once

#include "grids/labels.h"
#include "grids/netcdf_file.h"
#include "grids/rows.h"
#include "grids/sniff.h"

/* A text means whatever its start names, and all the rest is its unit. */
label version1_label(const char *text);

/* By the start of a file that is not netCDF. */
file_format version1_text_format(const char *text);

/* Each line had its own separator. */
void version1_split(const char *line, table_row *row);

/* From the line under the header, by their places alone. */
void version1_read_units(const char *line, number_rows *rows);

/* From the header of an XYZ grid: the columns of x, y and the height, if it names them, and their units. */
void version1_apply_header(const number_rows *rows, int column[3], double *unit, double *height_unit);

/* Makes an open file be read by these rules. */
void version1_adopt(netcdf_file *f);

/* Which of x, y and z a coordinate variable is. Sets its unit. */
int version1_role_of(const netcdf_file *f, int variable, struct netcdf_axis *a);

/* Sets the unit of x and y, and the direction of the third axis, which has this variable. */
void version1_describe_axes(const netcdf_file *f, int variable, netcdf_axes *axes);
