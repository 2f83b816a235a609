/* The keys `attenuation`, `sponge` and `initial`. */
#include "config/key_tables.h"

#include "solver/problem.h"

static const key_range frequencies = {1e-9, 1e9, false}, mechanism_counts = {1, MAX_MECHANISMS, false};
static const config_key frequency = {NUMBER("", frequencies, "a frequency in Hz")};

const config_key attenuation_keys[] = {
    {LIST("band", frequency, "the lowest and the highest frequency, in Hz, between which Q is to be constant"),
     .length = 2, .required = true, .mistaken = "frequencies"},
    {NUMBER("reference_frequency", frequencies,
            "the frequency, in Hz, at which the materials' speeds are phase speeds"),
     .required = true, .mistaken = "FreqCentral"},
    {INTEGER("mechanisms", mechanism_counts, "the number of relaxation mechanisms"), .fallback = "3"},
    {0}};

const config_key sponge_keys[] = {{0}}, initial_keys[] = {{0}};
