/* maps.nc: the layers of maps.h5 on an even grid, for a GIS. A pixel has the value of the triangle at its centre. */
#pragma once

#include "grids/netcdf_write.h"
#include "submesh/submesh.h"

#define MAP_GRID_FILE "maps.nc"

/* Collective. Lays a grid over the ground, which has some triangles, by the keys of `output.maps.netcdf`. It has no
 * layers yet. */
status map_grid_plan(const node *keys, const model *m, const submesh *faces, even_grid *out, error *err);

double map_grid_bytes(const even_grid *g);

/* Not collective. The grid's layers are datasets of the finished file `from`. */
status map_grid_write(even_grid g, const char *directory, const char *from, error *err);
