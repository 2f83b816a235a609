/* The key `receivers`. */
#include "config/key_tables.h"

static const config_key point = {LIST("", coordinate_key, "[x, y, z] in m"), .length = 3};

const config_key receiver_keys[] = {
    {NUMBER("interval", durations, "the time between samples in s"), .required = true, .mistaken = "dt"},
    {NAMED("points", point, "names with positions, as {r1: [1000, 0, -10]}")},
    {TEXT("file", "the path of a table of name, x, y, z")},
    {SIDE},
    {0}};
