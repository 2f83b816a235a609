/* The keys `attenuation`, `sponge` and `initial`. */
#include "config/key_tables.h"

const config_key attenuation_keys[] = {{0}}, sponge_keys[] = {{0}}, initial_keys[] = {{0}};
