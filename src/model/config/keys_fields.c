/* The keys `volume`, `surface`, `faults`, `sea_surface` and `maps` of `output`. */
#include "config/key_tables.h"

static const key_range subdivision_counts = {1, 8, false};

/* observers/variables.c goes by the names. */
static const key_choice variables[] = {{"velocity", 0}, {"pressure", 1}, {"stress", 2},        {"vx", 3},  {"vy", 4},
                                       {"vz", 5},       {"sxx", 6},      {"syy", 7},           {"szz", 8}, {"sxy", 9},
                                       {"syz", 10},     {"sxz", 11},     {"displacement", 12}, {0}};
static const config_key variable_key = {CHOICE("", variables, "a variable")};

/* The values are those of the snapshots' `kind`. */
static const key_choice surface_kinds[] = {
    {"free_surface", 1}, {"ground_under_air", 2}, {"sea_floor", 3}, {"fluid_surface", 4}, {0}};
static const config_key surface_kind_key = {CHOICE("", surface_kinds, "a kind of surface")};
static const config_key group_key = {INTEGER("", group_numbers, "a group of cells")};

static const config_key region_keys[] = {{LIST("x", coordinate_key, "the least and the greatest x in m"), .length = 2},
                                         {LIST("y", coordinate_key, "the least and the greatest y in m"), .length = 2},
                                         {LIST("z", coordinate_key, "the least and the greatest z in m"), .length = 2},
                                         {0}};

#define INTERVAL NUMBER("interval", durations, "the time between snapshots in s"), .required = true
#define VARIABLES LIST("variables", variable_key, "the variables to write"), .fallback = "[velocity, pressure]"
#define SUBDIVISIONS                                                                                                   \
  INTEGER("subdivisions", subdivision_counts, "the number of parts into which each edge is cut to show the high order")
#define REGION                                                                                                         \
  MAP("region", region_keys, "a box that limits the output to what reaches into it, as {z: [-500, 0]}"),               \
      .mistaken = "bounds"

const config_key volume_keys[] = {{INTERVAL},
                                  {VARIABLES},
                                  {SUBDIVISIONS, .fallback = "1", .mistaken = "refinement"},
                                  {REGION},
                                  {LIST("groups", group_key, "the groups of cells to write, if not all")},
                                  {0}};

const config_key surface_keys[] = {{INTERVAL},
                                   {VARIABLES},
                                   {SUBDIVISIONS, .fallback = "2", .mistaken = "refinement"},
                                   {REGION},
                                   {LIST("kinds", surface_kind_key, "the kinds of surface to write, if not all")},
                                   {SIDE},
                                   {0}};

const config_key face_snapshot_keys[] = {
    {CHOICE("enabled", switches, "whether they are written where the run has such faces"), .fallback = "true"},
    {NUMBER("interval", durations, "the time between snapshots in s; without it, only the run's end is written")},
    {SUBDIVISIONS, .fallback = "2", .mistaken = "refinement"},
    {0}};

static const config_key netcdf_keys[] = {
    {NUMBER("spacing", positive, "the side of a pixel in m; auto gives a few for each triangle"), .automatic = true,
     .fallback = "auto", .mistaken = "resolution"},
    {0}};

const config_key map_keys[] = {
    {CHOICE("enabled", switches, "whether maps are made where the mesh has ground"), .fallback = "true"},
    {REGION},
    {MAP("netcdf", netcdf_keys, "the maps on an even grid too, with their projection, as {} or {spacing: 100}"),
     .mistaken = "geotiff"},
    {0}};
