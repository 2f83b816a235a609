/* The key `receivers`. */
#include "config/keys_points.h"

const key_range place_longitudes = {-360, 360, false}, place_latitudes = {-90, 90, false};
const key_choice coordinate_choices[] = {{"auto", 0}, {"degrees", 1}, {"metres", 2}, {"meters", 2}, {0}};

/* The values are those of `station_format` in points/stations.h. */
static const key_choice formats[] = {{"auto", 0},       {"table", 1}, {"specfem", 2}, {"seissol", 3}, {"bbp", 4},
                                     {"stationxml", 5}, {0}};
static const key_choice outside_choices[] = {{"refuse", 0}, {"skip", 1}, {0}};
static const key_range counts = {1, 1e6, false};

static const config_key snap_shapes[] = {{CHOICE("", switches, "whether all are moved")},
                                         {NUMBER("", not_negative, "the distance in m within which they are moved")},
                                         {0}};

#define OWN_SIDE CHOICE("side", side_choices, "the side to take on a face between a fluid and a solid, for these alone")
#define SNAP EITHER("snap", snap_shapes, "the moving of receivers that have a z, up or down on to the ground")

static const config_key station_keys[] = {PLACE_KEYS, {TEXT("network", "the network's code")}, {OWN_SIDE}, {SNAP}, {0}};
static const config_key point_shapes[] = {
    {LIST("", coordinate_key, "[x, y, z] in m"), .length = 3},
    {MAP("", station_keys, "a place, as {longitude: 24.8, latitude: 60.2, depth: 0}")},
    {0}};
static const config_key point = {EITHER("", point_shapes, "a receiver's place")};

/* clang-format off */
#define FILE_KEYS \
  {CHOICE("format", formats, "the kind of the file; the default is auto")}, \
  {COORDINATES("the positions to take from the file")}, \
  {CHOICE("z_down", switches, "whether z in the file counts downwards; the default is false")}, \
  {CHOICE("depth_is_z", switches, "whether the file's burial or depth is a z; the default is false")}
/* clang-format on */

static const config_key file_keys[] = {
    {TEXT("file", "the path of a table, of StationXML, or of a list of SPECFEM, SeisSol or the Broadband Platform"),
     .required = true},
    FILE_KEYS,
    {TEXT("prefix", "text to put before each name")},
    LEVEL_KEYS,
    {OWN_SIDE},
    {SNAP},
    {0}};
static const config_key file = {MAP("", file_keys, "a file of receivers, as {file: stations.xml}")};

static const config_key end = {NUMBER("", coordinates, "a coordinate in m, or in degrees")};
static const config_key count = {INTEGER("", counts, "a number of receivers")};

/* The ends are given in the config itself, so `auto`, the first choice, is left out. */
#define ENDS_COORDINATES                                                                                               \
  CHOICE("coordinates", coordinate_choices + 1, "whether from and to start with longitude and latitude, or x and y"),  \
      .fallback = "metres"

static const config_key line_keys[] = {
    {LIST("from", end, "the first receiver's [x, y, z], or [x, y] with z, depth or height"), .required = true},
    {LIST("to", end, "the last receiver's place, in the same way"), .required = true},
    {INTEGER("count", counts, "the number of receivers"), .required = true},
    {ENDS_COORDINATES},
    LEVEL_KEYS,
    {OWN_SIDE},
    {SNAP},
    {0}};
static const config_key line = {MAP("", line_keys, "evenly spaced receivers, named NAME_1 and so on")};

static const config_key grid_keys[] = {
    {LIST("from", end, "one corner's [x, y]"), .length = 2, .required = true},
    {LIST("to", end, "the opposite corner's [x, y]"), .length = 2, .required = true},
    {LIST("count", count, "the numbers of receivers along x and y"), .length = 2, .required = true},
    {ENDS_COORDINATES},
    LEVEL_KEYS,
    {OWN_SIDE},
    {SNAP},
    {0}};
static const config_key grid = {MAP("", grid_keys, "a rectangle of receivers, named NAME_1_1 and so on")};

static const config_key fault_point = {LIST("", coordinate_key, "[x, y, z] in m"), .length = 3};

const config_key receiver_keys[] = {
    {NUMBER("interval", durations, "the time between samples in s; auto gives the shortest period ten or more"),
     .automatic = true, .fallback = "auto", .mistaken = "dt"},
    {NAMED("points", point, "names with positions, as {r1: [1000, 0, -10]}")},
    {TEXT("file", "the path of a table of name, x, y, z, of StationXML, or of another program's list")},
    FILE_KEYS,
    {LIST("files", file, "more files, each with settings of its own")},
    {NAMED("lines", line, "names with lines, as {east: {from: [0, 0], to: [900, 0], count: 10, depth: 0}}")},
    {NAMED("grids", grid, "names with grids, as {town: {from: [0, 0], to: [90, 90], count: [4, 4], height: 2}}")},
    {NAMED("on_faults", fault_point, "names with positions on faults, as {center: [0, 0, -7500]}")},
    {CHOICE("outside", outside_choices, "what becomes of receivers outside the box or the mesh"), .fallback = "refuse"},
    {SIDE},
    {SNAP},
    {0}};
