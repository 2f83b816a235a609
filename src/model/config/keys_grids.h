/* The keys that materials, elevations and other values share, for reading tables and grids. */
#pragma once

#include "config/key_tables.h"

extern const key_choice length_units[], coordinate_units[], gap_choices[], interpolations[];

#define COORDINATES                                                                                                    \
  CHOICE("coordinates", coordinate_units, "the unit of the grid's x and y, in place of what the file says or suggests")
#define CRS TEXT("crs", "the projected system of the grid's x and y, if they are not the model's own")
#define OUTSIDE CHOICE("outside", gap_choices, "what to do where the model reaches beyond the grid")
#define MISSING CHOICE("missing", gap_choices, "what to do where the grid has no data")
#define AXES CHOICE("axes", axes_choices, "where the x, y and z of a grid or an easi file point, as for a mesh")
#define INTERPOLATION                                                                                                  \
  CHOICE("interpolation", interpolations, "whether a table's rows are the tops of layers or points of a gradient")
#define LENGTH_UNIT CHOICE("length", length_units, "the unit of depths, heights and thicknesses"), .mistaken = "depth"

/* clang-format off */
#define PLACE_COLUMNS \
  {"depth", 0}, {"height", 1}, {"thickness", 2}, {"depth_bottom", 3}, {"x", 4}, {"y", 5}, {"longitude", 6}, {"latitude", 7}

#define ROW_PLACE_KEYS(top_) \
  {NUMBER("depth", coordinates, "the row's depth below " top_ " in m")}, \
  {NUMBER("height", coordinates, "the row's z in m"), .mistaken = "z"}, \
  {NUMBER("thickness", not_negative, "the thickness of the row's layer in m; the last row is a half-space")}
/* clang-format on */
