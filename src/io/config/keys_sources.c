/* The key `sources`. */
#include "config/key_tables.h"

static const key_range strengths = {-1e30, 1e30, false}, moments = {0, 1e30, true}, magnitudes = {-15, 11, false};
static const key_range angles = {-360, 360, false}, dips = {0, 90, false};

#define COMPONENT(name) NUMBER(name, strengths, "a moment in N m"), .fallback = "0"
static const config_key tensor_keys[] = {{COMPONENT("xx")},
                                         {COMPONENT("yy")},
                                         {COMPONENT("zz")},
                                         {COMPONENT("xy"), .mistaken = "yx"},
                                         {COMPONENT("yz"), .mistaken = "zy"},
                                         {COMPONENT("xz"), .mistaken = "zx"},
                                         {0}};

static const config_key gaussian_keys[] = {
    {NUMBER("center", any_number, "the time of the peak in s"), .required = true, .mistaken = "t0"},
    {NUMBER("sigma", positive, "the standard deviation in s"), .required = true, .mistaken = "width"},
    {0}};
static const config_key time_function_keys[] = {
    {MAP("gaussian", gaussian_keys, "a Gaussian of unit area, as {center: 0.6, sigma: 0.1}"), .required = true}, {0}};

static const config_key force_component = {NUMBER("", strengths, "an impulse in N s")};

static const config_key source_keys[] = {
    {LIST("position", coordinate_key, "[x, y, z] in m"), .length = 3, .required = true, .mistaken = "location"},
    {SIDE},
    {MAP("moment_tensor", tensor_keys, "the moment tensor in N m")},
    {NUMBER("strike", angles, "the strike in degrees, clockwise from north")},
    {NUMBER("dip", dips, "the dip in degrees")},
    {NUMBER("rake", angles, "the rake in degrees")},
    {NUMBER("magnitude", magnitudes, "the moment magnitude"), .mistaken = "Mw"},
    {NUMBER("moment", moments, "the scalar moment in N m"), .mistaken = "M0"},
    {LIST("force", force_component, "[fx, fy, fz] in N s"), .length = 3},
    {MAP("time_function", time_function_keys, "the pulse, as {gaussian: {center: 0.6, sigma: 0.1}}"), .required = true,
     .mistaken = "stf"},
    {UNSUPPORTED("file", "list the points under sources")},
    {0}};
const config_key source_key = {MAP("", source_keys, "a point source")};
