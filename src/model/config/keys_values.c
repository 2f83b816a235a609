/* The shapes of a value that may vary in space, and the key `prestress`. */
#include "config/keys_grids.h"

static const config_key row_keys[] = {
    ROW_PLACE_KEYS("the datum"), {NUMBER("value", any_number, "the value there"), .required = true}, {0}};
static const config_key row_key = {MAP("", row_keys, "a row of a table")};

static const key_choice column_names[] = {PLACE_COLUMNS, {"value", 8}, {"skip", 9}, {0}};
static const config_key column_key = {CHOICE("", column_names, "what a column holds")};
static const config_key unit_keys[] = {{LENGTH_UNIT}, {0}};

const config_key field_keys[] = {
    {TEXT("easi", "the path of an easi file")},
    {TEXT("parameter", "the name of the easi file's parameter")},
    {LIST("table", row_key, "the rows of a table by depth")},
    {TEXT("file", "the path of a table by depth, or of a 3-D grid in netCDF or in columns of text")},
    {TEXT("variable", "the heading of the file's column, or the name of its netCDF variable")},
    {NUMBER("scale", any_number, "a factor on the values")},
    {INTERPOLATION},
    {LIST("columns", column_key, "what each column of a text file holds, in place of its header")},
    {MAP("units", unit_keys, "the units of a table or a grid, in place of the file's or else SI")},
    {NUMBER("datum", coordinates, "the z in m from which depths or heights count, in place of 0")},
    {COORDINATES},
    {CRS},
    {OUTSIDE},
    {MISSING},
    {AXES},
    {0}};

const config_key value_shapes[] = VALUE_SHAPES(any_number, "a constant");

#define STRESS(name_) VALUE(name_, "the component " name_ " in Pa"), .fallback = "0"
const config_key prestress_keys[] = {
    {STRESS("xx")}, {STRESS("yy")}, {STRESS("zz")}, {STRESS("xy")}, {STRESS("yz")}, {STRESS("xz")}, {0}};
