/* The key `adjoint`. */
#include "config/key_tables.h"

static const key_range times = {0, 1e9, false}, moments = {-1e9, 1e9, false}, frequencies = {0, 1e9, false},
                       filter_orders = {1, 8, false};
static const key_range gigabytes = {0, 1e6, true}, factors = {-1e30, 1e30, false}, weights = {0, 1e100, false};

static const config_key time_key = {NUMBER("", moments, "a time after the origin in s")};
static const config_key window_key = {LIST("", time_key, "a window's [start, end]"), .length = 2};
static const config_key frequency_key = {NUMBER("", frequencies, "a frequency in Hz")};

static const config_key weight_keys[] = {
    {NUMBER("vx", weights, "the factor on the squared residual of vx; 0 leaves it out")},
    {NUMBER("vy", weights, "the same for vy")},
    {NUMBER("vz", weights, "the same for vz")},
    {NUMBER("p", weights, "the same for the pressure"), .mistaken = "pressure"},
    {0}};

static const config_key station_keys[] = {
    {NUMBER("weight", weights, "a factor on the station's misfit; 0 leaves the station out")},
    {MAP("weights", weight_keys, "factors on its components, on top of those for all stations")},
    {LIST("windows", window_key, "its windows, in place of those for all stations"), .mistaken = "window"},
    {0}};
static const config_key station_key = {MAP("", station_keys, "a station's weights and windows")};

static const key_range run_weights = {0, 1e100, true};
static const config_key event_keys[] = {
    {NUMBER("weight", run_weights, "a factor on its misfit")},
    {MAP("weights", weight_keys, "factors on the components of its stations")},
    {LIST("windows", window_key, "its windows"), .mistaken = "window"},
    {LIST("band", frequency_key, "the corners of its band-pass"), .length = 2},
    {NAMED("stations", station_key, "receivers' names with weights or windows for this event")},
    {0}};
static const config_key event_key = {MAP("", event_keys, "an event's keys, each in place of that for all events")};

static const key_choice in_fluids[] = {{"velocity", false}, {"pressure", true}, {0}};
static const key_choice when_missing[] = {{"refuse", false}, {"skip", true}, {0}};

/* The values are those of `quantity` in seismograms/recording.h. */
static const key_choice motions[] = {{"velocity", 1}, {"displacement", 2}, {"acceleration", 3}, {0}};

static const key_choice compared_motions[] = {{"velocity", 1}, {"displacement", 2}, {0}};
static const key_choice misfits[] = {{"waveform", false}, {"travel_time", true}, {0}};

static const key_range lengths = {1e-6, 1e9, false};
static const config_key smoothing_keys[] = {
    {NUMBER("horizontal", lengths, "the Gaussian's standard deviation along x and y, in m"), .required = true},
    {NUMBER("vertical", lengths, "the same along z"), .required = true},
    {0}};
static const config_key smoothing_shapes[] = {{NUMBER("", lengths, "the standard deviation of a Gaussian, in m")},
                                              {MAP("", smoothing_keys, "two, as {horizontal: 2000, vertical: 500}")},
                                              {0}};

const config_key adjoint_keys[] = {
    {CHOICE("misfit", misfits,
            "whether the traces' difference counts, or their delay by cross-correlation in each window"),
     .fallback = "waveform"},
    {CHOICE("motion", compared_motions, "the motion that is compared, whichever the data hold"),
     .fallback = "velocity"},
    {LIST("windows", window_key, "the spans of time that count, as [[1, 2.5], [4, 6]]; by default all"),
     .mistaken = "window"},
    {NUMBER("taper", times, "the time in s over which a window rises and falls, as half a cosine, inside its ends"),
     .fallback = "0"},
    {LIST("band", frequency_key, "the corners of a zero-phase Butterworth band-pass; a first of 0 makes a low-pass"),
     .length = 2, .mistaken = "band_pass"},
    {INTEGER("band_order", filter_orders, "the order of that filter, which is run once in each direction"),
     .fallback = "4"},
    {NUMBER("weight", run_weights, "a factor on the whole misfit; 1 by default")},
    {MAP("weights", weight_keys, "factors on the components of all stations; each is 1 by default")},
    {NAMED("stations", station_key, "receivers' names with weights or windows of their own")},
    {NAMED("events", event_key, "with `event: each`, the folders' names of events that have keys of their own")},
    {CHOICE("in_fluid", in_fluids, "what is compared at a receiver in a fluid"), .fallback = "velocity"},
    {CHOICE("missing", when_missing, "what to do if the data lack a station or a component"), .fallback = "refuse"},
    {CHOICE("data_quantity", motions,
            "what SAC files hold that do not say, and which to take of a station that has several"),
     .mistaken = "quantity"},
    {NUMBER("data_scale", factors,
            "a factor that brings the data to SI units, in place of their own unit: 1e-9 for nm")},
    {CHOICE("data_filtered", switches,
            "whether the data have had the sources' low_pass; by default only a run's own have")},
    {EITHER("smoothing", smoothing_shapes, "the length over which a second copy of the cells' gradient is smoothed")},
    {CHOICE("positions", switches, "whether there is a gradient by the sources' positions, which takes memory"),
     .fallback = "true"},
    {NUMBER("time_function_interval", durations,
            "the time in s between values of the time functions' gradient; by default that of the receivers")},
    {NUMBER("memory_gb", gigabytes,
            "the memory in GB that each rank may spend on keeping the forward run; auto is half of what is left"),
     .automatic = true, .fallback = "auto", .mistaken = "memory"},
    {0}};
