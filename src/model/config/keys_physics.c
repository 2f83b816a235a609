/* The keys `attenuation`, `plasticity`, `sponge` and `initial`. */
#include "config/key_tables.h"

#include "mesh/box.h"
#include "physics/exact.h"

static const key_range frequencies = {1e-9, 1e9, false}, mechanism_counts = {1, MAX_MECHANISMS, false};
static const config_key frequency = {NUMBER("", frequencies, "a frequency in Hz")};

static const config_key attenuation_keys[] = {
    {LIST("band", frequency,
          "the lowest and the highest frequency, in Hz, between which Q is to be constant; by default those that the "
          "sources and the mesh carry"),
     .length = 2, .mistaken = "frequencies"},
    {NUMBER("reference_frequency", frequencies,
            "the frequency, in Hz, at which the materials' speeds are phase speeds; by default 1 Hz"),
     .mistaken = "FreqCentral"},
    {INTEGER("mechanisms", mechanism_counts,
             "the number of relaxation mechanisms; by default 3, or as many more as fit Q to 5%")},
    {0}};

const config_key attenuation_shapes[] = {{MAP("", attenuation_keys, "how it is fitted")},
                                         {CHOICE("", switches, "whether it is used, as it is by default")},
                                         {0}};

static const key_range relaxation_times = {0, 1e9, false};
const config_key plasticity_keys[] = {
    {VALUE("cohesion", "the cohesion in Pa"), .required = true, .mistaken = "plastCo"},
    {VALUE("friction", "the tangent of the angle of internal friction"), .required = true, .mistaken = "bulkFriction"},
    {NUMBER("relaxation_time", relaxation_times, "the time in s over which a stress returns to the yield surface"),
     .fallback = "0.03", .mistaken = "Tv"},
    {0}};

static const key_range lengths = {1e-9, 1e9, false}, thicknesses = {0, 1e9, false}, strengths = {0, 20, true};
static const key_choice sides[] = {{"west", BOX_WEST},
                                   {"east", BOX_EAST},
                                   {"south", BOX_SOUTH},
                                   {"north", BOX_NORTH},
                                   {"bottom", BOX_BOTTOM},
                                   {"top", BOX_TOP},
                                   {0}};
static const config_key side = {CHOICE("", sides, "a side of the mesh")};

/* At two wavelengths, a greater strength would echo more from the sponge, and a lesser from the faces behind it. */
const config_key sponge_keys[] = {
    {NUMBER("thickness", lengths, "the thickness in m, best two P wavelengths or more"), .required = true,
     .mistaken = "width"},
    {NUMBER("fluid_thickness", thicknesses, "the thickness in fluids in m, if it is not `thickness`")},
    {LIST("sides", side, "the sides to line, if not all that have absorbing faces")},
    {NUMBER("strength", strengths, "the loss of a P wave that crosses the sponge once, in nepers"), .fallback = "0.9"},
    {0}};

static const key_range speeds = {1e-12, 1e12, false}, pressures = {-1e15, 1e15, false}, phases = {-360, 360, false};
static const key_choice wave_kinds[] = {{"p", EXACT_P}, {"sv", EXACT_SV}, {"sh", EXACT_SH}, {0}};
static const config_key component = {NUMBER("", coordinates, "a number")};

static const config_key wave_keys[] = {
    {CHOICE("wave", wave_kinds, "the kind of wave"), .required = true, .mistaken = "type"},
    {LIST("cycles", component, "the wave's cycles from one side of the mesh to the other along x, y and z"),
     .length = 3},
    {LIST("direction", component, "the normal [x, y, z] of the wave's fronts, of any length"), .length = 3},
    {NUMBER("wavelength", lengths, "the wavelength in m")},
    {NUMBER("amplitude", speeds, "the peak velocity at t = 0 in m/s"), .fallback = "1"},
    {NUMBER("phase", phases, "the phase at the origin in degrees"), .fallback = "0"},
    {0}};
static const config_key wave = {MAP("", wave_keys, "a plane wave")};

static const config_key pulse_keys[] = {
    {LIST("center", coordinate_key, "[x, y, z] in m"), .length = 3, .required = true, .mistaken = "position"},
    {NUMBER("sigma", lengths, "the standard deviation in m"), .required = true, .mistaken = "width"},
    {NUMBER("pressure", pressures, "the pressure at the center in Pa"), .fallback = "1", .mistaken = "amplitude"},
    {0}};

const config_key initial_keys[] = {
    {LIST("plane_waves", wave, "up to 16 harmonic plane waves, as [{wave: p, cycles: [1, 0, 0]}]"), .fallback = "[]"},
    {MAP("gaussian", pulse_keys, "a ball of pressure at rest, as {center: [0, 0, 0], sigma: 100}"),
     .mistaken = "pulse"},
    {0}};
