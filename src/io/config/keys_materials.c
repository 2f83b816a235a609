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

const config_key elevation_keys[] = {{0}};
