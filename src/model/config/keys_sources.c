/* The key `sources`. */
#include "config/keys_sources.h"

#include "config/keys_points.h"
#include "physics/time_function.h"

static const key_range strengths = {-1e30, 1e30, false}, moments = {0, 1e30, true}, magnitudes = {-15, 11, false};
static const key_range angles = {-360, 360, false}, dips = {0, 90, false}, times = {-1e9, 1e9, false};
static const key_range widths = {1e-12, 1e9, false}, frequencies = {1e-9, 1e12, false};
static const key_range filter_orders = {2, LOW_PASS_MAX_ORDER, false};
static const key_range rupture_speeds = {10, 1e9, false}, rise_times = {1e-5, 1e6, false};

#define COMPONENT(name) NUMBER(name, strengths, "a moment in N m"), .fallback = "0"
static const config_key tensor_keys[] = {{COMPONENT("xx")},
                                         {COMPONENT("yy")},
                                         {COMPONENT("zz")},
                                         {COMPONENT("xy"), .mistaken = "yx"},
                                         {COMPONENT("yz"), .mistaken = "zy"},
                                         {COMPONENT("xz"), .mistaken = "zx"},
                                         {0}};

#define CENTER NUMBER("center", times, "the time of the peak in s"), .required = true, .mistaken = "t0"
#define START NUMBER("start", times, "the time at which it starts in s"), .fallback = "0", .mistaken = "t0"

static const config_key gaussian_keys[] = {
    {CENTER}, {NUMBER("sigma", positive, "the standard deviation in s"), .required = true, .mistaken = "width"}, {0}};
static const config_key ricker_keys[] = {
    {CENTER},
    {NUMBER("frequency", frequencies, "the frequency in Hz at which its spectrum peaks"), .required = true,
     .mistaken = "f0"},
    {0}};
static const config_key brune_keys[] = {
    {START},
    {NUMBER("corner_frequency", frequencies, "the corner frequency in Hz"), .required = true, .mistaken = "fc"},
    {0}};
static const config_key triangle_keys[] = {
    {CENTER}, {NUMBER("half_duration", widths, "half the length of its base in s"), .required = true}, {0}};
static const config_key yoffe_keys[] = {
    {START},
    {NUMBER("rise_time", widths, "the length in s of Yoffe's function before it is smoothed"), .required = true,
     .mistaken = "tau_r"},
    {NUMBER("smoothing_time", widths, "half the length in s of the triangle that smooths it"), .required = true,
     .mistaken = "tau_s"},
    {0}};

static const config_key sample = {NUMBER("", strengths, "a value of the function")};
static const key_range source_numbers = {1, 1e6, false};
static const config_key sampled_keys[] = {
    {TEXT("file", "the path of a table of times in s and values, or of values alone with their interval")},
    {INTEGER("seissol_source", source_numbers,
             "which time function to take, from 1, if the file is SeisSol's of type 42 or 50")},
    {LIST("values", sample, "the values, in place of a file")},
    {NUMBER("interval", widths, "the time between values in s"), .mistaken = "dt"},
    {NUMBER("start", times, "a time in s that is added to those of the samples"), .fallback = "0"},
    {CHOICE("normalize", switches, "whether the values are scaled to unit area, or else taken per second"),
     .fallback = "true"},
    {0}};

static const config_key filter_keys[] = {
    {NUMBER("frequency", frequencies, "the corner frequency in Hz"), .required = true},
    {INTEGER("order", filter_orders, "the Butterworth filter's order, for one pass"), .fallback = "4",
     .mistaken = "corners"},
    {CHOICE("causal", switches, "whether the filter runs forwards only, or else both ways with no phase"),
     .fallback = "false"},
    {0}};
static const config_key low_pass_shapes[] = {
    {NUMBER("", frequencies, "the corner in Hz of a Butterworth filter of order 4 that is run both ways")},
    {MAP("", filter_keys, "a filter, as {frequency: 2, order: 4, causal: true}")},
    {0}};

static const config_key time_function_keys[] = {
    {MAP("gaussian", gaussian_keys, "a Gaussian of unit area, as {center: 0.6, sigma: 0.1}")},
    {MAP("ricker", ricker_keys, "a Ricker wavelet with a peak of 1 per second, as {center: 0.6, frequency: 2}")},
    {MAP("brune", brune_keys, "Brune's pulse of unit area, as {start: 0, corner_frequency: 2}")},
    {MAP("triangle", triangle_keys, "a triangle of unit area, as {center: 0.5, half_duration: 0.5}")},
    {MAP("yoffe", yoffe_keys, "the regularised Yoffe function of unit area, as {rise_time: 1, smoothing_time: 0.1}")},
    {MAP("sampled", sampled_keys, "a function that is linear between samples, as {file: rate.txt}")},
    {EITHER("low_pass", low_pass_shapes, "a filter for the function"), .mistaken = "filter"},
    {0}};

static const config_key force_component = {NUMBER("", strengths, "an impulse in N s")};
static const key_choice datums[] = {
    {"ground", DATUM_GROUND}, {"mean_ground", DATUM_MEAN_GROUND}, {"zero", DATUM_ZERO}, {0}};
static const key_choice conventions[] = {{"gcmt", CONVENTION_GCMT}, {"usgs", CONVENTION_USGS}, {0}};
static const key_choice shapes[] = {{"gaussian", TIME_GAUSSIAN}, {"triangle", TIME_TRIANGLE}, {0}};

static const config_key source_keys[] = {
    {LIST("position", coordinate_key, "[x, y, z] in m"), .length = 3, .mistaken = "location"},
    PLACE_KEYS,
    {CHOICE("side", side_choices,
            "the side to take on a face between a fluid and a solid; the solid, unless the source has a height")},
    {MAP("moment_tensor", tensor_keys, "the moment tensor in N m")},
    {NUMBER("strike", angles, "the strike in degrees, clockwise from north")},
    {NUMBER("dip", dips, "the dip in degrees")},
    {NUMBER("rake", angles, "the rake in degrees")},
    {NUMBER("magnitude", magnitudes, "the moment magnitude"), .mistaken = "Mw"},
    {NUMBER("moment", moments, "the scalar moment in N m"), .mistaken = "M0"},
    {LIST("force", force_component, "[fx, fy, fz] in N s"), .length = 3},
    {NUMBER("pressure", strengths, "a pressure times the volume that it fills, in Pa m^3")},
    {MAP("time_function", time_function_keys, "the pulse, as {gaussian: {center: 0.6, sigma: 0.1}}"),
     .mistaken = "stf"},
    {NUMBER("delay", times, "a delay of the source, and of its origin time, in s")},
    {TEXT("origin_time", "the moment in UTC from which the source's times count, as 2018-07-16T17:26:02.9")},
    {TEXT("file", "the path of a CMTSOLUTION, FORCESOLUTION, NDK, QuakeML, SRF, FSP or USGS .param file")},
    {COORDINATES("the file's longitudes and latitudes")},
    {CHOICE("depth_below", datums,
            "what the file's depths count from; the default is mean_ground for a finite fault, zero for QuakeML, and "
            "else ground")},
    {CHOICE("depth_is_z", switches, "whether the file's depths are z in m, as with SPECFEM's USE_SOURCES_RECEIVERS_Z")},
    {TEXT("event", "the name, the origin time or the number from 1 of the event to take from a catalogue; all to run "
                   "them together; or each for a run of each")},
    {CHOICE("convention", conventions,
            "gcmt for a usual CMTSOLUTION, or usgs for a finite fault's with tensors in north, east and down"),
     .mistaken = "axes"},
    {CHOICE("shape", shapes, "the shape of an event's moment rate; the default is SPECFEM's Gaussian")},
    {NUMBER("least_half_duration", widths, "the half duration in s to which the events' shorter ones are raised")},
    {NUMBER("interval", widths, "the time in s between the samples of SPECFEM's external time functions, its DT"),
     .mistaken = "dt"},
    {NUMBER("rupture_speed", rupture_speeds,
            "the rupture's speed in m/s, for subfaults of an FSP file that have no TRUP")},
    {NUMBER("rise_time", rise_times, "the time in s for which subfaults slip if their rows do not say")},
    {0}};
const config_key source_key = {MAP("", source_keys, "a point source, or a file of them")};
