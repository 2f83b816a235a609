/* The readers of elevation files. */
#pragma once

#include "grids/bent_grid.h"
#include "grids/window.h"

enum { HEIGHTS_MAX_MIB = 256 }; /* Of a text. */

typedef struct heights {
  grid nodes;
  bent_grid bent; /* If it has points, it places the nodes, and the grid's axes only count them. */
  frame frame;
  double height_unit;   /* In m, and negative for depths. */
  bool has_height_unit; /* The file states it. */
} heights;

/* Each fills an `out` that has only a height_unit of 1. Release it after a failure too. */
status heights_read_ascii(const grid_request *r, heights *out, error *err);
status heights_read_xyz(const grid_request *r, heights *out, error *err);
status heights_read_netcdf(const grid_request *r, heights *out, error *err);
status heights_read_geotiff(const grid_request *r, heights *out, error *err);
status heights_read_srtm(const grid_request *r, heights *out, error *err);

/* Adds to a refusal the name of the tile that has this longitude and latitude, if it is not beside that at `path`. */
void heights_name_absent_tile(const char *path, const double place[2], error *err);

/* In the file's own coordinates. */
void heights_node_place(const heights *h, int64_t node_index, double place[3]);

/* Makes the frame of a text's nodes, whose x and y are in `unit`. */
status heights_set_frame(const grid_request *r, double unit, heights *h, error *err);

/* Sets the height_unit from the unit that a file states for `what`, unless the key `unit` prevails. */
status heights_set_unit(const grid_request *r, const char *what, const char *unit, bool down, heights *h, error *err);

/* Evenly spaced nodes, by column and by row. A step may be negative. */
typedef struct raster {
  int64_t counts[2];
  double first[2], steps[2];
  grid_part part;
} raster;

/* Gives `out` a frame, and the nodes that the model needs, with no values yet. */
status raster_open(const grid_request *r, const grid_system *declared, raster *g, heights *out, error *err);

/* The file's column, for d = 0, or its row, that has the node `i` of that axis. */
int64_t raster_index(const raster *g, int d, int64_t i);

/* NaN for the numbers that commonly stand for no data, in a file that declares none. */
double heights_mark_no_data(double value);

void heights_free(heights *h); /* Accepts a zeroed one. */
