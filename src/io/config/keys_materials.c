/* The keys `materials` and `projection`. */
#include "config/key_tables.h"

static const char no_attenuation[] = "remove it to run without attenuation";

static const config_key material_keys[] = {
    {INTEGER("group", group_numbers, "the group of cells that the material fills"), .required = true},
    {NUMBER("rho", positive, "the density in kg/m^3"), .required = true, .mistaken = "density"},
    {NUMBER("vp", positive, "the P-wave speed in m/s"), .mistaken = "alpha"},
    {NUMBER("vs", not_negative, "the S-wave speed in m/s, 0 in a fluid"), .mistaken = "beta"},
    {NUMBER("lambda", any_number, "Lame's first parameter in Pa")},
    {NUMBER("mu", not_negative, "the shear modulus in Pa, 0 in a fluid")},
    {UNSUPPORTED("qp", no_attenuation)},
    {UNSUPPORTED("qs", no_attenuation)},
    {0}};
const config_key material_key = {MAP("", material_keys, "a material")};

static const key_range degrees = {-360, 360, false};
static const config_key degree_key = {NUMBER("", degrees, "an angle in degrees")};

const config_key projection_keys[] = {
    {TEXT("crs", "the projected system of x and y, as a code like EPSG:32611, a +proj= string or WKT"),
     .mistaken = "epsg"},
    {LIST("origin", degree_key, "the longitude and latitude, in degrees, of x = y = 0"), .length = 2,
     .mistaken = "center"},
    {0}};

static const key_choice length_units[] = {{"m", 1}, {"km", 1000}, {0}};
static const key_choice coordinate_units[] = {{"m", 1}, {"km", 1000}, {"degrees", 0}, {0}};
static const key_choice gap_choices[] = {{"refuse", false}, {"nearest", true}, {0}};

#define COORDINATES                                                                                                    \
  CHOICE("coordinates", coordinate_units, "the unit of the grid's x and y, in place of what the file says or suggests")
#define CRS TEXT("crs", "the projected system of the grid's x and y, if they are not the model's own")
#define OUTSIDE CHOICE("outside", gap_choices, "what to do where the model reaches beyond the grid")
#define MISSING CHOICE("missing", gap_choices, "what to do where the grid has no data")

const config_key elevation_keys[] = {
    {TEXT("file", "the path of an ESRI ASCII, XYZ or netCDF grid"), .required = true, .mistaken = "path"},
    {TEXT("variable", "the name of the heights in a netCDF file that has several variables")},
    {CHOICE("unit", length_units, "the unit of the heights, in place of the file's or else m")},
    {NUMBER("scale", any_number, "a factor on the heights: -1 for depths, 0.3048 for feet")},
    {NUMBER("shift", coordinates, "a height in m to add, after the factor")},
    {COORDINATES},
    {CRS},
    {NUMBER("no_data", any_number, "a value that stands for no data, besides those that the file declares")},
    {MISSING},
    {NUMBER("fill", coordinates, "the height in m to take where the grid has no data")},
    {OUTSIDE},
    {0}};
