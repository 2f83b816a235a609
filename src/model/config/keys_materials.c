/* The keys `materials` and `projection`, and those of a layer's elevation grid, which is read like a material's. */
#include "config/keys_grids.h"

static const key_range degrees = {-360, 360, false};
static const config_key degree_key = {NUMBER("", degrees, "an angle in degrees")};

const config_key projection_keys[] = {
    {TEXT("crs", "the projected system of x and y, as a code like EPSG:32611, a +proj= string or WKT"),
     .mistaken = "epsg"},
    {LIST("origin", degree_key, "the longitude and latitude, in degrees, of x = y = 0"), .length = 2,
     .mistaken = "center"},
    {0}};

/* The value of a unit is its size in SI units. */
const key_choice length_units[] = {{"m", 1}, {"km", 1000}, {0}};
const key_choice coordinate_units[] = {{"m", 1}, {"km", 1000}, {"degrees", 0}, {0}};
const key_choice gap_choices[] = {{"refuse", false}, {"nearest", true}, {0}};

const config_key elevation_keys[] = {
    {TEXT("file", "the path of a grid: GeoTIFF, SRTM, netCDF, ESRI ASCII, XYZ and others"), .required = true,
     .mistaken = "path"},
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

/* clang-format off */
#define PROPERTY_KEYS(KEY) \
  {KEY("rho", positive, "the density in kg/m^3"), .mistaken = "density"}, \
  {KEY("vp", positive, "the P-wave speed in m/s"), .mistaken = "alpha"}, \
  {KEY("vs", not_negative, "the S-wave speed in m/s, 0 in a fluid"), .mistaken = "beta"}, \
  {KEY("lambda", any_number, "Lame's first parameter in Pa")}, \
  {KEY("mu", not_negative, "the shear modulus in Pa, 0 in a fluid")}, \
  {KEY("qp", not_negative, "the quality factor of P waves, 0 for no loss")}, \
  {KEY("qs", not_negative, "the quality factor of S waves, 0 for no loss")}
/* clang-format on */

static const config_key row_keys[] = {ROW_PLACE_KEYS("the ground"), PROPERTY_KEYS(NUMBER), {0}};
static const config_key row_key = {MAP("", row_keys, "a row of a table")};

static const key_choice column_names[] = {PLACE_COLUMNS, {"rho", 8}, {"vp", 9},  {"vs", 10},   {"lambda", 11},
                                          {"mu", 12},    {"qp", 13}, {"qs", 14}, {"skip", 15}, {0}};
static const config_key column_key = {CHOICE("", column_names, "what a column holds")};
const key_choice interpolations[] = {{"layers", false}, {"linear", true}, {0}};

static const key_choice speed_units[] = {{"m/s", 1}, {"km/s", 1000}, {0}};
static const key_choice density_units[] = {{"kg/m3", 1}, {"g/cm3", 1000}, {0}};
static const key_choice modulus_units[] = {{"Pa", 1}, {"GPa", 1000000000}, {0}};
static const config_key unit_keys[] = {{LENGTH_UNIT},
                                       {CHOICE("speed", speed_units, "the unit of vp and vs"), .mistaken = "velocity"},
                                       {CHOICE("density", density_units, "the unit of rho"), .mistaken = "rho"},
                                       {CHOICE("modulus", modulus_units, "the unit of lambda and mu")},
                                       {0}};

#define VARIABLE(name_) TEXT(name_, "the name of the variable that holds " name_)
static const config_key variable_keys[] = {{VARIABLE("rho")}, {VARIABLE("vp")}, {VARIABLE("vs")}, {VARIABLE("lambda")},
                                           {VARIABLE("mu")},  {VARIABLE("qp")}, {VARIABLE("qs")}, {0}};

#define VOIGT(indices_)                                                                                                \
  NUMBER("c" #indices_, any_number, "the constant " #indices_ " of Voigt's matrix in Pa"), .fallback = "0"
static const config_key constant_keys[] = {{VOIGT(11)}, {VOIGT(12)}, {VOIGT(13)}, {VOIGT(14)}, {VOIGT(15)}, {VOIGT(16)},
                                           {VOIGT(22)}, {VOIGT(23)}, {VOIGT(24)}, {VOIGT(25)}, {VOIGT(26)}, {VOIGT(33)},
                                           {VOIGT(34)}, {VOIGT(35)}, {VOIGT(36)}, {VOIGT(44)}, {VOIGT(45)}, {VOIGT(46)},
                                           {VOIGT(55)}, {VOIGT(56)}, {VOIGT(66)}, {0}};
static const config_key constant_key = {NUMBER("", any_number, "a constant in Pa")};
static const config_key stiffness_shapes[] = {
    {MAP("", constant_keys, "constants by name, where 1 to 6 are xx, yy, zz, yz, xz and xy")},
    {LIST("", constant_key, "c11, c12, ... c16, c22, ... c66"), .length = 21},
    {0}};

static const key_range dips = {0, 90, false}, speed_ratios = {1.155, 1000, true}, speeds = {10, 20000, false};
static const config_key thomsen_keys[] = {
    {NUMBER("epsilon", any_number, "Thomsen's epsilon, as a fraction"), .fallback = "0"},
    {NUMBER("delta", any_number, "Thomsen's delta, as a fraction"), .fallback = "0"},
    {NUMBER("gamma", any_number, "Thomsen's gamma, as a fraction"), .fallback = "0"},
    {NUMBER("dip", dips, "the tilt of the axis of symmetry from the vertical, which is the bedding's dip, in degrees"),
     .fallback = "0", .mistaken = "tilt"},
    {NUMBER("azimuth", degrees, "the direction in which the bedding dips, in degrees clockwise from the y axis"),
     .fallback = "0"},
    {0}};

static const key_choice relations[] = {{"brocher", 1}, {0}};
static const config_key term_key = {NUMBER("", any_number, "a coefficient")};

static const key_choice other_groups[] = {{"others", 1}, {0}};
static const config_key group_shapes[] = {{INTEGER("", group_numbers, "a group")},
                                          {CHOICE("", other_groups, "all groups that have no material of their own")},
                                          {0}};

static const config_key material_keys[] = {
    {EITHER("group", group_shapes, "the group of cells that the material fills"), .required = true},
    PROPERTY_KEYS(VALUE_IN),
    {INTEGER("same_as", group_numbers, "another group, whose material this one shares")},
    {LIST("table", row_key, "the rows of a 1-D model"), .mistaken = "layers"},
    {TEXT("file", "the path of a 1-D table (.tvel, .nd, .vel or any columns of text) or of a 3-D grid (netCDF, columns "
                  "of text, or SPECFEM3D's tomography file)"),
     .mistaken = "grid"},
    {TEXT("easi", "the path of an easi file with rho, lambda and mu, and maybe Qp and Qs")},
    {INTERPOLATION},
    {LIST("columns", column_key, "what each column of a text file holds, in place of its header")},
    {MAP("variables", variable_keys, "the variables of a netCDF grid, where their names do not tell")},
    {MAP("units", unit_keys, "the units of a table or a grid, in place of the file's or else SI")},
    {NUMBER("datum", coordinates,
            "the z in m from which a table's or a grid's depths or heights count, in place of the ground or of 0")},
    {COORDINATES},
    {CRS},
    {OUTSIDE},
    {MISSING},
    {AXES},
    {CHOICE("relations", relations, "the empirical relations that supply a missing vp, vs or rho")},
    {NUMBER("vp_over_vs", speed_ratios, "the ratio that supplies a missing vp or vs")},
    {NUMBER("min_vs", speeds, "the floor on vs in a solid in m/s"), .mistaken = "vs_min"},
    {NUMBER("qs_over_vs", positive, "qs divided by vs in m/s: 0.05 gives a qs of 50 at 1,000 m/s")},
    {LIST("qs_polynomial", term_key, "the coefficients of qs = a + b vs + c vs^2 + ..., with vs in km/s")},
    {NUMBER("qp_over_qs", positive, "qp divided by qs")},
    {EITHER("stiffness", stiffness_shapes, "the 21 constants of an anisotropic solid")},
    {MAP("thomsen", thomsen_keys, "transverse isotropy, with vp and vs along the axis of symmetry")},
    {0}};
static const config_key material_key = {MAP("", material_keys, "a material")};

static const config_key cell_file_keys[] = {
    {TEXT("file", "the path of an HDF5 file with cells/rho, cells/vp and cells/vs"), .required = true}, {0}};

const config_key material_shapes[] = {{LIST("", material_key, "a list by group")},
                                      {TEXT("", "the path of an HDF5 file with a row for each cell")},
                                      {MAP("", cell_file_keys, "the same as {file: model.h5}")},
                                      {0}};
