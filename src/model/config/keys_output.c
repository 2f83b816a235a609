/* The keys `output` and `checkpoint`. */
#include "config/key_tables.h"

static const key_range speedups = {1, 1e6, false};

/* The values are those of record_format and quantity, in seismograms/recording.h. */
static const key_choice formats[] = {{"csv", 0}, {"sac", 1}, {"hdf5", 2}, {0}};
static const key_choice quantities[] = {{"stress", 0},   {"velocity", 1}, {"displacement", 2}, {"acceleration", 3},
                                        {"rotation", 4}, {"strain", 5},   {"pressure", 6},     {0}};
static const key_choice stopping[] = {{"continue", false}, {"stop", true}, {0}};

static const config_key format_key = {CHOICE("", formats, "a file format")};
static const config_key quantity_key = {CHOICE("", quantities, "a quantity to record")};
static const config_key listener_key = {TEXT("", "the name of a receiver in a fluid")};

static const config_key seismogram_keys[] = {
    {LIST("formats", format_key, "the formats to write, as [csv, sac]"), .fallback = "[csv]", .mistaken = "format"},
    {LIST("quantities", quantity_key, "what each receiver records, as [velocity, displacement]"),
     .fallback = "[stress, velocity]", .mistaken = "variables"},
    {0}};

static const config_key audio_keys[] = {
    {NUMBER("speedup", speedups, "how many times faster than life the sound is played"), .fallback = "50"},
    {LIST("receivers", listener_key, "the receivers to write; by default all that are in a fluid")},
    {0}};

static const key_range oscillator_periods = {1e-6, 1e5, false}, dampings = {0, 0.5, false};
static const config_key period_key = {NUMBER("", oscillator_periods, "an oscillator's period in s")};

static const config_key intensity_keys[] = {
    {LIST("periods", period_key, "the periods of the response spectrum, as [0.5, 3]"), .fallback = "[0.3, 1, 3]"},
    {NUMBER("damping", dampings, "the oscillators' share of critical damping, as 0.05 for 5%"), .fallback = "0.05"},
    {CHOICE("on_maps", switches, "whether the maps get these measures too"), .fallback = "true"},
    {0}};

static const config_key fibre_keys[] = {
    {NUMBER("gauge_length", positive, "the length in m over which a channel takes the mean strain"), .required = true},
    {0}};
static const config_key fibre_key = {MAP("", fibre_keys, "a fibre through the receivers NAME_1 and so on")};

static const config_key energy_keys[] = {
    {NUMBER("interval", durations, "the simulated time between rows of energy.csv in s; auto costs about 1% of a run"),
     .automatic = true, .fallback = "auto"},
    {0}};

static const config_key rupture_keys[] = {
    {NUMBER("interval", durations,
            "the simulated time between rows of rupture.csv in s; auto is about 20 steps of a cell"),
     .automatic = true, .fallback = "auto"},
    {0}};

static const config_key srf_keys[] = {
    {NUMBER("interval", durations, "the longest time between slip rates in s; auto suits the faults' cells"),
     .automatic = true, .fallback = "auto"},
    {0}};

const config_key output_keys[] = {
    {TEXT("directory", "the folder for the results"), .fallback = "out", .mistaken = "folder"},
    {MAP("seismograms", seismogram_keys, "the formats and quantities of the receivers' records"), .fallback = "{}"},
    {MAP("audio", audio_keys, "WAV files of the pressure at receivers in a fluid, as {speedup: 50}"),
     .mistaken = "wav"},
    {MAP("intensities", intensity_keys, "peaks, response spectra and duration of the shaking, as {periods: [1, 3]}"),
     .mistaken = "spectra"},
    {NAMED("fibres", fibre_key,
           "names of lines of receivers, for the strain along them, as {well: {gauge_length: 10}}"),
     .mistaken = "das"},
    {MAP("energy", energy_keys, "the record of energy and moment over time"), .fallback = "{}"},
    {MAP("rupture", rupture_keys, "the record of the faults' moment and work over time"), .fallback = "{}"},
    {MAP("volume", volume_keys, "snapshots of the volume")},
    {MAP("surface", surface_keys, "snapshots of the ground and the free surface")},
    {MAP("faults", face_snapshot_keys, "snapshots of the faults' slip and traction"), .fallback = "{}",
     .mistaken = "fault"},
    {MAP("sea_surface", face_snapshot_keys, "snapshots of the sea's height"), .fallback = "{}"},
    {MAP("srf", srf_keys, "the faults' rupture as an SRF file, as {}")},
    {MAP("maps", map_keys, "maps of peak ground motion and sound level"), .fallback = "{}"},
    {CHOICE("model", switches,
            "whether to write each cell's material and cluster to as_run/model.h5, as an adjoint run always does"),
     .fallback = "false"},
    {0}};

const config_key checkpoint_keys[] = {
    {NUMBER("interval", durations, "the simulated time between checkpoints in s")},
    {NUMBER("wall_interval", durations, "the wall-clock time between checkpoints in s")},
    {CHOICE("at_end", switches,
            "whether to leave a checkpoint from which a finished run can be extended; by default, if the run writes or "
            "reads any other")},
    {CHOICE("on_usr1", stopping, "what a run does after the checkpoint that SIGUSR1 asks for"), .fallback = "continue"},
    {0}};
