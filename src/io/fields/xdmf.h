/* The parts of an XDMF file, which tells ParaView what HDF5 files hold. Names and paths are the program's own, so none
 * needs escaping; paths count from the XDMF file. */
#pragma once

#include "fields/grid.h"

#include <stdio.h>

void xdmf_begin(FILE *out);
void xdmf_end(FILE *out);

/* The grid that grid_write has put in `file`. Its attributes follow, and then xdmf_end_grid. */
void xdmf_begin_grid(FILE *out, const char *name, const grid *g, const char *file);
void xdmf_begin_series(FILE *out, const char *name); /* Its grids follow, each with a time, and then xdmf_end_grid. */
void xdmf_end_grid(FILE *out);

void xdmf_time(FILE *out, double time);

/* A dataset with a row for each point, or else for each part. */
void xdmf_attribute(FILE *out, const char *file, const char *dataset, h5_shape shape, bool at_points);
void xdmf_named_attribute(FILE *out, const char *name, const char *file, const char *dataset, h5_shape shape,
                          bool at_points);
